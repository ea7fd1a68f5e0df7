"""What `explain` needs of the ledger, kept in two of the store's blobs once the ledger is gone."""

import sqlite3
import zlib
from bisect import bisect_left
from collections import defaultdict
from typing import Any, NamedTuple

from msgspec import Struct, msgpack

from sitemapcrawl.urls.keys import pack_keys, url_key

ROWS_A_CHUNK = 2000

# Rows in the order of their first column, a key: (the last key, the compressed rows), so that a look-up
# unpacks one chunk.
Chunks = list[tuple[int, bytes]]


class Verdict(NamedTuple):
    reason: str
    detail: str
    target: str


class Verdicts(Struct):
    """The last finished run's findings."""

    left_out: Chunks = []
    problems: Chunks = []
    removed: Chunks = []

    def on(self, key: int) -> Verdict | None:
        """Why the URL was left out. A catalog's own reasons are not here, as its Page has them."""
        return next((Verdict(*row) for row in _find(self.left_out, key)), None)

    def problems_of(self, url: str) -> list[tuple[str, str]]:
        return [(kind, detail) for kind, detail in _find(self.problems, url_key(url))]

    def was_removed(self, loc: str) -> bool:
        return bool(_find(self.removed, url_key(loc)))


def verdict_blobs(ledger: sqlite3.Connection) -> dict[str, bytes | None]:
    ledger.create_function("url_key", 1, url_key, deterministic=True)
    verdicts = Verdicts(
        left_out=_chunks(
            ledger.execute(
                """SELECT key, reason, detail, target FROM urls
                   WHERE reason NOT IN ('not_public', 'format', 'obsoleted', 'archived') ORDER BY key"""
            )
        ),
        problems=_chunks(ledger.execute("SELECT url_key(url), kind, detail FROM problems ORDER BY 1")),
        removed=_chunks(
            ledger.execute("SELECT url_key(loc) FROM changes WHERE change = 'removed' ORDER BY 1")
        ),
    )
    blobs: dict[str, bytes | None] = {"verdicts": msgpack.encode(verdicts)}
    # A refused run places nothing, and the files that are out stay as they were.
    if placements := _keys_by_file(ledger):
        blobs["placements"] = msgpack.encode(placements)
    return blobs


def read_verdicts(blob: bytes | None) -> Verdicts:
    return msgpack.decode(blob, type=Verdicts) if blob else Verdicts()


def files_of(key: int, placements: bytes | None) -> list[str]:
    """The published files that hold a URL. A news sitemap makes it two."""
    packed = pack_keys([key])
    by_file = msgpack.decode(placements, type=dict[str, bytes]) if placements else {}
    return [file for file, keys in by_file.items() if _holds(keys, packed)]


def _holds(keys: bytes, key: bytes) -> bool:
    at = keys.find(key)
    while at > 0 and at % len(key):
        at = keys.find(key, at + 1)
    return at >= 0


def _keys_by_file(ledger: sqlite3.Connection) -> dict[str, bytearray]:
    by_file: dict[str, bytearray] = defaultdict(bytearray)
    rows = ledger.execute("SELECT file, key FROM placements")
    while batch := rows.fetchmany(ROWS_A_CHUNK):
        keys = defaultdict(list)
        for file, key in batch:
            keys[file].append(key)
        for file in keys:
            by_file[file] += pack_keys(keys[file])
    return dict(by_file)


def _chunks(rows: sqlite3.Cursor) -> Chunks:
    chunks = []
    while batch := rows.fetchmany(ROWS_A_CHUNK):
        chunks.append((batch[-1][0], zlib.compress(msgpack.encode(batch), 1)))
    return chunks


def _find(chunks: Chunks, key: int) -> list[list[Any]]:
    found = []
    for last, rows in chunks[bisect_left(chunks, key, key=lambda chunk: chunk[0]) :]:
        found += [row[1:] for row in msgpack.decode(zlib.decompress(rows)) if row[0] == key]
        if last > key:
            break
    return found
