"""What `explain` needs of the ledger, kept in two of the store's blobs once the ledger is gone.

"verdicts" is the last run's judgement of each URL, and "placements" is what the published files hold.
Neither leans on the stored Pages, which the next crawl overwrites as it goes.
"""

import sqlite3
import zlib
from bisect import bisect_left
from collections import defaultdict
from typing import Any, NamedTuple

from msgspec import Struct, msgpack

from sitemapcrawl.urls.keys import pack_keys, url_key

ROWS_A_CHUNK = 2000

# Rows sorted by their first column, a key. A chunk is its last key and its compressed rows.
Chunks = list[tuple[int, bytes]]
# Packed keys under a label that they share: eight bytes a URL.
KeySets = dict[str, bytes]

# Often most of a catalog, with nothing to add to the reason.
_BARE_REASONS = "('not_public', 'format', 'obsoleted', 'archived')"


class Verdict(NamedTuple):
    reason: str = ""  # empty where it is listed
    detail: str = ""
    target: str = ""
    referrer: str = ""


class _Stored(Struct):
    placed: bool = False  # this run wrote "placements", so its listed URLs are there and not in `bare`
    bare: KeySets = {}
    left_out: Chunks = []
    problems: Chunks = []
    removed: Chunks = []


def verdict_blobs(ledger: sqlite3.Connection) -> dict[str, bytes | None]:
    ledger.create_function("url_key", 1, url_key, deterministic=True)
    placements = dict(ledger.execute("SELECT file, keys FROM placements"))
    bare = f"reason IN {_BARE_REASONS}" + ("" if placements else " OR reason IS NULL")
    stored = _Stored(
        placed=bool(placements),
        bare=_key_sets(ledger, f"SELECT coalesce(reason, ''), key FROM urls WHERE {bare}"),
        left_out=_chunks(
            ledger,
            "SELECT key, reason, detail, target, referrer FROM urls INDEXED BY urls_left_out"
            f" WHERE reason NOT NULL AND reason NOT IN {_BARE_REASONS}",
        ),
        problems=_chunks(ledger, "SELECT url_key(url), kind, detail FROM problems"),
        removed=_chunks(ledger, "SELECT url_key(loc) FROM changes WHERE change = 'removed'"),
    )
    blobs: dict[str, bytes | None] = {"verdicts": msgpack.encode(stored)}
    if placements:  # a refused run places nothing, and the published files stay as they were
        blobs["placements"] = msgpack.encode(placements)
    return blobs


class Verdicts:
    """Reads the two blobs."""

    def __init__(self, verdicts: bytes | None, placements: bytes | None) -> None:
        self._stored = msgpack.decode(verdicts, type=_Stored) if verdicts else _Stored()
        self._placements = msgpack.decode(placements, type=KeySets) if placements else {}

    def on(self, key: int) -> Verdict | None:
        """None where the run did not meet the URL."""
        for row in _rows(self._stored.left_out, key):
            return Verdict(*row)
        for reason in _labels(self._stored.bare, key):
            return Verdict(reason)
        return Verdict() if self._stored.placed and self.files(key) else None

    def files(self, key: int) -> list[str]:
        return _labels(self._placements, key)

    def problems(self, url: str) -> list[tuple[str, str]]:
        return [(kind, detail) for kind, detail in _rows(self._stored.problems, url_key(url))]

    def removed(self, loc: str) -> bool:
        return bool(_rows(self._stored.removed, url_key(loc)))


def _key_sets(ledger: sqlite3.Connection, query: str) -> KeySets:
    packed = defaultdict(list)
    rows = ledger.execute(query)
    while batch := rows.fetchmany(ROWS_A_CHUNK):
        keys = defaultdict(list)
        for label, key in batch:
            keys[label].append(key)
        for label in keys:
            packed[label].append(pack_keys(keys[label]))
    return {label: b"".join(packed.pop(label)) for label in list(packed)}


def _labels(sets: KeySets, key: int) -> list[str]:
    packed = pack_keys([key])
    return [label for label, keys in sets.items() if _holds(keys, packed)]


def _holds(keys: bytes, key: bytes) -> bool:
    at = keys.find(key)
    while at > 0 and at % len(key):  # the end of one key and the start of the next
        at = keys.find(key, at + 1)
    return at >= 0


def _chunks(ledger: sqlite3.Connection, query: str) -> Chunks:
    chunks = []
    rows = ledger.execute(f"{query} ORDER BY 1")
    while batch := rows.fetchmany(ROWS_A_CHUNK):
        chunks.append((batch[-1][0], zlib.compress(msgpack.encode(batch), 1)))
    return chunks


def _rows(chunks: Chunks, key: int) -> list[list[Any]]:
    found = []
    for last, rows in chunks[bisect_left(chunks, key, key=lambda chunk: chunk[0]) :]:
        found += [row[1:] for row in msgpack.decode(zlib.decompress(rows)) if row[0] == key]
        if last > key:
            break
    return found
