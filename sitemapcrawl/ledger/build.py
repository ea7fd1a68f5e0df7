"""Filling the ledger from the store, and settling what no single page could."""

import sqlite3

from sitemapcrawl.ledger.duplicates import settle_duplicates
from sitemapcrawl.ledger.hints import apply_hints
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

        settle_media(ledger, scope, robots, now)
    apply_hints(ledger, scope)
    return ledger


def _keep_first(ledger: sqlite3.Connection, max_pages: int) -> None:
    """Several workers overshoot max_pages by the requests that they have in flight."""
    ledger.execute(
        "UPDATE urls SET reason = ? WHERE key IN (SELECT key FROM urls WHERE reason IS NULL"
        " ORDER BY via = 'catalog', depth, length(url), url LIMIT -1 OFFSET ?)",
        (Reason.MAX_PAGES.value, max_pages),
    )
