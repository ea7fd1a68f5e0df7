"""How hard the site may be asked: a window of requests in flight that follows its replies, and a spacing."""

from dataclasses import dataclass

from sitemapcrawl.extract.dates import parse_http_date

REFUSALS = frozenset({429, 503})
LONGEST_PAUSE = 3600.0  # a longer Retry-After ends the run

_FIRST_WINDOW = 2
_FIRST_PATIENCE = 30  # replies, for each slot, before a level that was refused is tried again
_SLOWER_BY = 0.25  # seconds; a smaller rise in latency is noise
_HOPELESS = 8  # refusals in a row, ever more widely spaced


def retry_after(value: str, date: str, now: float) -> float:
    """Seconds to wait. A date is read against the reply's own Date, as the clocks may differ."""
    value = value.strip()
    if value.replace(".", "", 1).isdecimal():
        return float(value)
    until = parse_http_date(value)
    return max(0.0, until - (parse_http_date(date) or now)) if until else 0.0


def share(limit: int, workers: int, rank: int, has_work: bool) -> int:
    """A worker's slots. Where there are too few to go round, an idle worker holds none."""
    return limit // workers + (rank < limit % workers) if limit >= workers else int(has_work)


@dataclass
class Pace:
    """Additive increase and multiplicative decrease, as in TCP. Times are monotonic seconds."""

    ceiling: int  # the `concurrency` option
    longest_spacing: float
    window: int = _FIRST_WINDOW
    spacing: float = 0.0  # for a site that refuses even one request at a time

    _refused_at: int = 0  # the window that was last too wide
    _patience: int = _FIRST_PATIENCE
    _good: int = 0
    _refusals: int = 0
    _cut_at: float = 0.0
    _latency: float = 0.0
    _usual_latency: float = float("inf")

    def __post_init__(self) -> None:
        self.window = min(self.window, self.ceiling)

    def answered(self, started: float, latency: float, now: float) -> None:
        self._refusals = 0
        self.spacing = self.spacing * 0.98 if self.spacing > 0.005 else 0.0
        if started < self._cut_at:
            return
        self._latency += (latency - self._latency) / 8 if self._latency else latency
        self._usual_latency = min(self._usual_latency, self._latency)
        self._good += 1
        if self._latency > max(3 * self._usual_latency, self._usual_latency + _SLOWER_BY):
            if self._good >= self.window:
                # If it stays slow with fewer requests, these pages are just slower than the last ones.
                self._usual_latency = max(2 * self._usual_latency, self._latency / 8)
                self._cut(self.window * 2 // 3, now)
        elif self.window < self.ceiling and self._good >= self._replies_to_widen():
            self.window += 1
            self._good = 0

    def refused(self, started: float, now: float, *, space_out: bool = False) -> None:
        """A 429, a 503 or no reply. Requests that started before the last cut say nothing new."""
        if started < self._cut_at:
            return
        if self.window == 1:
            if space_out:
                self._refusals += 1
                wider = min(max(2 * self.spacing, self.longest_spacing / 40), self.longest_spacing)
                # Where waiting does not help, it is these pages that fail, and not our rate.
                self.spacing = wider if self._refusals <= _HOPELESS else 0.0
            return
        self._patience = 2 * self._patience if self.window == self._refused_at else _FIRST_PATIENCE
        self._refused_at = self.window
        self._cut(self.window // 2, now)

    def adopt(self, window: int, now: float) -> None:
        """Take the window that all workers share."""
        if window < self.window:
            self._refused_at = self.window
            self._cut(window, now)
        self.window = min(window, self.ceiling)

    def _cut(self, window: int, now: float) -> None:
        self.window = max(1, window)
        self._cut_at = now
        self._good = 0

    def _replies_to_widen(self) -> int:
        if not self._cut_at:
            return 1
        return self.window * (self._patience if self.window + 1 == self._refused_at else 1)
