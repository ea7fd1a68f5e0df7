from sitemapcrawl.records.page import Page, Via
from sitemapcrawl.records.reasons import Reason
from sitemapcrawl.store.bundles import Bundler, stored_row, stored_rows
from sitemapcrawl.urls.keys import hash64


class Notes(dict):
    """As much of a store as bundles need."""

    def pages(self, keys):
        return [self.get(key) for key in keys]

    def read(self, rows, finished=True):
        bundler = Bundler(run=1)
        notes = [
            note for start in range(0, len(rows), 250) for note in bundler.add(rows[start : start + 250])
        ]
        self.update((note.key, note) for note in notes + bundler.rest())
        if finished:
            self[hash64("catalog")] = Page(hash64("catalog"), "catalog", 1, Via.SOURCE, target=bundler.name)

    def keys_of(self, run):
        return [row.key for rows in stored_rows(self, run) for row in rows]


def test_every_row_comes_back_however_the_keys_fall():
    keys = [*range(30_000), -(2**63), 2**63 - 1, -1, *(hash64(str(number)) for number in range(3000))]
    store = Notes()
    store.read([Page(key, "url") for key in keys])
    assert store.keys_of(run=1) == sorted(keys)
    assert store.keys_of(run=2) == []


def test_an_unfinished_reading_counts_for_nothing():
    store = Notes()
    store.read([Page(1, "stale")], finished=False)
    assert store.keys_of(run=1) == []
    store.read([Page(2, "url"), Page(2, "url", reason=Reason.NOT_PUBLIC)])
    assert stored_row(store, 1, 1) is None
    assert stored_row(store, 1, 2).reason is Reason.NOT_PUBLIC
