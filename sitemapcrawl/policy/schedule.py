"""When the runs of `every` are due."""

import re
from datetime import datetime
from typing import NamedTuple

from cronsim import CronSim, CronSimError

from sitemapcrawl.errors import OptionError

_UNITS = {
    spelling: seconds
    for seconds, spellings in {
        1: "s sec secs second seconds",
        60: "m min mins minute minutes",
        3600: "h hr hrs hour hours",
        86_400: "d day days",
        604_800: "w week weeks",
    }.items()
    for spelling in spellings.split()
}
_PART = re.compile(rf"(\d+(?:\.\d+)?) ?({'|'.join(_UNITS)})(?![a-z]) ?", re.ASCII)
_NICKNAMES = {
    "hourly": "0 * * * *",
    "daily": "0 0 * * *",
    "midnight": "0 0 * * *",
    "weekly": "0 0 * * 0",
    "monthly": "0 0 1 * *",
    "yearly": "0 0 1 1 *",
    "annually": "0 0 1 1 *",
}
_LONGEST = 366 * 86_400
_CLOCK_CHANGE = 2 * 3600  # more than summer time moves a clock


class Interval(NamedTuple):
    """Due at `anchor`, and every so many seconds before and after it."""

    seconds: int

    def latest(self, now: float, anchor: float) -> float:
        return anchor + (now - anchor) // self.seconds * self.seconds

    def following(self, now: float, anchor: float) -> float:
        return self.latest(now, anchor) + self.seconds


class Cron(NamedTuple):
    """Due by the local clock. A time that it shows twice is due once; one that it skips is due late."""

    expression: str

    def latest(self, now: float, anchor: float) -> float:
        times = CronSim(self.expression, datetime.fromtimestamp(now + _CLOCK_CHANGE), reverse=True)
        return next(due for moment in times if (due := moment.replace(fold=0).timestamp()) <= now)

    def following(self, now: float, anchor: float) -> float:
        times = CronSim(self.expression, datetime.fromtimestamp(now - _CLOCK_CHANGE))
        return next(due for moment in times if (due := moment.replace(fold=0).timestamp()) > now)


Schedule = Interval | Cron


def parse_every(text: str) -> Schedule:
    """Raises OptionError."""
    words = " ".join(text.lower().split())
    if words and not _PART.sub("", words):
        seconds = sum(float(count) * _UNITS[unit] for count, unit in _PART.findall(words))
        if not 1 <= seconds <= _LONGEST:
            raise OptionError(f"Option every: {text!r} is not between a second and a year.")
        return Interval(round(seconds))
    expression = _NICKNAMES.get(words.removeprefix("@"), words)
    try:
        next(CronSim(expression, datetime(2000, 1, 1)))
    except CronSimError as error:
        raise OptionError(
            f"Option every: {text!r} is neither an interval such as 24h or 1h30m, nor a cron expression "
            f"such as '30 2 * * *' ({str(error).lower()})."
        ) from None
    except StopIteration:
        raise OptionError(f"Option every: the time {text!r} never comes.") from None
    return Cron(expression)
