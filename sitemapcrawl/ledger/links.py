"""Which pages link to given URLs."""

import sqlite3
from collections.abc import Iterator

from sitemapcrawl.urls.keys import unpack_keys

# The links of all pages are read once for so many keys, which bounds the memory.
KEYS_A_PASS = 250_000


def links_to(ledger: sqlite3.Connection, query: str) -> Iterator[tuple[int, int]]:
    """Each key that the query selects, paired with the key of each page that links to it."""
    wanted = ledger.execute(query)
    while keys := {key for (key,) in wanted.fetchmany(KEYS_A_PASS)}:
        for page, targets in ledger.execute("SELECT key, targets FROM links"):
            for link in keys.intersection(unpack_keys(targets)):
                yield link, page
