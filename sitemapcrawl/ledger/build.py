"""Filling the ledger from the store, and settling what no single page could."""

import sqlite3

from sitemapcrawl.ledger.duplicates import settle_duplicates
from sitemapcrawl.ledger.orphans import find_orphans
from sitemapcrawl.ledger.pages import insert_pages
from sitemapcrawl.ledger.rows import insert_rows
from sitemapcrawl.ledger.tables import empty_ledger
from sitemapcrawl.ledger.traps import settle_traps
from sitemapcrawl.policy.robots import Robots
from sitemapcrawl.records.reasons import Reason
from sitemapcrawl.store.base import Run, Store
from sitemapcrawl.store.bundles import stored_rows
from sitemapcrawl.urls.scope import Scope


def build_ledger(store: Store, run: Run, scope: Scope, robots: Robots, now: float) -> sqlite3.Connection:
    options = scope.options
    ledger = empty_ledger()
    for pages in store.scan(run.id):
        insert_pages(ledger, pages, scope, now)
    if options.catalog or options.metacat:
        insert_rows(ledger, stored_rows(store, run.id), scope, now)
    if options.url:
        settle_duplicates(ledger, scope)
        settle_traps(ledger, scope)
        find_orphans(ledger)
    if options.max_pages:
        _keep_first(ledger, options.max_pages)
    if options.images or options.videos or options.hreflang or options.news:
        from sitemapcrawl.ledger.media import settle_media

        settle_media(ledger, options, scope.site, scope, robots, now)
    _apply_hints(ledger, scope)
    return ledger


def _keep_first(ledger: sqlite3.Connection, max_pages: int) -> None:
    """Several workers overshoot max_pages by the requests that they have in flight."""
    ledger.execute(
        "UPDATE urls SET reason = ? WHERE key IN (SELECT key FROM urls WHERE reason IS NULL"
        " ORDER BY via = 'catalog', depth, length(url), url LIMIT -1 OFFSET ?)",
        (Reason.MAX_PAGES.value, max_pages),
    )


def _apply_hints(ledger: sqlite3.Connection, scope: Scope) -> None:
    options = scope.options
    if options.changefreq not in (None, "auto"):
        ledger.execute("UPDATE urls SET changefreq = ?", (options.changefreq,))
    if isinstance(options.priority, float):
        ledger.execute("UPDATE urls SET priority = ?", (_decimal(options.priority),))
    if options.priority == "auto":
        from sitemapcrawl.ledger.priority import assign_priorities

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
