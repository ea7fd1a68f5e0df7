"""Lists a Metacat repository's objects, whole or not at all."""

import sqlite3
from collections.abc import AsyncIterator, Iterator
from contextlib import closing
from functools import partial

import msgspec

from sitemapcrawl.errors import SitemapError
from sitemapcrawl.extract import solr
from sitemapcrawl.options.model import Options
from sitemapcrawl.policy.entries import CatalogEntries
from sitemapcrawl.records.page import Page
from sitemapcrawl.records.reply import Fetch, Reply
from sitemapcrawl.records.site import Site
from sitemapcrawl.sources.retry import ATTEMPTS, BadReply, back_off, fetch_patiently
from sitemapcrawl.urls.scope import Scope
from sitemapcrawl.urls.site import typed_url

BATCH = 4000


async def read_metacat(
    options: Options, site: Site, scope: Scope, fetch: Fetch, *, retry_wait: float = 1.0
) -> AsyncIterator[list[Page]]:
    entries = CatalogEntries(options, site, scope)
    with closing(_Listing(options, fetch, retry_wait)) as listing:
        await listing.complete()
        for documents in listing.batches():
            yield entries.pages(solr.as_objects(documents))


class _CursorRefused(Exception):
    pass


class _Listing:
    """Gathers the objects in a temporary file, in as many passes as it takes to get them all.

    A repository changes while it is paged through, which can hide an object from one pass. So the
    listing is complete when the passes together have as many objects as any was promised at its start.
    """

    def __init__(self, options: Options, fetch: Fetch, retry_wait: float) -> None:
        address = typed_url(options.metacat).partition("?")[0]
        self._url = partial(solr.query_url, address, options.formats)
        self._fetch = fetch
        self._retry_wait = retry_wait
        self._name = f"The Metacat at {address}"
        self._start: str | int = solr.FIRST_CURSOR
        self._table = sqlite3.connect("")
        self._table.execute("CREATE TABLE objects (id TEXT PRIMARY KEY, pass INTEGER, document BLOB)")

    def close(self) -> None:
        self._table.close()

    async def complete(self) -> None:
        promised = 0
        for attempt in range(ATTEMPTS):
            await back_off(attempt, self._retry_wait)
            first = await self._first_page()
            promised = max(promised, first.response.num_found)
            ending = await self._read_pass(attempt, first)
            (gathered,) = self._table.execute("SELECT count(*) FROM objects").fetchone()
            if gathered >= promised:
                return
        raise SitemapError(
            f"{self._name} counts {promised:,} objects, but its listing {ending} and gave only {gathered:,} "
            f"in {ATTEMPTS} attempts. Check its Solr index and any proxy or cache before it, and run again."
        )

    def batches(self) -> Iterator[list[solr.Document]]:
        decode = msgspec.msgpack.Decoder(solr.Document).decode
        rows = self._table.execute("SELECT document FROM objects")
        while batch := rows.fetchmany(BATCH):
            yield [decode(document) for (document,) in batch]

    async def _read_pass(self, number: int, page: solr.SolrReply) -> str:
        """Read on from the first page. Returns the words for how it ended, should objects be missing."""
        position, offset = self._start, 0
        most = 2 * page.response.num_found + solr.ROWS
        while documents := page.response.docs:
            if not self._keep(number, documents):
                return "repeated itself"
            offset += len(documents)  # a server may send fewer rows than were asked for
            if offset > most:
                raise SitemapError(
                    f"{self._name} sent over twice as many objects as it first counted. "
                    "Run again once its Solr index is built."
                )
            cursor = page.next_cursor_mark
            if cursor == position or (not cursor and offset >= page.response.num_found):
                break
            position = cursor or offset
            page = await self._page(position)
        return "broke off"

    def _keep(self, number: int, documents: list[solr.Document]) -> int:
        """Returns how many of them are new to this pass."""
        return self._table.executemany(
            "INSERT INTO objects VALUES (?1, ?2, ?3) "
            "ON CONFLICT (id) DO UPDATE SET pass = ?2, document = ?3 WHERE pass < ?2",
            [(document.id, number, msgspec.msgpack.encode(document)) for document in documents],
        ).rowcount

    async def _first_page(self) -> solr.SolrReply:
        try:
            return await self._page(self._start)
        except _CursorRefused:
            self._start = 0
            return await self._page(self._start)

    async def _page(self, position: str | int) -> solr.SolrReply:
        read = partial(self._read, position)
        return await fetch_patiently(
            self._fetch, self._url(position), read, retry_wait=self._retry_wait, name=self._name
        )

    def _read(self, position: str | int, reply: Reply) -> solr.SolrReply:
        if reply.status == 400 and position == self._start == solr.FIRST_CURSOR:
            raise _CursorRefused
        if reply.status != 200:
            if position != self._start:  # the address is right, then
                raise BadReply(f"answered {reply.status} in mid-listing")
            target = reply.header(b"Location").partition("?")[0]
            raise SitemapError(
                f"{reply.url.partition('?')[0]} answered {reply.status}"
                + (f", a redirect to {target!r}" if target else "")
                + ". Set `metacat` to the repository's own address, such as https://example.com/metacat, "
                "and check that its query API is open to the public."
            )
        try:
            page = solr.read_reply(reply.body)
        except (ValueError, RecursionError) as error:
            raise BadReply(f"sent something other than a Solr reply ({error})") from error
        if not all(document.id for document in page.response.docs):
            raise BadReply("sent an object without an id")
        return page
