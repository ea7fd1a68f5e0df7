"""The base of the Scrapy components that serve SiteSpider."""

from typing import TYPE_CHECKING, Self, cast

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

if TYPE_CHECKING:
    from sitemapcrawl.spiders.site import SiteSpider


class SiteComponent:
    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.spider = cast("SiteSpider", crawler.spider)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not hasattr(crawler.spider, "worker"):
            raise NotConfigured("it serves SiteSpider only")
        return cls(crawler)
