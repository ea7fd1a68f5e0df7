"""Deduplication, over all workers, of the requests that a subclass's own callbacks yield.

Links do not come this way. They enter the same seen set inside their page's commit, because a worker
that died between "seen" and "queued" would lose them.
"""

from secrets import randbits

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.dupefilters import BaseDupeFilter
from scrapy.utils.request import RequestFingerprinterProtocol
from scrapy_redis.dupefilter import RFPDupeFilter

from sitemapcrawl.store.base import Store
from sitemapcrawl.store.redis import RedisStore, key_of


class RedisSeenFilter(RFPDupeFilter):  # type: ignore[misc]
    def __init__(self, store: RedisStore, fingerprinter: RequestFingerprinterProtocol) -> None:
        super().__init__(store.link.client, key_of(store.site, "seen"))
        self._link = store.link
        self._fingerprinter = fingerprinter

    def request_fingerprint(self, request: Request) -> bytes:
        """Scrapy's own. It is longer than a link's token, so it never hides a page from the crawl."""
        return self._fingerprinter.fingerprint(request)

    def request_seen(self, request: Request) -> bool:
        with self._link.explained():
            return bool(super().request_seen(request))

    def close(self, reason: str = "") -> None:
        """Keep the set, which the base class would wipe under the other workers."""


class MarkingFilter(BaseDupeFilter):
    def __init__(self, store: Store, run: int, fingerprinter: RequestFingerprinterProtocol) -> None:
        self._store = store
        self._run = run
        self._fingerprinter = fingerprinter

    def request_seen(self, request: Request) -> bool:
        token = int.from_bytes(self._fingerprinter.fingerprint(request)[:8], signed=True)
        own = randbits(63)
        return self._store.mark(self._run, [(token, own)]) != [own]


def request_filter(store: Store, run: int, crawler: Crawler) -> BaseDupeFilter:
    """Its `request_seen` may raise as the store's calls do. On Redis it is safe beside the store's thread."""
    fingerprinter = crawler.request_fingerprinter
    assert fingerprinter is not None
    if isinstance(store, RedisStore):
        return RedisSeenFilter(store, fingerprinter)
    return MarkingFilter(store, run, fingerprinter)
