"""Puts the ledger's facts before the guard."""

import sqlite3

from sitemapcrawl.policy import guard
from sitemapcrawl.policy.guard import Group
from sitemapcrawl.records.reasons import Reason

EXAMPLES = 3
REASONS = 6
# A URL with what there is to say of its outcome.
_EXAMPLE = """url || coalesce(
    ' (' || coalesce(nullif(detail, ''), 'to ' || nullif(target, ''), 'HTTP ' || nullif(status, 0)) || ')', ''
)"""


def refusal(ledger: sqlite3.Connection, published: int, force: bool) -> str:
    """Why the result may not replace a sitemap of so many URLs, or "". `changes` must be filled."""
    if not ledger.execute("SELECT 1 FROM urls WHERE reason IS NULL").fetchone():
        left_out = _groups(ledger, _EXAMPLE, "urls WHERE reason IS NOT NULL")
        return guard.empty_refusal(_start_page(ledger), left_out[:REASONS])
    if force:
        return ""
    if failed := _count(ledger, "urls WHERE failed"):
        requested = _count(ledger, "urls WHERE failed OR status")
        if guard.mostly_failed(failed, requested):
            return guard.failure_refusal(failed, requested, _examples(ledger, _EXAMPLE, "urls WHERE failed"))
    removed = "changes WHERE change = 'removed'"
    if published and guard.loses_too_much(_count(ledger, removed), published):
        example = f"coalesce((SELECT {_EXAMPLE} FROM urls WHERE urls.loc = changes.loc), loc)"
        return guard.loss_refusal(published, _groups(ledger, example, removed))
    return ""


def _start_page(ledger: sqlite3.Connection) -> Group | None:
    """The start page, or the page that its redirects end on."""
    row = ledger.execute(
        f"""
        WITH RECURSIVE hops(key, hop) AS (
            SELECT key, 0 FROM urls WHERE via = 'start'
            UNION ALL
            SELECT target_key, hop + 1 FROM hops JOIN urls USING (key) WHERE reason = 'redirect' AND hop < 30
        )
        SELECT reason, {_EXAMPLE} FROM hops JOIN urls USING (key) ORDER BY hop DESC
        """
    ).fetchone()
    return Group(Reason(row[0]), 1, [row[1]]) if row else None


def _count(ledger: sqlite3.Connection, rows: str) -> int:
    return int(ledger.execute(f"SELECT count(*) FROM {rows}").fetchone()[0])


def _examples(ledger: sqlite3.Connection, example: str, rows: str, *values: str) -> list[str]:
    query = f"SELECT {example} FROM {rows} ORDER BY length(loc), loc LIMIT {EXAMPLES}"
    return [text for (text,) in ledger.execute(query, values)]


def _groups(ledger: sqlite3.Connection, example: str, rows: str) -> list[Group]:
    sizes = ledger.execute(f"SELECT reason, count(*) FROM {rows} GROUP BY 1 ORDER BY 2 DESC, 1").fetchall()
    return [
        Group(Reason(reason), size, _examples(ledger, example, f"{rows} AND reason = ?", reason))
        for reason, size in sizes
    ]
