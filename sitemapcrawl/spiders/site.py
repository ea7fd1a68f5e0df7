"""`scrapy crawl site`: the spider makes a request of each claim, and one item of each reply."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any, Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DontCloseSpider, IgnoreRequest
from scrapy.http import Response
from scrapy.spiders import CrawlSpider, Rule
from twisted.python.failure import Failure

from sitemapcrawl.crawl.gate import Interrupted
from sitemapcrawl.crawl.job import Job
from sitemapcrawl.crawl.meta import CLAIM, PAGE_ONLY
from sitemapcrawl.crawl.worker import SiteWorker
from sitemapcrawl.errors import LeftOut, SitemapError
from sitemapcrawl.extract.page import Reading
from sitemapcrawl.items import PageItem, Visit
from sitemapcrawl.linkextractors import SiteLinkExtractor, reply_of
from sitemapcrawl.policy.lastmod import lastmod_text
from sitemapcrawl.policy.outcome import Outcome, Referee, Retry
from sitemapcrawl.records.page import Task, Via
from sitemapcrawl.records.reasons import Reason
from sitemapcrawl.records.reply import Reply
from sitemapcrawl.records.site import Site
from sitemapcrawl.records.summary import Summary
from sitemapcrawl.store.base import Claim, Commit
from sitemapcrawl.urls.scope import Scope

if TYPE_CHECKING:
    from sitemapcrawl.crawl.render import Renderer

_READ_APART_FROM = 50_000  # bytes


class SiteSpider(CrawlSpider):
    """A subclass's own `rules` come before the one that the options make. See docs/extending.md."""

    name = "site"
    job: Job
    worker: SiteWorker
    scope: Scope
    referee: Referee
    site: Site | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        # Scrapyd passes _job, and a subclass declares its own arguments as class attributes.
        own = {
            name: value
            for name, value in kwargs.items()
            if name.startswith("_") or (hasattr(cls, name) and not hasattr(SiteSpider, name))
        }
        spider = super().from_crawler(crawler, *args, **own)
        spider.job = Job(
            crawler, cls, {name: value for name, value in kwargs.items() if name not in own}, own
        )
        spider._set_up()
        return spider

    def _set_up(self) -> None:
        self.options = self.job.options
        self.worker = SiteWorker(self.crawler, self.options, self._enter, self._hand_out)
        self._has_own_rules = bool(self.rules)
        self._extractor = SiteLinkExtractor(self.options)
        self.rules = (*self.rules, Rule(self._extractor, follow=True))
        self._renderer: Renderer | None = None
        self._reading_thread = ThreadPoolExecutor(1, "reading")
        self.crawler.signals.connect(self._idle, signals.spider_idle)

    @property
    def summary(self) -> Summary | None:
        return self.job.summary

    @property
    def failure(self) -> SitemapError | None:
        return self.job.failure

    async def fetch(self, url: str, **request: Any) -> Reply:
        return await self.worker.fetch(url, **request)

    async def start(self) -> AsyncIterator[Any]:
        """Requests come from the store, through the scheduler."""
        self.job.start(self.worker)
        nothing: Iterable[Request] = ()
        for request in nothing:
            yield request

    async def closed(self, reason: str) -> None:
        if self._renderer:
            await self._renderer.close()
        await self.job.close()

    def next_request(self) -> Request | None:
        while self.worker.crawling and (claim := self.worker.frontier.take()):
            if claim.task.via is not Via.SOURCE:
                return self._request(claim)
            self.worker.read_source(claim)
        return None

    async def parse_page(self, response: Response) -> AsyncIterator[Any]:
        claim: Claim = response.meta[CLAIM]
        by_rule: list[tuple[str, int]] = []
        try:
            reply = reply_of(response)
            reading = await self._read(reply, claim)
            if reading and reply.status == 200 and self.referee.needs_browser(reading.content):
                reply, reading = await self._render(reply)
            result = self.referee.replied(claim.task, claim.previous, reply, reading, time.time())
        except Exception as error:
            result = self._without_reply(claim, error)
        if self._has_own_rules and response.status == 200 and isinstance(result, Outcome):
            try:
                async for output in self._by_own_rules(response, claim.task):
                    if isinstance(output, Request) and "rule" in output.meta:
                        by_rule.append((output.url, output.meta["rule"]))
                    else:
                        yield output
            except Exception:
                yield self._item(claim, result, by_rule)  # a callback's fault costs the sitemap nothing
                raise
        yield self._item(claim, result, by_rule)

    def request_failed(self, failure: Failure) -> PageItem | None:
        claim: Claim = failure.request.meta[CLAIM]  # type: ignore[attr-defined]
        if not self.worker.crawling or isinstance(failure.value, Interrupted | asyncio.CancelledError):
            return None
        assert failure.value is not None
        return self._item(claim, self._without_reply(claim, failure.value), [])

    def _enter(self, scope: Scope) -> None:
        settings = self.settings
        self.scope, self.site = scope, scope.site
        self.referee = Referee(
            scope,
            self._extractor.reader.signature,
            settings.getint("RETRY_TIMES") if settings.getbool("RETRY_ENABLED") else 0,
            settings.getfloat("SITEMAP_RETRY_WAIT"),
            settings.getint("REDIRECT_MAX_TIMES"),
        )

    def _hand_out(self) -> None:
        """An idle engine would look for requests only after five seconds. Giving it one wakes it."""
        if self.crawler.engine.running and (request := self.next_request()):
            self.crawler.engine.crawl(request)

    def _request(self, claim: Claim) -> Request:
        task = claim.task = self.referee.spelling(claim.task, claim.previous)
        meta = {"verbatim_url": True, CLAIM: claim, PAGE_ONLY: task.rule is None}
        # A subclass's callbacks need the body.
        headers = {} if self._has_own_rules else self.referee.validators(task, claim.previous)
        url = task.fetch_url or task.url
        return Request(url, self.parse_page, headers=headers, meta=meta, errback=self.request_failed)

    async def _read(self, reply: Reply, claim: Claim) -> Reading | None:
        if reply.status == 304 and (stored := self.referee.stored_content(claim.previous)):
            return Reading(self._extractor.reader.revalidated(stored, reply), "")
        if reply.status != 200:
            return None
        if len(reply.body) > _READ_APART_FROM and self.worker.frontier.gate.workers == 1:
            # The scan releases the GIL, so a lone worker gets some use of a second core.
            return await asyncio.wrap_future(self._reading_thread.submit(self._extractor.read, reply))
        return self._extractor.read(reply)

    async def _render(self, plain: Reply) -> tuple[Reply, Reading | None]:
        if self._renderer is None:
            from sitemapcrawl.crawl.render import Renderer

            self._renderer = Renderer(self.crawler, self.options, self.worker.site)
        reply = await self._renderer.render(plain)
        reading = self._extractor.reader.read(reply, "html")
        # Its HTML, and the date of that, may stay the same while the page changes.
        reading.content.shell, reading.content.header_date = True, None
        if reply.url != plain.url:
            reading.content.refresh = reply.url
        return reply, reading

    def _by_own_rules(self, response: Response, task: Task) -> AsyncIterator[Any]:
        if task.rule is None:
            return self.parse_with_rules(
                response, self.parse_start_url if task.via is Via.START else None, {}
            )
        rule = self.rules[task.rule]
        response.meta["rule_name"] = rule.name
        callback = getattr(self, rule.callback) if isinstance(rule.callback, str) else rule.callback
        return self.parse_with_rules(response, callback, rule.cb_kwargs, rule.follow)

    def _without_reply(self, claim: Claim, error: BaseException) -> Outcome | Retry:
        if isinstance(error, LeftOut):
            reason, detail = error.reason, error.detail
        elif isinstance(error, IgnoreRequest):
            reason, detail = Reason.DROPPED, str(error)
        elif isinstance(error, SitemapError | Interrupted):
            if isinstance(error, SitemapError):
                self.worker.fail(error)
            return Retry(claim.task)
        else:
            self.logger.error("Could not process %s", claim.task.url, exc_info=error)
            reason, detail = Reason.CRASH, type(error).__name__
        return self.referee.failed(claim.task, claim.previous, reason, detail, time.time())

    def _item(self, claim: Claim, result: Outcome | Retry, by_rule: list[tuple[str, int]]) -> PageItem | None:
        if isinstance(result, Retry):
            self.worker.frontier.commit(claim, Commit(retry=result.task, retry_in=result.wait))
            return None
        page = result.page
        listed = page.reason is None and page.target_key is None
        return PageItem(
            page.url,
            page.status,
            listed,
            None if listed else (page.reason or Reason.CANONICAL).value,
            page.depth,
            page.referrer,
            lastmod_text(page.history, self.options.lastmod, time.time()) if listed else None,
            result.content.title if result.content else "",
            Visit(claim, claim.task, result, by_rule),
        )

    def _idle(self) -> None:
        raise DontCloseSpider  # the store says when the run is over
