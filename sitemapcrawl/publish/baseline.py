"""What was last published: the baseline for the guard, the diff and each URL's place.

It is kept in the store, a blob for each file, since tomorrow's publisher may have another disk. Where the
store's copy is missing or out of date, it is read back from the published files.
"""

import os
import sqlite3
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

from msgspec import Struct
from xxhash import xxh3_128_digest

from sitemapcrawl.ledger.bulk import insert_all
from sitemapcrawl.options.model import Options
from sitemapcrawl.publish.blobs import Blobs, pack, unpacked
from sitemapcrawl.publish.survey import Survey, page_file_number
from sitemapcrawl.publish.target import Target
from sitemapcrawl.sitemap.faults import Unreadable
from sitemapcrawl.sitemap.reader import read_entries, unpack
from sitemapcrawl.sitemap.writer import Entry

_TABLES = """
DROP TABLE IF EXISTS published;
DROP TABLE IF EXISTS new_parts;
CREATE TABLE published (loc TEXT PRIMARY KEY, lastmod TEXT, number INTEGER) WITHOUT ROWID;
CREATE TABLE new_parts (name TEXT, blob BLOB);
"""
_Columns = tuple[list[str], list[str | None]]  # a file's locs and their lastmods


class Version(Struct, frozen=True):
    digest: bytes  # of the file before compression
    changed: int


class _Part(Struct):
    version: Version
    locs: list[str]
    lastmods: list[str | None]


class _Manifest(Struct):
    index: Version
    files: list[str]
    limit: int
    lastmod: str


class Baseline:
    """Loads itself into the ledger's table `published`."""

    def __init__(self, ledger: sqlite3.Connection, store: Blobs | None, options: Options) -> None:
        ledger.executescript(_TABLES)
        self.size = 0
        self.limit: int | None = None  # its max_urls_per_file
        self.same_lastmods = True  # whether it was published under today's option `lastmod`
        self._versions: dict[str, Version | None] = {}
        self._ledger = ledger
        self._store = store
        self._options = options
        self._name = f"published:{os.path.normpath(options.output)}:{options.index_name}"
        stored = store and store.blob(self._name)
        self._manifest = unpacked(stored, _Manifest) if stored else None
        self._stored: dict[str, Version] = {}

    def load(self, target: Target, survey: Survey) -> None:
        if not survey.limit:
            self.load_stored()
            return
        digest, columns = _read(target, self._options.index_name)
        changed = {loc.rpartition("/")[2]: _seconds(lastmod) for loc, lastmod in zip(*columns, strict=True)}
        manifest = self._manifest
        if manifest and self._store:
            # This machine's files may be older than those that another machine published since.
            behind = self._store.shared and max(changed.values(), default=0) <= manifest.index.changed
            if behind or digest == manifest.index.digest:
                self.load_stored()
                return
        self.limit = survey.limit
        for name in changed:
            if name in survey.ours:
                digest, columns = _read(target, name)
                self._add(name, Version(digest, changed[name]) if changed[name] else None, columns)

    def load_stored(self) -> None:
        if not (self._manifest and self._store):
            return
        self.limit = self._manifest.limit
        self.same_lastmods = self._manifest.lastmod == self._options.lastmod
        for name in self._manifest.files:
            if blob := self._store.blob(f"{self._name}:{name}"):
                part = unpacked(blob, _Part)
                self._stored[name] = part.version
                self._add(name, part.version, (part.locs, part.lastmods))

    def record(self, name: str, xml: bytes, entries: Sequence[Entry], now: float) -> Version:
        """Note one of today's files for `save`, and return when its content last changed."""
        digest = xxh3_128_digest(xml)
        version = self._versions.get(name)
        if not version or version.digest != digest:
            version = Version(digest, int(now))
        if self._store and self._stored.get(name) != version:
            part = _Part(version, [entry[0] for entry in entries], [entry[1] for entry in entries])
            self._ledger.execute("INSERT INTO new_parts VALUES (?, ?)", (name, pack(part)))
        return version

    def save(self, files: Sequence[str], index: bytes, now: float) -> None:
        """Make today's files the baseline. The manifest goes last, as it vouches for the rest."""
        if not self._store:
            return
        for name, blob in self._ledger.execute("SELECT name, blob FROM new_parts"):
            self._store.put_blobs({f"{self._name}:{name}": blob})
        gone = set(self._manifest.files if self._manifest else ()) - set(files)
        version = Version(xxh3_128_digest(index), int(now))
        manifest = _Manifest(version, list(files), self._options.max_urls_per_file, self._options.lastmod)
        self._store.put_blobs({self._name: pack(manifest), **{f"{self._name}:{name}": None for name in gone}})

    def _add(self, name: str, version: Version | None, columns: _Columns) -> None:
        self._versions[name] = version
        if number := page_file_number(name):
            insert = f"INSERT OR IGNORE INTO published SELECT *, {number} FROM ({{rows}})"
            self.size += insert_all(self._ledger, insert, zip(*columns, strict=True))


def _read(target: Target, name: str) -> tuple[bytes, _Columns]:
    """A published file's digest and entries. A damaged one counts as far as it can be read."""
    chunks: list[bytes] = []
    columns: _Columns = ([], [])
    with suppress(Unreadable), target.open(name) as file:
        chunks.extend(unpack(file, name))
    with suppress(Unreadable):
        for entry in read_entries(chunks, name):
            columns[0].append(entry.loc)
            columns[1].append(entry.lastmod)
    return xxh3_128_digest(b"".join(chunks)), columns


def _seconds(lastmod: str | None) -> int:
    try:
        return int(datetime.fromisoformat(lastmod or "").timestamp())
    except ValueError:
        return 0
