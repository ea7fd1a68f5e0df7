"""Each entry's `changefreq` and `priority`, from the options and the rules."""

import sqlite3

from sitemapcrawl.ledger.priority import assign_priorities
from sitemapcrawl.urls.scope import Scope


def apply_hints(ledger: sqlite3.Connection, scope: Scope) -> None:
    options = scope.options
    if options.changefreq not in (None, "auto"):
        ledger.execute("UPDATE urls SET changefreq = ?", (options.changefreq,))
    if isinstance(options.priority, float):
        ledger.execute("UPDATE urls SET priority = ?", (_decimal(options.priority),))
    if options.priority == "auto":
        assign_priorities(ledger)
    if any(rule.changefreq or rule.priority is not None for rule in options.rules):
        ledger.executemany(
            "UPDATE urls SET changefreq = coalesce(?, changefreq), priority = coalesce(?, priority) WHERE key = ?",
            (
                (rule.changefreq, None if rule.priority is None else _decimal(rule.priority), key)
                for key, url in ledger.execute("SELECT key, url FROM urls WHERE reason IS NULL")
                if (rule := scope.rule_for(url))
            ),
        )


def _decimal(priority: float) -> str:
    return (
        f"{priority:.1f}"
        if round(priority, 1) == priority
        else f"{priority:.4f}".rstrip("0").removesuffix(".")
    )
