"""A catalog's rows in the store: a few hundred to a note, as a note each would cost more than all the rest.

Rows are dealt into buckets by the leading bits of their keys. So they come back nearly in key order, which
the ledger takes several times as fast as a random one, and one row is found without reading them all.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, count
from operator import attrgetter
from secrets import token_hex

from msgspec import Raw, Struct, msgpack

from sitemapcrawl.records.content import History
from sitemapcrawl.records.page import Page, Via
from sitemapcrawl.records.reasons import Reason
from sitemapcrawl.store.base import Store
from sitemapcrawl.urls.keys import hash64

SOURCES = ("catalog", "metacat")

_SHIFT = 58
_BUCKETS = range(-32, 32)  # of signed 64-bit keys, shifted
_ROWS_A_NOTE = 250
_NOTES_A_BATCH = 100


class Row(Struct, array_like=True, gc=False):
    """What a catalog can say of a URL: a Page without the crawl's fields."""

    key: int
    url: str
    lastmod: float | None
    evidence: str
    reason: Reason | None
    detail: str


_encode = msgpack.Encoder().encode
_decode_rows = msgpack.Decoder(list[Row]).decode
_UNDATED = History()


class Bundler:
    """One reading of a source. Its notes count only once the source's own Page has `name` as its `target`,
    so those of a worker that died halfway never do."""

    def __init__(self, run: int) -> None:
        self.name = token_hex(8)
        self._run = run
        # Encoded at once: thousands of waiting objects would not fit in the processor's cache.
        self._waiting: list[list[bytes]] = [[] for _ in _BUCKETS]  # a negative bucket counts from the end
        self._numbers = [count() for _ in _BUCKETS]

    def add(self, rows: Iterable[Page]) -> list[Page]:
        """Returns the notes that are full."""
        waiting = self._waiting
        for row in rows:
            history = row.history or _UNDATED
            waiting[row.key >> _SHIFT].append(
                _encode(Row(row.key, row.url, history.lastmod, history.evidence, row.reason, row.detail))
            )
        return self._notes(_ROWS_A_NOTE)

    def rest(self) -> list[Page]:
        return self._notes(1)

    def _notes(self, least: int) -> list[Page]:
        notes = []
        for bucket in _BUCKETS:
            if len(rows := self._waiting[bucket]) >= least:
                key = _note_key(self.name, bucket, next(self._numbers[bucket]))
                notes.append(Page(key, "", self._run, Via.SOURCE, rows=_encode(list(map(Raw, rows)))))
                rows.clear()
        return notes


def stored_rows(store: Store, run: int) -> Iterator[list[Row]]:
    """In batches, the rows of the run's sources that were read to their end."""
    for notes in _stored_notes(store, run, _BUCKETS):
        yield sorted([row for note in notes for row in _decode_rows(note.rows)], key=attrgetter("key"))


def stored_row(store: Store, run: int, key: int) -> Page | None:
    """Of several rows with the key, one that excludes it, else the first."""
    packed = msgpack.encode(key)  # searching a note is far quicker than decoding it
    notes = chain.from_iterable(_stored_notes(store, run, [key >> _SHIFT]))
    found = [
        row for note in notes if packed in note.rows for row in _decode_rows(note.rows) if row.key == key
    ]
    if not found:
        return None
    row = max(found, key=lambda row: bool(row.reason))
    history = None if row.lastmod is None else History(row.lastmod, row.evidence)
    return Page(key, row.url, run, Via.CATALOG, history, row.reason, row.detail)


def _stored_notes(store: Store, run: int, buckets: Iterable[int]) -> Iterator[list[Page]]:
    sources = store.pages(list(map(hash64, SOURCES)))
    names = [page.target for page in sources if page and page.run == run and page.target]
    for bucket in buckets:
        for name in names:
            for first in count(step=_NOTES_A_BATCH):
                keys = [_note_key(name, bucket, number) for number in range(first, first + _NOTES_A_BATCH)]
                notes = list(filter(None, store.pages(keys)))
                yield notes
                if len(notes) < _NOTES_A_BATCH:
                    break


def _note_key(name: str, bucket: int, number: int) -> int:
    return hash64(f"{name} {bucket} {number}")
