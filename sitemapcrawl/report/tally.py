"""The URLs counted in one pass, for the summary and the charts alike."""

import sqlite3
from typing import NamedTuple

DEEPEST = 10  # deeper URLs are counted with these


class Tally(NamedTuple):
    reason: str | None
    status: int
    depth: int
    urls: int
    failed: int


def tallies(ledger: sqlite3.Connection) -> list[Tally]:
    # Grouping sorts, so a catalog's listed rows, which are all alike, are counted as what is left over.
    ledger.execute(
        f"""CREATE TEMP TABLE IF NOT EXISTS tallies AS
            SELECT reason, status, min(depth, {DEEPEST}), count(*), sum(failed) FROM urls
            WHERE reason NOT NULL OR status OR depth OR failed GROUP BY 1, 2, 3"""
    )
    counted = [Tally(*row) for row in ledger.execute("SELECT * FROM tallies")]
    (met,) = ledger.execute("SELECT count(*) FROM urls").fetchone()
    rest = met - sum(tally.urls for tally in counted)
    return [Tally(None, 0, 0, rest, 0), *counted] if rest else counted
