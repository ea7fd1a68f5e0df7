"""Scrapy's downloader with the gate in place of its slots, whose limits would hold for one process only."""

import asyncio
import time
from time import monotonic
from typing import TYPE_CHECKING, cast

from scrapy import Request, Spider
from scrapy.core.downloader import Downloader
from scrapy.crawler import Crawler
from scrapy.http import Response
from twisted.internet.defer import Deferred

from sitemapcrawl.crawl.meta import CLAIM
from sitemapcrawl.errors import LeftOut, SitemapError
from sitemapcrawl.policy.outcome import is_passing
from sitemapcrawl.policy.pacing import LONGEST_PAUSE, REFUSALS, retry_after
from sitemapcrawl.records.reasons import Reason

if TYPE_CHECKING:
    from sitemapcrawl.spiders.site import SiteSpider

_FAILURES_OF_AN_OUTAGE = 5


class PacedDownloader(Downloader):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._worker = cast("SiteSpider", crawler.spider).worker
        self._loop = asyncio.get_running_loop()
        self._tasks: dict[Request, asyncio.Task[None]] = {}
        self._patience = crawler.settings.getfloat("SITEMAP_SITE_PATIENCE")
        self._failing_since = 0.0
        self._failures = 0

    def fetch(self, request: Request, spider: Spider | None = None) -> Deferred[Response | Request]:
        done: Deferred[Response | Request] = Deferred()
        self.active.add(request)
        self._tasks[request] = self._loop.create_task(self._through_middlewares(request, done))
        return done

    def needs_backout(self) -> bool:
        """The frontier hands out only as many requests as the gate can use."""
        return False

    async def stop(self) -> int:
        """The second Ctrl-C."""
        return sum(task.cancel() for task in self._tasks.values())

    async def _through_middlewares(self, request: Request, done: Deferred[Response | Request]) -> None:
        try:
            try:
                result = await self.middleware.download_async(self._paced, request)
            finally:
                self.active.discard(request)
                del self._tasks[request]
        except (Exception, asyncio.CancelledError) as error:
            done.errback(error)
        else:
            done.callback(result)

    async def _paced(self, request: Request) -> Response:
        if not request.url.startswith(self._worker.site.origin + "/"):
            return await self.handlers.download_request_async(request)
        gate = self._worker.frontier.gate
        await gate.enter()
        started = monotonic()
        try:
            response = await self.handlers.download_request_async(request)
        except LeftOut as error:
            if error.reason is Reason.NETWORK_ERROR and _is_first_try(request):
                gate.pace.refused(started, monotonic())
                self._failed(error.detail)
            raise
        else:
            if is_passing(response.status):
                self._back_off(request, response, started)
            else:
                self._failures, now = 0, monotonic()
                gate.pace.answered(started, request.meta.get("download_latency", now - started), now)
            return response
        finally:
            gate.leave()

    def _back_off(self, request: Request, response: Response, started: float) -> None:
        gate = self._worker.frontier.gate
        asked, date = (response.headers.get(name) or b"" for name in ("Retry-After", "Date"))
        wait = retry_after(asked.decode("latin-1"), date.decode("latin-1"), time.time())
        if wait > LONGEST_PAUSE:
            self._give_up(f"The site asks us to wait {wait:.0f} s (Retry-After at {response.url}).")
        elif wait:
            gate.pause(wait)
        if response.status in REFUSALS:
            gate.pace.refused(started, monotonic(), space_out=not wait and _is_first_try(request))
        if _is_first_try(request):
            self._failed(f"HTTP {response.status}")

    def _failed(self, cause: str) -> None:
        if not self._failures:
            self._failing_since = monotonic()
        self._failures += 1
        lasted = monotonic() - self._failing_since
        if self._failures >= _FAILURES_OF_AN_OUTAGE and lasted > self._patience:
            self._give_up(f"Every request has failed for {lasted:.0f} s; the last with: {cause}.")

    def _give_up(self, cause: str) -> None:
        self._worker.fail(
            SitemapError(f"{cause} Nothing was published. The same command resumes the crawl later.")
        )


def _is_first_try(request: Request) -> bool:
    """A page that fails again says more about itself than about the site."""
    claim = request.meta.get(CLAIM)
    return claim is None or not claim.task.attempts
