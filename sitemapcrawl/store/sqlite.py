"""The embedded engine: one SQLite file a site, shared by the processes of one machine."""

import sqlite3
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from msgspec.structs import replace

from sitemapcrawl.errors import StoreError
from sitemapcrawl.records.page import Page
from sitemapcrawl.store.base import SCAN_BATCH, Commit, Counts, Evicted, Grant, Offer, Run, State, ended_grant
from sitemapcrawl.store.codec import decode_in_batches, decode_page, encode, encode_page
from sitemapcrawl.store.sqlite_file import RUN_TABLES, SiteFile
from sitemapcrawl.store.sqlite_queue import Queue
from sitemapcrawl.store.sqlite_tally import Tally, read_tally, write_tally

_PUT_PAGE = """INSERT INTO pages (key, run, data) VALUES (?, ?, ?)
    ON CONFLICT (key) DO UPDATE SET run = excluded.run, data = excluded.data"""
_PUT_NOTE = "INSERT OR IGNORE INTO notes (key, data) VALUES (?, ?)"
_ADD_COUNT = (
    "INSERT INTO counters VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET value = value + excluded.value"
)
_LATEST_OUTCOME = """SELECT coalesce(
    (SELECT data FROM pages WHERE key = :key AND run = :run),
    (SELECT data FROM notes WHERE key = :key),
    (SELECT data FROM pages WHERE key = :key))"""
_SCANS = (
    "SELECT id, data FROM pages WHERE id > :after AND run = :run ORDER BY id LIMIT :most",
    """SELECT id, data FROM notes WHERE id > :after
        AND NOT EXISTS (SELECT 1 FROM pages WHERE key = notes.key AND run = :run) ORDER BY id LIMIT :most""",
)


