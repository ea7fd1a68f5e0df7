"""A site's SQLite file: its schema, its transactions, and its failures in the user's words."""

import re
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sitemapcrawl.errors import StoreError
from sitemapcrawl.store.base import FORMAT_VERSION, Unavailable
from sitemapcrawl.urls.keys import hash64

SUFFIX = ".sqlite"
BUSY_SECONDS = 5.0
_APPLICATION_ID = 0x534D4352  # "SMCR"

# Pages and notes are appended and indexed. As the primary key, a hash would scatter their large rows.
_SCHEMA = """
CREATE TABLE site (name TEXT NOT NULL, tally BLOB);
CREATE TABLE pages (id INTEGER PRIMARY KEY, key INTEGER NOT NULL UNIQUE, run INTEGER NOT NULL, data BLOB);
CREATE TABLE blobs (name TEXT PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE notes (id INTEGER PRIMARY KEY, key INTEGER NOT NULL UNIQUE, data BLOB);
CREATE TABLE seen (token INTEGER PRIMARY KEY, parked_as INTEGER NOT NULL);
CREATE TABLE ready (id INTEGER PRIMARY KEY, task BLOB NOT NULL);
CREATE TABLE parked (id INTEGER PRIMARY KEY, task BLOB NOT NULL);
CREATE TABLE delayed (id INTEGER PRIMARY KEY, due REAL NOT NULL, lost INTEGER NOT NULL, task BLOB NOT NULL);
CREATE INDEX delayed_by_due ON delayed (due);
CREATE TABLE claims (id TEXT PRIMARY KEY, worker TEXT NOT NULL, lost INTEGER NOT NULL, task BLOB NOT NULL)
    WITHOUT ROWID;
CREATE TABLE counters (name TEXT PRIMARY KEY, value INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE marks (token INTEGER PRIMARY KEY, value INTEGER NOT NULL)
"""
RUN_TABLES = ("notes", "seen", "ready", "parked", "delayed", "claims", "counters", "marks")

_PRAGMAS = (
    "synchronous=NORMAL",  # a power cut may undo the last commits, but never a part of one
    "cache_size=-20000",
    "wal_autocheckpoint=8000",
    "journal_size_limit=67108864",
    "secure_delete=OFF",  # Debian's build has it on, and would overwrite each table that a run clears
)


def path_for(folder: Path, site: str) -> Path:
    readable = re.sub(r"[^a-z0-9.-]+", "_", site.lower()).strip("_.")[:80]
    return folder / f"{readable}-{hash64(site) & 0xFFFFFFFF:08x}{SUFFIX}"


class SiteFile:
    def __init__(self, path: Path, site: str | None = None) -> None:
        """Open the file. With the site's name, create it where it is missing."""
        self.path = path
        with self._explained():
            if site is not None:
                path.parent.mkdir(parents=True, exist_ok=True)
            self.db = sqlite3.connect(
                f"{path.absolute().as_uri()}?mode={'rw' if site is None else 'rwc'}",
                uri=True,
                timeout=BUSY_SECONDS,
                isolation_level=None,
                check_same_thread=False,
            )
            try:
                if site is not None and not self.db.execute("SELECT 1 FROM sqlite_master").fetchone():
                    self._create(site)
                self._check_format()
                for pragma in _PRAGMAS:
                    self.db.execute(f"PRAGMA {pragma}")
                self.site: str = self.db.execute("SELECT name FROM site").fetchone()[0]
            except BaseException:
                self.db.close()
                raise

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[sqlite3.Connection]:
        with self._explained(), self.db:
            self.db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            yield self.db

    def _create(self, site: str) -> None:
        deadline = time.monotonic() + BUSY_SECONDS
        while True:
            try:
                self.db.execute("PRAGMA journal_mode=WAL")
                break
            except sqlite3.OperationalError as error:
                # Of two processes that switch at once, SQLite refuses one without waiting.
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)
        with self.transaction(write=True) as db:
            if not db.execute("SELECT 1 FROM sqlite_master").fetchone():
                for statement in _SCHEMA.split(";"):
                    db.execute(statement)
                db.execute("INSERT INTO site (name) VALUES (?)", (site,))
                db.execute(f"PRAGMA application_id={_APPLICATION_ID}")
                db.execute(f"PRAGMA user_version={FORMAT_VERSION}")

    def _check_format(self) -> None:
        if self.db.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
            raise StoreError(
                f"{self.path} is not a sitemapcrawl store. Move it away, or set `state` to another folder."
            )
        version = self.db.execute("PRAGMA user_version").fetchone()[0]
        if version != FORMAT_VERSION:
            raise StoreError(
                f"{self.path} has store format {version}, and this sitemapcrawl reads format "
                f"{FORMAT_VERSION}. Upgrade sitemapcrawl, or set `state` to another folder."
            )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise self._unwritable(error.strerror) from None
        except sqlite3.DatabaseError as error:
            match getattr(error, "sqlite_errorcode", 0) & 0xFF:
                case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_PROTOCOL:
                    raise Unavailable(f"{self.path} is locked by another process") from None
                case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
                    raise StoreError(
                        f"Cannot write {self.path}: {error}. Make room on that disk, or check it. "
                        "The same command then resumes the crawl."
                    ) from None
                case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
                    raise StoreError(
                        f"{self.path} is damaged: {error}. Restore it from a backup, or delete it to crawl "
                        "afresh; that loses only the pages' history."
                    ) from None
                case sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_READONLY | sqlite3.SQLITE_PERM:
                    raise self._unwritable(str(error)) from None
            raise

    def _unwritable(self, cause: str | None) -> StoreError:
        return StoreError(
            f"Cannot keep the crawl's state in {self.path.parent}: {cause}. "
            "Set `state` to a folder that this user can write."
        )
