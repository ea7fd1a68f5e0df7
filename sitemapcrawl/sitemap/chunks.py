"""Cutting a stream of entries into files, by count and by bytes."""

from collections.abc import Iterable, Iterator

from sitemapcrawl.sitemap.reader import MAX_BYTES
from sitemapcrawl.sitemap.writer import Entry

_ENVELOPE_BYTES = 4096  # kept free for all that surrounds the entries


class Supply:
    """Entries that wait for a file, in order."""

    def __init__(self, entries: Iterable[Entry], limit: int) -> None:
        self._entries = iter(entries)
        self._limit = limit
        self._next = next(self._entries, None)

    def __bool__(self) -> bool:
        return self._next is not None

    def __iter__(self) -> Iterator[Entry]:
        """Take all that are left."""
        while (entry := self._next) is not None:
            self._next = next(self._entries, None)
            yield entry

    def take(self, beside: Iterable[Entry] = ()) -> list[Entry]:
        """As many as fit in a file that already holds the entries `beside`."""
        entry, source = self._next, self._entries
        if entry is None:
            return []
        sizes = [len(held[3]) + 1 for held in beside]
        room = MAX_BYTES - _ENVELOPE_BYTES - sum(sizes)
        taken: list[Entry] = []
        for _ in range(self._limit - len(sizes)):
            room -= len(entry[3]) + 1
            # One that fits no file gets its own, which then fails validation by name.
            if room < 0 and (taken or sizes):
                break
            taken.append(entry)
            if (entry := next(source, None)) is None:
                break
        self._next = entry
        return taken

    def files(self) -> Iterator[list[Entry]]:
        while self:
            yield self.take()
