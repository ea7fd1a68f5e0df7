"""Counters and marks that all workers share through the store. Between exchanges, each has its own copy."""

from collections import Counter
from collections.abc import Collection
from threading import Lock

from sitemapcrawl.store.base import Store
from sitemapcrawl.urls.keys import hash64

_MOST_KEPT = 20_000  # of each; what is dropped is read again when a claim needs it


class Findings:
    """`share_counts` and `share_marks` may run in another thread than the rest."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._counts: dict[str, int] = {}
        self._unsent: Counter[str] = Counter()
        self._barren: dict[int, None] = {}
        self._unsent_barren: list[int] = []

    def count(self, name: str) -> int:
        return max(0, self._counts.get(name, 0))

    def add(self, name: str, amount: int = 1) -> None:
        if amount:
            with self._lock:
                self._counts[name] = self._counts.get(name, 0) + amount
                self._unsent[name] += amount

    def is_barren(self, url: str) -> bool:
        return _token(url) in self._barren

    def mark_barren(self, url: str) -> None:
        with self._lock:
            self._remember(_token(url))
            self._unsent_barren.append(_token(url))

    def share_counts(self, store: Store, run: int, wanted: Collection[str]) -> None:
        with self._lock:
            sending, self._unsent = self._unsent, Counter()
        if not sending and not wanted:
            return
        shared = store.count(run, {f"trap {name}": sending[name] for name in {*wanted, *sending}})
        with self._lock:
            if len(self._counts) > _MOST_KEPT:
                self._counts = {}
            for stored, value in shared.items():
                name = stored.removeprefix("trap ")
                if value < 0:  # two workers took back the same pages
                    self._unsent[name] -= value
                self._counts[name] = value + self._unsent[name]

    def share_marks(self, store: Store, run: int, wanted: Collection[str]) -> None:
        """To ask about a page before its own worker has marked it leaves it unmarked, which is safe."""
        with self._lock:
            sending, self._unsent_barren = self._unsent_barren, []
        asked = [token for token in map(_token, wanted) if token not in self._barren]
        if not sending and not asked:
            return
        kept = store.mark(run, [(token, 1) for token in sending] + [(token, 0) for token in asked])
        with self._lock:
            for token, is_barren in zip(asked, kept[len(sending) :], strict=True):
                if is_barren:
                    self._remember(token)

    def _remember(self, token: int) -> None:
        if len(self._barren) >= _MOST_KEPT:
            self._barren = dict.fromkeys(list(self._barren)[_MOST_KEPT // 2 :])
        self._barren[token] = None


def _token(url: str) -> int:
    return hash64(f"barren {url}")
