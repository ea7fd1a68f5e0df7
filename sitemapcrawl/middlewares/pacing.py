"""The pacing middleware: each request waits at the gate, and its reply sets the pace."""

import time
from time import monotonic

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from sitemapcrawl.component import SiteComponent
from sitemapcrawl.crawl.meta import CLAIM, IN_FLIGHT
from sitemapcrawl.errors import LeftOut, SitemapError
from sitemapcrawl.policy.outcome import is_passing
from sitemapcrawl.policy.pacing import LONGEST_PAUSE, REFUSALS, retry_after
from sitemapcrawl.records.reasons import Reason

_FAILURES_OF_AN_OUTAGE = 5


class PacingMiddleware(SiteComponent):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._patience = crawler.settings.getfloat("SITEMAP_SITE_PATIENCE")
        self._failing_since = 0.0
        self._failures = 0

    async def process_request(self, request: Request) -> None:
        worker = self.spider.worker
        if request.url.startswith(worker.site.origin + "/"):
            await worker.frontier.gate.enter()
            request.meta[IN_FLIGHT] = monotonic()

    def process_response(self, request: Request, response: Response) -> Response:
        started = request.meta.pop(IN_FLIGHT, None)
        if started is None:
            return response
        gate, now = self.spider.worker.frontier.gate, monotonic()
        if not is_passing(response.status):
            self._failures = 0
            gate.pace.answered(started, request.meta.get("download_latency", now - started), now)
        else:
            wait = self._hold_off(response)
            if response.status in REFUSALS:
                gate.pace.refused(started, now, space_out=not wait and _is_first_try(request))
            self._failed(request, f"HTTP {response.status}")
        gate.leave()
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        started = request.meta.pop(IN_FLIGHT, None)
        if started is None:
            return
        gate = self.spider.worker.frontier.gate
        if isinstance(exception, LeftOut) and exception.reason is Reason.NETWORK_ERROR:
            if _is_first_try(request):
                gate.pace.refused(started, monotonic())
            self._failed(request, exception.detail)
        gate.leave()

    def _hold_off(self, response: Response) -> float:
        asked, date = (response.headers.get(name) or b"" for name in ("Retry-After", "Date"))
        wait = retry_after(asked.decode("latin-1"), date.decode("latin-1"), time.time())
        if wait > LONGEST_PAUSE:
            self._stop(f"The site asks us to wait {wait:.0f} s (Retry-After at {response.url}).")
        elif wait:
            self.spider.worker.frontier.gate.pause(wait)
        return wait

    def _failed(self, request: Request, cause: str) -> None:
        if not _is_first_try(request):
            return
        if not self._failures:
            self._failing_since = monotonic()
        self._failures += 1
        lasted = monotonic() - self._failing_since
        if self._failures >= _FAILURES_OF_AN_OUTAGE and lasted > self._patience:
            self._stop(f"Every request has failed for {lasted:.0f} s; the last with: {cause}.")

    def _stop(self, cause: str) -> None:
        self.spider.worker.fail(
            SitemapError(f"{cause} Nothing was published. The same command resumes the crawl later.")
        )


def _is_first_try(request: Request) -> bool:
    """A page that fails again says more about itself than about the site."""
    claim = request.meta.get(CLAIM)
    return claim is None or not claim.task.attempts
