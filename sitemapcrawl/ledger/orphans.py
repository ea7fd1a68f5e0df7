"""Seeds that no other page links to, whether directly or through redirects and canonicals."""

import sqlite3

from sitemapcrawl.ledger.links import links_to

_TABLES = """
CREATE TEMP TABLE orphans (key INTEGER PRIMARY KEY);
INSERT INTO orphans SELECT key FROM urls WHERE via = 'seed' AND reason IS NULL;
CREATE TEMP TABLE pointers AS SELECT key, target_key FROM urls WHERE reason IN ('redirect', 'canonical');
CREATE INDEX temp.pointers_by_target ON pointers (target_key);
CREATE TEMP TABLE ways (link INTEGER PRIMARY KEY, seed INTEGER NOT NULL);
INSERT INTO ways
    WITH RECURSIVE leading (link, seed) AS (
        SELECT key, key FROM orphans
        UNION ALL
        SELECT key, seed FROM leading JOIN pointers ON target_key = link
    )
    SELECT * FROM leading;
"""
# A link from the seed itself, or from a copy of it, does not count.
_LINKED = """
DELETE FROM orphans WHERE key = (SELECT seed FROM ways WHERE link = ?1)
    AND key IS NOT (SELECT seed FROM ways WHERE link = ?2)"""


def find_orphans(ledger: sqlite3.Connection) -> None:
    ledger.executescript(_TABLES)
    ledger.executemany(_LINKED, links_to(ledger, "SELECT link FROM ways"))
    ledger.execute(
        "INSERT INTO problems SELECT 'orphan', url, 'no page links to it'"
        " FROM orphans CROSS JOIN urls USING (key) ORDER BY url"
    )
