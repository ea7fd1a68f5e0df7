"""It is a Scrapy project: feeds, subclasses, rules, pipelines and middlewares work."""

import json

from scrapy.http import HtmlResponse

from sitemapcrawl.linkextractors import SiteLinkExtractor
from sitemapcrawl.options.load import load_options
from tests.support import runs
from tests.support.server import html, redirect

PROJECT = """
from scrapy import Request
from scrapy.exceptions import DropItem
from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import Rule

from sitemapcrawl.settings import *
from sitemapcrawl.spiders.site import SiteSpider as Base


class Shop(Base):
    name = "shop"
    currency = "USD"
    rules = [Rule(LinkExtractor(tags="div", attrs="data-href"), callback="product", follow=True)]

    def product(self, response):
        yield {"price": response.css("p::text").get(), "currency": self.currency}
        yield Request(response.urljoin("/stock"), self.stock)
        yield Request(self.elsewhere, self.stock)
        raise ValueError("a bug in a callback")

    def stock(self, response):
        yield {"stock": response.status}
        yield Request(response.url, self.stock)


class Picky:
    def process_item(self, item):
        if getattr(item, "url", "").endswith("/dropped"):
            raise DropItem("not wanted")
        if getattr(item, "url", "").endswith("/raises"):
            raise ValueError("a bug")
        return item


class Swallow:
    async def process_spider_output(self, response, result):
        async for output in result:
            if not response.url.endswith("/swallowed"):
                yield output


Shop.elsewhere = ""
SPIDER_MODULES = [__name__]
ITEM_PIPELINES = {Picky: 500}
SPIDER_MIDDLEWARES = {Swallow: 500}
"""


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_a_feed_gets_one_item_for_each_url(serve, tmp_path):
    site = serve({"/": html("/moved", "/gone", head="<title>Home</title>"), "/moved": redirect("/")})
    result = runs.run([*runs.crawl_command(site.url), "-o", "pages.jsonl"], tmp_path)
    assert result.paths == ["/"]
    items = sorted(lines(tmp_path / "pages.jsonl"), key=lambda item: item["url"])
    assert [(item["status"], item["listed"], item["reason"], item["title"]) for item in items] == [
        (200, True, None, "Home"),
        (404, False, "not_found", ""),
        (301, False, "redirect", ""),
    ]


def test_the_rule_of_the_options_gives_scrapy_links():
    extractor = SiteLinkExtractor(load_options({"url": "http://shop.test/", "deny": "cart"}))
    page = html("b?utm_source=x", "b#top", "/cart", "http://other.test/", "../c")
    response = HtmlResponse("http://shop.test/a/", body=page.encode())
    assert [link.url for link in extractor.extract_links(response)] == [
        "http://shop.test/a/b",
        "http://shop.test/c",
    ]


def test_a_subclass_with_a_rule_a_pipeline_and_a_middleware(serve, tmp_path):
    other = serve()
    site = serve(
        {
            "/": html("/dropped", "/raises", "/swallowed", text='<div data-href="/mug"></div>'),
            "/mug": html(text="9.99"),
            "/stock": html(),
            "/dropped": html("/behind"),
            "/behind": html(text="behind"),
            "/raises": html(text="raises"),
            "/swallowed": html(text="swallowed"),
        }
    )
    (tmp_path / "shop.py").write_text(PROJECT)
    command = runs.crawl_command(site.url, currency="EUR", elsewhere=other.url)
    command[2] = "shop"
    env = {"SCRAPY_SETTINGS_MODULE": "shop", "PYTHONPATH": str(tmp_path)}
    result = runs.run([*command, "-o", "items.jsonl"], tmp_path, env)
    assert result.paths == ["/", "/behind", "/mug"]
    assert result.reasons == {"/dropped": "dropped", "/raises": "crash", "/swallowed": "crash"}
    own = [item for item in lines(tmp_path / "items.jsonl") if "url" not in item]
    assert own == [{"price": "9.99", "currency": "EUR"}, {"stock": 200}]
    assert other.hits == []
