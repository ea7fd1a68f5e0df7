"""What makes a run unfit to publish, whatever was published before."""

import sqlite3

from sitemapcrawl.options.model import Options
from sitemapcrawl.policy.lastmod import DAY, KEEP_SECONDS


def review(ledger: sqlite3.Connection, options: Options) -> str:
    """The reason to refuse the run, or an empty string. Lesser findings become notices."""
    if failed := ledger.execute("SELECT detail FROM problems WHERE kind = 'source'").fetchone():
        ledger.execute("DELETE FROM problems WHERE kind = 'source'")  # it is the run's error, not a page's
        return str(failed[0])
    if not options.url:
        return ""
    listed, shells, kept = ledger.execute(
        "SELECT count(*), total(shell), total(failed) FROM urls WHERE reason IS NULL"
    ).fetchone()
    if kept:
        _notice(
            ledger,
            f"Pages that failed this time and keep their entry, for {KEEP_SECONDS / DAY:.0f} days at most: "
            f"{kept:,.0f}.",
        )
    if shells and options.render == "off":
        if listed == 1 and not options.force and options.max_pages != 1 and options.max_depth != 0:
            return (
                "The start page is empty without JavaScript, so no other page was found. Set render=auto to read "
                "the site with a browser, or force=true to publish this one page."
            )
        (example,) = ledger.execute("SELECT min(url) FROM urls WHERE shell AND reason IS NULL").fetchone()
        _notice(
            ledger,
            f"Pages that are empty without JavaScript: {shells:,.0f}, such as {example}. "
            "Set render=auto to find their links.",
        )
    return ""


def _notice(ledger: sqlite3.Connection, text: str) -> None:
    ledger.execute("INSERT INTO notices VALUES (?)", (text,))
