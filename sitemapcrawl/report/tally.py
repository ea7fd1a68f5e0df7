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
    ledger.execute(
        f"""CREATE TEMP TABLE IF NOT EXISTS tallies AS
            SELECT reason, status, min(depth, {DEEPEST}), count(*), sum(failed) FROM urls GROUP BY 1, 2, 3"""
    )
    return [Tally(*row) for row in ledger.execute("SELECT * FROM tallies")]
