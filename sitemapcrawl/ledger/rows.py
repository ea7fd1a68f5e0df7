"""A catalog's rows into the ledger, after the crawl's pages."""

import sqlite3
from collections.abc import Iterable, Sequence

from sitemapcrawl.ledger.bulk import NULL, insert_all
from sitemapcrawl.policy.lastmod import lastmod_text
from sitemapcrawl.records.reasons import Reason
from sitemapcrawl.store.bundles import Row
from sitemapcrawl.urls.identifiers import metacat_folders
from sitemapcrawl.urls.scope import Scope

# The site's own word that a URL is not to be listed. The crawl's other reasons are guesses or limits, and
# a catalog outweighs them: pages that JavaScript draws all look like one page to a crawler.
_REFUSALS = "('robots', 'noindex', 'not_found', 'http_error', 'redirect', 'redirect_loop')"

# A row that excludes a URL always wins. Of rows that list it, the latest does.
_INSERT = f"""
INSERT INTO urls (key, url, loc, reason, detail, lastmod, via)
SELECT column1, column2, column2, column3, column4, column5, 'catalog' FROM ({{rows}}) WHERE true
ON CONFLICT (key) DO UPDATE SET
    url = excluded.url, loc = excluded.loc, reason = excluded.reason, detail = excluded.detail,
    lastmod = coalesce(excluded.lastmod, lastmod),
    via = 'catalog', target = '', target_key = NULL, digest = NULL, sketch = NULL, shell = 0
WHERE excluded.reason NOT NULL OR iif(
    via = 'catalog',
    reason IS NULL AND excluded.lastmod > coalesce(lastmod, ''),
    coalesce(reason, '') NOT IN {_REFUSALS}
)"""


def insert_rows(
    ledger: sqlite3.Connection, batches: Iterable[Sequence[Row]], scope: Scope, now: float
) -> None:
    mode = scope.options.lastmod
    values = (
        (
            row.key,
            row.url,
            str(row.reason) if row.reason else NULL,
            row.detail,
            lastmod_text(row, mode, now) or NULL,
        )
        for rows in batches
        for row in rows
    )
    insert_all(ledger, _INSERT, values)
    if scope.options.url:
        for folder in metacat_folders(scope.options, scope.site):
            ledger.execute(
                "UPDATE urls SET reason = ?2, detail = 'Metacat does not list it' WHERE reason IS NULL"
                " AND via != 'catalog' AND substr(url, 1, length(?1)) = ?1 AND url != ?1",
                (folder, Reason.NOT_PUBLIC.value),
            )