class SqliteStore:
    shared = False

    def __init__(self, path: Path, site: str | None = None) -> None:
        """Open a site's file. With the site's name, create it where it is missing."""
        self._file = SiteFile(path, site)
        self.site = self._file.site

    def twin(self) -> "SqliteStore":
        return SqliteStore(self._file.path, self.site)

    def state(self) -> State:
        with self._file.transaction() as db:
            tally = read_tally(db)
        if tally is None:
            return State(time.time(), None, [], Counts(), 0.0)
        return State(time.time(), tally.run, tally.workers, tally.counts, tally.active, tally.leader)

    def begin(self, run: Run) -> bool:
        with self._file.transaction(write=True) as db:
            latest = read_tally(db)
            if run.id != (latest.run.id if latest else 0) + 1:
                return False
            for table in RUN_TABLES:
                db.execute(f"DELETE FROM {table}")
            write_tally(db, Tally(run, run.started))
        return True

    def exchange(self, run: int, offer: Offer) -> Grant:
        with self._changing(run) as (db, tally):
            now = time.time()
            if tally is None or tally.run.ended:
                return ended_grant(now)
            name, queue, was_sealed = offer.worker.id, Queue(db, tally.queue), tally.sealed
            tally.hear(offer, queue, now)
            for commit in offer.commits:
                if commit.claim is None or queue.acknowledge(commit.claim, name):
                    self._apply(db, tally, queue, commit, now)
            queue.release_if_drained()

            claims = queue.claim(name, offer.claims, now)
            slots = tally.share_slots(offer)
            if offer.window:
                tally.move_window(*offer.window)
            turn = tally.take_turn(offer, now)
            if offer.lead and tally.drained and tally.leader is None:
                tally.leader, tally.sealed = name, True
            return Grant(
                now=now,
                claims=claims,
                slots=slots,
                window=tally.window,
                pause=tally.paused_until - now,
                turn=turn,
                next_turn=max(tally.paused_until, tally.next_turn) - now,
                lead=tally.leader == name,
                ended=False,
                counts=tally.counts,
                workers=tally.workers,
                sealed=was_sealed,
            )

    def leave(self, run: int, worker: str, *, died: bool = False) -> None:
        with self._changing(run) as (db, tally):
            if tally:
                tally.remove(worker, Queue(db, tally.queue), died=died)

    def finish(self, run: int, worker: str, blobs: Mapping[str, bytes | None]) -> bool:
        with self._changing(run) as (db, tally):
            if tally is None or tally.leader != worker:
                return False
            if not tally.run.ended:
                tally.run = replace(tally.run, ended=True)
                _write_blobs(db, blobs)
        return True

    def count(self, run: int, increments: Mapping[str, int]) -> dict[str, int]:
        with self._file.transaction(write=True) as db:
            if self._tally_of(db, run) is None:
                return dict(increments)
            db.executemany(_ADD_COUNT, increments.items())
            read = "SELECT value FROM counters WHERE name = ?"
            return {name: db.execute(read, (name,)).fetchone()[0] for name in increments}

    def mark(self, run: int, marks: Sequence[tuple[int, int]]) -> list[int]:
        with self._file.transaction(write=True) as db:
            if self._tally_of(db, run) is None:
                return [value for _, value in marks]
            db.executemany("INSERT OR IGNORE INTO marks VALUES (?, ?)", marks)
            read = "SELECT value FROM marks WHERE token = ?"
            return [db.execute(read, (token,)).fetchone()[0] for token, _ in marks]

    def fed(self) -> list[str]:
        return []

    def unfeed(self, urls: Sequence[str]) -> None:
        """Only Redis has a list that others can push to."""

    def pages(self, keys: Sequence[int]) -> list[Page | None]:
        with self._file.transaction() as db:
            tally = read_tally(db)
            run = tally.run.id if tally else 0
            found = [db.execute(_LATEST_OUTCOME, {"key": key, "run": run}).fetchone()[0] for key in keys]
        return [decode_page(data) if data else None for data in found]

    def scan(self, run: int) -> Iterator[list[Page]]:
        for query in _SCANS:
            after = 0
            while True:
                with self._file.transaction() as db:
                    tally = self._tally_of(db, run)
                    if tally is None or not tally.drained:
                        raise Evicted
                    rows = db.execute(query, {"after": after, "run": run, "most": SCAN_BATCH}).fetchall()
                if not rows:
                    break
                after = rows[-1][0]
                yield from decode_in_batches(data for _, data in rows)

    def prune(self, before_run: int) -> None:
        # In steps, so that the workers' heartbeats get through.
        after, step = 0, 10 * SCAN_BATCH
        while True:
            with self._file.transaction() as db:
                stale = db.execute(
                    "SELECT id FROM pages WHERE id > ? AND run < ? ORDER BY id LIMIT ?",
                    (after, before_run, step),
                ).fetchall()
            if not stale:
                return
            with self._file.transaction(write=True) as db:
                db.executemany(
                    "DELETE FROM pages WHERE id = ? AND run < ?", [(row, before_run) for (row,) in stale]
                )
            after = stale[-1][0]

    def blob(self, name: str) -> bytes | None:
        with self._file.transaction() as db:
            row = db.execute("SELECT data FROM blobs WHERE name = ?", (name,)).fetchone()
        return row[0] if row else None

    def put_blobs(self, blobs: Mapping[str, bytes | None]) -> None:
        with self._file.transaction(write=True) as db:
            _write_blobs(db, blobs)

    def close(self) -> None:
        self._file.db.close()

    def _apply(self, db: sqlite3.Connection, tally: Tally, queue: Queue, commit: Commit, now: float) -> None:
        if commit.page is not None:
            db.execute(_PUT_PAGE, (commit.page.key, tally.run.id, encode_page(commit.page)))
            tally.done += 1
        if commit.notes:
            db.executemany(_PUT_NOTE, [(note.key, encode_page(note)) for note in commit.notes])
        if commit.retry is not None and not tally.sealed:
            queue.delay(encode(commit.retry), now + commit.retry_in)
        if commit.admissions and not tally.sealed:
            queue.admit(commit.admissions)

    def _tally_of(self, db: sqlite3.Connection, run: int) -> Tally | None:
        """The run's tally, or None where a later run has replaced it."""
        tally = read_tally(db)
        if tally is None or tally.run.id < run:
            raise StoreError(
                f"{self._file.path} was deleted or replaced in mid-run, so nothing was published. "
                "Start the crawl again."
            )
        return tally if tally.run.id == run else None

    @contextmanager
    def _changing(self, run: int) -> Iterator[tuple[sqlite3.Connection, Tally | None]]:
        with self._file.transaction(write=True) as db:
            tally = self._tally_of(db, run)
            yield db, tally
            if tally:
                write_tally(db, tally)


def _write_blobs(db: sqlite3.Connection, blobs: Mapping[str, bytes | None]) -> None:
    for name, data in blobs.items():
        if data is None:
            db.execute("DELETE FROM blobs WHERE name = ?", (name,))
        else:
            db.execute("REPLACE INTO blobs VALUES (?, ?)", (name, data))
