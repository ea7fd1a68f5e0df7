"""The crawl's pages into the ledger."""

import sqlite3
from collections.abc import Sequence
from operator import attrgetter

from msgspec import msgpack

from sitemapcrawl.ledger.bulk import NULL, insert_all
from sitemapcrawl.policy.hints import changefreq_from
from sitemapcrawl.policy.lastmod import lastmod_text
from sitemapcrawl.records.page import Page, Via
from sitemapcrawl.records.reasons import Reason
from sitemapcrawl.urls.scope import Scope

_INSERT = """
INSERT OR IGNORE INTO urls (
    key, url, reason, loc, lastmod, via, detail, status, depth, referrer, target, target_key, failed, sketch,
    title, digest, shell, media, changefreq
) {rows}"""


def insert_pages(ledger: sqlite3.Connection, batch: Sequence[Page], scope: Scope, now: float) -> None:
    failed_sources = [(job.url, job.detail) for job in batch if job.reason and job.via is Via.SOURCE]
    ledger.executemany("INSERT INTO problems VALUES ('source', ?, ?)", failed_sources)
    pages = sorted((page for page in batch if page.via is not Via.SOURCE), key=attrgetter("key"))
    insert_all(ledger, _INSERT, (_row(page, scope, now) for page in pages))
    links = [(page.key, page.links) for page in pages if page.links]
    insert_all(ledger, "INSERT OR IGNORE INTO links {rows}", links)


def _row(page: Page, scope: Scope, now: float) -> tuple[object, ...]:
    content = page.content if page.content_at and page.reason is not Reason.REDIRECT else None
    return (
        page.key,
        page.url,
        str(page.reason) if page.reason else NULL,
        scope.site.published(page.url),
        lastmod_text(page.history, scope.options.lastmod, now) or NULL,
        str(page.via),
        page.detail,
        page.status,
        page.depth,
        page.referrer,
        page.target,
        NULL if page.target_key is None else page.target_key,
        int(page.failed),
        page.sketch or NULL,
        content.title if content else "",
        content.digest if content else NULL,
        int(content.shell) if content else 0,
        msgpack.encode(content.media) if content and content.media else NULL,
        changefreq_from(page.history) if scope.options.changefreq == "auto" else NULL,
    )
