"""The scheduler: Scrapy's requests come from the store's claims."""

from collections import deque
from typing import Any, Self

from scrapy import Request
from scrapy.core.scheduler import BaseScheduler
from scrapy.crawler import Crawler
from scrapy.utils.defer import deferred_from_coro
from twisted.internet.defer import Deferred

from sitemapcrawl.crawl.meta import CLAIM


class StoreScheduler(BaseScheduler):
    """Requests that a subclass yields for itself are kept in memory, and go first."""

    def __init__(self, spider: Any) -> None:
        self._spider = spider
        self._worker = getattr(spider, "worker", None)
        self._own: deque[Request] = deque()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler.spider)

    def enqueue_request(self, request: Request) -> bool:
        is_foreign = self._worker and CLAIM not in request.meta and not request.dont_filter
        if is_foreign and self._spider.worker.has_seen(request):
            return False
        self._own.append(request)
        return True

    def next_request(self) -> Request | None:
        if self._own:
            return self._own.popleft()
        return self._spider.next_request() if self._worker else None

    def has_pending_requests(self) -> bool:
        return bool(self._own)

    def close(self, reason: str) -> Deferred[None] | None:
        """Scrapy calls this once the last item has passed the pipelines."""
        return deferred_from_coro(self._worker.stop()) if self._worker else None
