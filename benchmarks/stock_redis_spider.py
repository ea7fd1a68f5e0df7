"""A CrawlSpider on scrapy-redis's scheduler and dupefilter, as its README sets them up."""

from typing import ClassVar
from urllib.parse import urlsplit

from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import CrawlSpider, Rule


class StockRedisSpider(CrawlSpider):
    name = "stock"
    custom_settings: ClassVar = {
        "SCHEDULER": "scrapy_redis.scheduler.Scheduler",
        "DUPEFILTER_CLASS": "scrapy_redis.dupefilter.RFPDupeFilter",
        "LOG_LEVEL": "ERROR",
        "TELNETCONSOLE_ENABLED": False,
        "REMOTE_CONTROL_ENABLED": False,
        "COOKIES_ENABLED": False,  # that middleware would download the public suffix list
    }

    def __init__(self, url):
        self.start_urls = [url]
        self.rules = [Rule(LinkExtractor(allow_domains=[urlsplit(url).netloc]), "parse_page", follow=True)]
        super().__init__()

    def parse_page(self, response):
        yield {"url": response.url}

    def parse_start_url(self, response):
        return self.parse_page(response)
