"""One worker's life: join a run, find the site, exchange with the store, and perhaps publish."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from contextlib import suppress
from operator import methodcaller
from time import monotonic
from typing import Any, TypeVar

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from sitemapcrawl.crawl import feeding
from sitemapcrawl.crawl.closing import close_run
from sitemapcrawl.crawl.connection import Connection
from sitemapcrawl.crawl.fetcher import Fetcher
from sitemapcrawl.crawl.frontier import Frontier
from sitemapcrawl.crawl.gate import Interrupted
from sitemapcrawl.crawl.meta import IGNORE_ROBOTS
from sitemapcrawl.crawl.preflight import find_start, read_robots
from sitemapcrawl.crawl.runs import context_blobs, join_run, result_of
from sitemapcrawl.crawl.traps import TrapWatch
from sitemapcrawl.errors import SitemapError, StoreError
from sitemapcrawl.linkextractors import reply_of
from sitemapcrawl.options.model import Options
from sitemapcrawl.policy.robots import MAX_AGE, Robots
from sitemapcrawl.records.page import Task, Via
from sitemapcrawl.records.reply import Reply
from sitemapcrawl.records.site import Site
from sitemapcrawl.records.summary import Summary
from sitemapcrawl.store.base import Admission, Claim, Commit, Evicted, Run, Store, Unavailable
from sitemapcrawl.urls.scope import Scope

logger = logging.getLogger("sitemapcrawl")
T = TypeVar("T")
_GRACE_SECONDS = 2


class SiteWorker:
    frontier: Frontier
    site: Site
    scope: Scope
    traps: TrapWatch

    def __init__(
        self,
        crawler: Crawler,
        options: Options,
        on_site: Callable[[Scope], None],
        hand_out: Callable[[], None],
    ) -> None:
        self.options = options
        self.settings = crawler.settings
        self.fetcher = Fetcher(crawler)
        self.robots = Robots()
        self.prefetched: dict[str, Response] = {}  # the start page, so that it is not requested twice
        self.crawling = False
        self.publishing = False
        self._crawler = crawler
        self._on_site = on_site
        self._hand_out = hand_out
        self._jobs: set[asyncio.Task[None]] = set()
        self._failure: BaseException | None = None
        self._summary: Summary | None = None
        self._drained = asyncio.Event()  # Scrapy has closed, so no more commits will come
        self._left = asyncio.Event()
        self._left.set()
        self._fed_at = 0.0

    async def work(self, joined: Callable[[Run], None]) -> Summary:
        """The result of the run, whichever worker published it."""
        settings = self.settings
        lease = settings.getfloat("SITEMAP_LEASE")
        self._connection = await Connection.open(self.options, settings, self._is_stopping)
        self._left.clear()
        try:
            only = settings.getint("SITEMAP_JOIN_RUN") or None
            run = await self.ask(lambda store: join_run(store, self.options, lease, only))
            if isinstance(run, Summary):
                return run
            joined(run)
            retry_wait = settings.getfloat("SITEMAP_RETRY_WAIT")
            self.frontier = Frontier(self._connection, run, self.options, lease, retry_wait)
            try:
                return await self._take_part()
            finally:
                await self._leave()
        finally:
            self._connection.close()
            self._left.set()

    async def stop(self) -> None:
        self._drained.set()
        if self.crawling:
            self.frontier.exchange_soon()
        await self._left.wait()

    def fail(self, error: BaseException) -> None:
        self._failure = self._failure or error
        self.frontier.gate.close()
        self.frontier.exchange_soon()

    async def enter(self, site: Site) -> None:
        """Take this for the site, and read its robots.txt."""
        self.site, self.scope = site, Scope(self.options, site)
        self._on_site(self.scope)
        if self.options.url and not self.options.ignore_robots:
            self.robots = await read_robots(self.fetcher, site.origin)
            self.frontier.gate.set_delay(self.robots.delay)

    async def fetch(self, url: str, **request: Any) -> Reply:
        """Paced and subject to robots.txt on the site. Elsewhere, that is for the caller to see to."""
        elsewhere = not url.startswith(self.site.origin + "/")
        return reply_of(await self.fetcher.once(url, {IGNORE_ROBOTS: elsewhere}, **request))

    async def ask(self, work: Callable[[Store], T]) -> T:
        return await self._connection.call_patiently(work)

    def has_seen(self, request: Request) -> bool:
        """For requests that a subclass yields for itself."""
        from sitemapcrawl.store.dupefilter import request_filter

        return request_filter(self._connection.store, self.frontier.run.id, self._crawler).request_seen(
            request
        )

    async def count_lone_try(self, claim: Claim) -> int:
        name = f"tries:{claim.task.key}:{claim.task.attempts}:{len(claim.task.redirects)}"
        counts = await self.ask(lambda store: store.count(self.frontier.run.id, {name: 1}))
        return counts[name]

    def read_source(self, claim: Claim) -> None:
        self._start(feeding.read_source(self, claim))

    async def _take_part(self) -> Summary:
        frontier = self.frontier
        self._start(self._set_up())
        while True:
            if self._summary:
                return self._summary
            if self._failure:
                raise self._failure
            if self._is_stopping() and not frontier.stopping:
                frontier.stopping = True
                frontier.gate.close()
                self._start(self._drop_downloads())
            if frontier.stopping and self._drained.is_set() and not self.publishing:
                raise SitemapError(
                    "Interrupted, so nothing was published. The same command resumes the crawl."
                )
            fed = await self._feed()
            grant = await frontier.exchange()
            if grant is None:
                continue
            if grant.ended and not self.publishing:
                return self._summary or await self.ask(lambda store: result_of(store, frontier.run.id))
            if fed and not grant.sealed:
                await self.ask(methodcaller("unfeed", fed))
            if grant.lead and not self.publishing and not self._summary:
                self.publishing = True
                self._start(self._publish())
            self._hand_out()
            await frontier.rest(grant)

    async def _set_up(self) -> None:
        options, frontier = self.options, self.frontier
        admissions = feeding.source_jobs(options)
        if options.url:
            start = await find_start(self)
            task = Task(start.key, start.url, via=Via.START, original=start.original)
            admissions.append(Admission(task.key, task))
        else:
            await self.enter(feeding.given_site(options))
        self.traps = TrapWatch(options, self.scope)
        if options.url:
            await self.traps.prepare(self.fetch)
        frontier.on_grant = lambda store, grant: self.traps.sync(store, frontier.run.id, grant.claims)
        await self.ask(lambda store: store.put_blobs(context_blobs(self.scope, self.robots)))
        if frontier.counts.done and frontier.gate.workers == 1:
            logger.info("Resuming an interrupted crawl: %s URLs are done.", f"{frontier.counts.done:,}")
        frontier.open(Commit(admissions=admissions))
        self.crawling = True
        while True:
            await asyncio.sleep(MAX_AGE)
            with suppress(SitemapError):  # RFC 9309, 2.4: an unreachable file leaves the old rules in force
                await self.enter(self.site)

    async def _feed(self) -> list[str]:
        """Admit what was pushed to Redis's start_urls list. It is taken off the list once the store has it."""
        if not self.crawling or not self._connection.store.shared or monotonic() - self._fed_at < 0.25:
            return []
        self._fed_at = monotonic()
        urls = await self.ask(lambda store: store.fed())
        if urls:
            self.frontier.add(feeding.seed_commit(urls, self.scope, self.frontier.run.id))
        return urls

    async def _publish(self) -> None:
        frontier, life = self.frontier, self.frontier.life

        def still_leading() -> bool:
            return frontier.life == life and monotonic() < frontier.gate.valid_until

        try:
            self._summary = await asyncio.to_thread(
                close_run,
                self._connection.store,
                frontier.run,
                frontier.worker_id,
                self.scope,
                self.robots,
                self.settings,
                still_leading,
            )
        except (Evicted, Unavailable, SitemapError) as error:
            if isinstance(error, SitemapError) and still_leading():
                raise
            logger.warning("Publishing was interrupted. A worker will take it up again.")
        finally:
            self.publishing = False
            frontier.exchange_soon()

    async def _drop_downloads(self) -> None:
        """A page that hangs must not hold up Ctrl-C. Its claim goes back to the store."""
        await asyncio.sleep(_GRACE_SECONDS)
        await self._crawler.engine.stop_async(mode="fast")

    async def _leave(self) -> None:
        self.crawling = False
        self.frontier.stopping = True
        self.frontier.gate.close()
        for job in self._jobs:
            job.cancel()
        with suppress(StoreError):
            await self.frontier.leave()

    def _is_stopping(self) -> bool:
        return not self._crawler.engine.running

    def _start(self, job: Coroutine[Any, Any, None]) -> None:
        def ended(task: asyncio.Task[None]) -> None:
            self._jobs.discard(task)
            error = None if task.cancelled() else task.exception()
            if (
                error
                and not isinstance(error, Interrupted)
                and not (self.frontier.stopping or self._is_stopping())
            ):
                self.fail(error)

        task = asyncio.create_task(job)
        self._jobs.add(task)
        task.add_done_callback(ended)
