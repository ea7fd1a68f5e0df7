import sqlite3
from contextlib import closing

import pytest

from sitemapcrawl.errors import StoreError
from sitemapcrawl.store import sqlite_file
from sitemapcrawl.store.base import Commit, Counts, Unavailable
from sitemapcrawl.store.sqlite import SqliteStore
from tests.store.members import Member, admit, begin, done, page, scanned


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a 100% odd?name#" / "site.sqlite"


@pytest.fixture
def store(path):
    with closing(SqliteStore(path, "example.com")) as store:
        begin(store)
        yield store


def test_a_file_that_is_no_database_is_named_and_kept(path):
    path.parent.mkdir()
    path.write_text("not a database\n" * 100)
    with pytest.raises(StoreError, match=r"site\.sqlite is damaged"):
        SqliteStore(path, "example.com")
    assert path.read_text() == "not a database\n" * 100


@pytest.mark.parametrize(
    ("pragma", "message"),
    [("user_version=2", "has store format 2.*Upgrade"), ("application_id=0", "is not a sitemapcrawl store")],
)
def test_another_format_is_refused(store, path, pragma, message):
    with closing(sqlite3.connect(path)) as db:
        db.execute(f"PRAGMA {pragma}")
    with pytest.raises(StoreError, match=message):
        store.twin()


def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(StoreError, match=r"Cannot keep the crawl's state in .*file.*Set `state`"):
        SqliteStore(tmp_path / "file" / "state" / "site.sqlite", "example.com")


def test_a_full_disk_loses_nothing(store):
    member = Member(store)
    claims = member(admit(1), claims=1).claims
    store._file.db.execute("PRAGMA max_page_count=1")
    with pytest.raises(StoreError, match=r"disk is full.*resumes"):
        member(*done(*claims), admit(*range(2, 2000)))
    assert store.state().counts == Counts(claimed=1)
    store._file.db.execute("PRAGMA max_page_count=100000")
    assert member(*done(*claims), admit(*range(2, 2000))).counts == Counts(1998, 0, 1)


def test_a_locked_file_is_unavailable_but_can_be_read(store, path, monkeypatch):
    monkeypatch.setattr(sqlite_file, "BUSY_SECONDS", 0.01)
    with closing(sqlite3.connect(path, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        member = Member(store.twin())
        with pytest.raises(Unavailable, match="locked"):
            member()
        assert member.store.state().run.id == 1
    assert not member().ended


def test_a_file_deleted_in_mid_run_is_not_read_as_an_empty_site(store, path):
    Member(store)(Commit(page=page(1)))
    for file in path.parent.iterdir():
        file.unlink()
    with pytest.raises(StoreError, match="deleted or replaced"):
        scanned(store.twin())


def test_an_exchange_costs_the_same_in_a_large_store(store):
    member = Member(store)

    def steps():
        """Counted in SQLite's virtual machine: a scan of a table shows, and the machine's load does not."""
        taken = []
        store._file.db.set_progress_handler(lambda: taken.append(1), 1)
        grant = member(admit(*range(-member.sequence * 10, -member.sequence * 10 + 5)), claims=5, lead=True)
        member(*done(*grant.claims))
        store._file.db.set_progress_handler(None, 1)
        return len(taken)

    member(admit(*range(10)), admit(10, parked=True))
    small = steps()
    large = range(100, 10_000)
    member(
        admit(*large),
        admit(*(key * 10_000 for key in large), parked=True),
        *(Commit(page=page(key), notes=[page(key)]) for key in large),
    )
    assert steps() < 1.2 * small
