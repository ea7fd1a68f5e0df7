"""Which pages link to a URL that is broken, directly or through redirects."""

import sqlite3

from sitemapcrawl.ledger.bulk import insert_all
from sitemapcrawl.ledger.links import links_to
from sitemapcrawl.records.reasons import BROKEN, Reason
from sitemapcrawl.records.summary import BrokenLink

_DEAD_ENDS = f"""
CREATE TEMP TABLE dead_ends (link INTEGER PRIMARY KEY, broken INTEGER NOT NULL);
CREATE TEMP TABLE broken_links (link INTEGER, page INTEGER, PRIMARY KEY (link, page)) WITHOUT ROWID;
CREATE TEMP TABLE suspects AS
    SELECT key, reason, target_key FROM urls
    WHERE reason IN ({", ".join(f"'{reason}'" for reason in sorted(BROKEN | {Reason.REDIRECT}))});
CREATE INDEX suspects_by_target ON suspects (target_key);
INSERT INTO dead_ends
    WITH RECURSIVE ends (link, broken) AS (
        SELECT key, key FROM suspects WHERE reason != 'redirect'
        UNION
        SELECT key, broken FROM ends JOIN suspects ON target_key = link WHERE reason = 'redirect'
    )
    SELECT * FROM ends;
DROP TABLE suspects;
"""


def trace_broken_links(ledger: sqlite3.Connection) -> None:
    """Fill two temporary tables, unless that is done.

    `dead_ends` maps each URL that leads nowhere to the broken URL on which it ends, and `broken_links`
    pairs it with each page that links to it.
    """
    if ledger.execute("SELECT 1 FROM sqlite_temp_master WHERE name = 'dead_ends'").fetchone():
        return
    ledger.executescript(_DEAD_ENDS)
    pairs = links_to(ledger, "SELECT link FROM dead_ends")
    insert_all(ledger, "INSERT OR IGNORE INTO broken_links {rows}", pairs)


def count_broken(ledger: sqlite3.Connection) -> int:
    """How many broken URLs are linked from a page."""
    trace_broken_links(ledger)
    query = "SELECT count(DISTINCT broken) FROM dead_ends WHERE link IN (SELECT link FROM broken_links)"
    return int(ledger.execute(query).fetchone()[0])


def worst_broken(ledger: sqlite3.Connection, limit: int, pages_each: int) -> list[BrokenLink]:
    """The broken URLs that the most pages link to."""
    trace_broken_links(ledger)
    ledger.execute("CREATE INDEX IF NOT EXISTS dead_ends_by_end ON dead_ends (broken)")
    worst = ledger.execute(
        """SELECT key, url, reason, status, pages FROM (
               SELECT broken AS key, count(DISTINCT page) AS pages
               FROM dead_ends JOIN broken_links USING (link) GROUP BY broken
           ) JOIN urls USING (key) ORDER BY pages DESC, url LIMIT ?""",
        (limit,),
    )
    holders = """SELECT url FROM urls WHERE key IN (
                     SELECT page FROM dead_ends JOIN broken_links USING (link) WHERE broken = ?
                 ) ORDER BY depth, url LIMIT ?"""
    return [
        BrokenLink(
            url, reason, status, pages, [page for (page,) in ledger.execute(holders, (key, pages_each))]
        )
        for key, url, reason, status, pages in worst
    ]
