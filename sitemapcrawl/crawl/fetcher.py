"""Requests that serve no claim: robots.txt, the start page, listings, and the browser's."""

import asyncio
from collections.abc import Mapping

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK

from sitemapcrawl.crawl.meta import ELSEWHERE
from sitemapcrawl.errors import LeftOut
from sitemapcrawl.policy.outcome import is_passing
from sitemapcrawl.records.reasons import Reason


class Fetcher:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler

    async def once(
        self,
        url: str,
        meta: Mapping[str, object],
        method: str = "GET",
        headers: Mapping[str, str] | None = None,
        body: bytes = b"",
    ) -> Response:
        meta = {"verbatim_url": True, ELSEWHERE: True, **meta}
        request = Request(url, NO_CALLBACK, method, headers, body, meta=meta)
        return await self._crawler.engine.download_async(request)

    async def patiently(self, url: str, meta: Mapping[str, object]) -> Response:
        """Tries again after a passing error. The last try's reply is returned, whatever it is."""
        settings = self._crawler.settings
        for attempt in range(settings.getint("RETRY_TIMES")):
            try:
                response = await self.once(url, meta)
                if not is_passing(response.status):
                    return response
            except LeftOut as error:
                if error.reason is not Reason.NETWORK_ERROR:
                    raise
            await asyncio.sleep(settings.getfloat("SITEMAP_RETRY_WAIT") * 2**attempt)
        return await self.once(url, meta)
