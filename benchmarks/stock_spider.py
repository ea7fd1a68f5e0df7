"""A CrawlSpider with a LinkExtractor, as Scrapy's manual writes one."""

from typing import ClassVar
from urllib.parse import urlsplit

from scrapy import spiders
from scrapy.linkextractors import LinkExtractor


class StockSpider(spiders.CrawlSpider):
    name = "stock"
    custom_settings: ClassVar = {
        "LOG_LEVEL": "ERROR",
        "COOKIES_ENABLED": False,  # that middleware would download the public suffix list
    }

    def __init__(self, url=None):
        self.start_urls = [url] if url else []
        links = LinkExtractor(allow_domains=[urlsplit(url or "").netloc])
        self.rules = [spiders.Rule(links, "parse_page", follow=True)]
        super().__init__()

    def parse_page(self, response):
        yield {"url": response.url}

    def parse_start_url(self, response):
        return self.parse_page(response)
