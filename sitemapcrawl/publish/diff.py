"""What a run adds, changes and removes, against the baseline."""

import sqlite3

from sitemapcrawl.options.model import Options
from sitemapcrawl.policy.lastmod import day_text
from sitemapcrawl.publish.baseline import Baseline
from sitemapcrawl.records.reasons import Reason


def fill_changes(ledger: sqlite3.Connection, baseline: Baseline, options: Options, now: float) -> None:
    """Fill the table `changes`. With no earlier sitemap there is no diff, and it stays empty."""
    ledger.execute("DELETE FROM changes")
    if not baseline.size:
        return
    # With all that an entry needs, so that placing the entries does not jump about in the table.
    ledger.execute(
        "CREATE INDEX IF NOT EXISTS urls_by_loc ON urls (loc, reason, lastmod, changefreq, priority, media)"
    )
    # A lastmod that moves because of the option, and not because of the page, is no change.
    filler = day_text(now) if options.lastmod == "today" else ""
    ledger.execute(
        """
        INSERT INTO changes (change, loc)
        SELECT DISTINCT iif(published.loc IS NULL, 'added', 'changed'), loc
        FROM urls INDEXED BY urls_by_loc LEFT JOIN published USING (loc)
        WHERE reason IS NULL AND (published.loc IS NULL OR (
            ? AND urls.lastmod IS NOT published.lastmod AND urls.lastmod != ? AND urls.lastmod = (
                SELECT max(lastmod) FROM urls AS twin WHERE twin.loc = urls.loc AND twin.reason IS NULL
            )
        ))
        """,
        (baseline.same_lastmods, filler),
    )
    ledger.execute(
        """
        INSERT INTO changes (change, loc, reason)
        SELECT 'removed', loc, coalesce((SELECT reason FROM urls WHERE loc = published.loc), ?)
        FROM published WHERE NOT EXISTS (SELECT 1 FROM urls WHERE loc = published.loc AND reason IS NULL)
        """,
        (Reason.UNLINKED.value,),
    )
