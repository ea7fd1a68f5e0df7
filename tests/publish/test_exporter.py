"""The feed format `sitemap`, in a Scrapy project that is not ours."""

import gzip
import io
import json
from datetime import UTC, date, datetime, timedelta, timezone

import pytest
from lxml import etree

from sitemapcrawl.errors import SitemapError
from sitemapcrawl.exporters import SitemapItemExporter
from tests.publish.rig import ROOT, pages, paths_in
from tests.support import runs
from tests.support.needs import assert_schema_valid
from tests.support.server import html

SETTINGS = """
SPIDER_MODULES = ["shop.spider"]
TELNETCONSOLE_ENABLED = REMOTE_CONTROL_ENABLED = COOKIES_ENABLED = False
FEED_EXPORTERS = {"sitemap": "sitemapcrawl.exporters.SitemapItemExporter"}
FEEDS = {
    "public/sitemap.xml": {
        "format": "sitemap",
        "mode": "append",
        "item_export_kwargs": {"max_urls_per_file": 8, "location_base": "/maps"},
    },
}
"""
SPIDER = """
import datetime
import scrapy

class Shop(scrapy.Spider):
    name = "shop"

    async def start(self):
        yield scrapy.Request(self.url)

    def parse(self, response):
        for href in response.css("a::attr(href)").getall():
            yield {"url": response.urljoin(href), "lastmod": datetime.date(2020, 1, 2), "price": 3}
"""


@pytest.fixture
def shop(tmp_path):
    (tmp_path / "shop").mkdir()
    for name, text in {"__init__": "", "settings": SETTINGS, "spider": SPIDER}.items():
        (tmp_path / f"shop/{name}.py").write_text(text)

    def crawl(url, *arguments):
        command = [runs.BIN / "scrapy", "crawl", "shop", "-a", f"url={url}", *arguments]
        return runs.run(command, tmp_path, {"SCRAPY_SETTINGS_MODULE": "shop.settings", "PYTHONPATH": "."})

    return crawl


def export(items, file=None, **options):
    file = file or io.BytesIO()
    exporter = SitemapItemExporter(file, **options)
    exporter.start_exporting()
    for item in items:
        exporter.export_item(item)
    exporter.finish_exporting()
    return file


def fields(file):
    return [[field.text for field in url] for url in etree.fromstring(file.getvalue())]


def test_a_project_publishes_chunks_under_an_index_night_after_night(shop, serve, rig, tmp_path):
    rig.out = tmp_path / "public"
    site = serve({"/": html(*pages(20))})
    assert shop(site.url).code == 0
    assert [len(paths) for paths in rig.layout().values()] == [8, 8, 4]
    assert paths_in(rig.files()["sitemap.xml"]) == [f"/maps/sitemap{number}.xml" for number in (1, 2, 3)]

    site.pages["/"] = html(*pages(16))
    assert shop(site.url).code == 0
    assert rig.listed() == sorted(pages(16)) and len(before := rig.files()) == 3

    site.pages["/"] = html("/p0")
    refused = shop(site.url)
    assert refused.code == 1 and "lose 15 of its 16" in refused.said and "Traceback" not in refused.said
    assert rig.files() == before
    assert_schema_valid(rig.out)


def test_the_command_line_names_a_file_or_standard_output(shop, serve, rig):
    site = serve({"/": html("/a", "/b")})
    result = shop(site.url, "-O", "out/sitemap.xml:sitemap", "-O", "-:sitemap")
    assert result.code == 0, result.said
    assert rig.listed() == paths_in(result.stdout.encode()) == ["/a", "/b"]


def test_a_postprocessed_feed_gets_one_urlset(shop, serve, tmp_path):
    feed = {
        "format": "sitemap",
        "mode": "overwrite",
        "postprocessing": ["scrapy.extensions.postprocessing.GzipPlugin"],
    }
    result = shop(serve({"/": html("/a")}).url, "-s", "FEEDS=" + json.dumps({"one.xml.gz": feed}))
    assert result.code == 0, result.said
    assert paths_in(gzip.decompress((tmp_path / "one.xml.gz").read_bytes())) == ["/a"]


@pytest.mark.parametrize(
    ("given", "written"),
    [
        (date(2020, 1, 2), "2020-01-02"),
        (" 2020-01-02 ", "2020-01-02"),
        (datetime(2020, 1, 2, 3, 4, 5, 678), "2020-01-02T03:04:05Z"),
        (datetime(2020, 1, 2, 3, tzinfo=timezone(timedelta(hours=2))), "2020-01-02T01:00:00Z"),
        ("2020-01-02T03:04:05+02:00", "2020-01-02T03:04:05+02:00"),
        ("2020-01-02 03:04", "2020-01-02T03:04:00Z"),
    ],
)
def test_lastmod_takes_dates_times_and_text(given, written):
    assert fields(export([{"loc": ROOT, "lastmod": given}])) == [[ROOT, written]]


def test_bad_items_and_fields_are_left_out_with_a_warning(caplog):
    file = export(
        [
            {"url": ROOT + "thé [1]#top", "changefreq": "Daily", "priority": 0},
            {"url": ROOT + "fetched", "loc": ROOT + "a", "priority": "1"},
            {"url": ROOT + "a", "priority": 1},
            {"url": ROOT + "unlisted", "listed": False},
            {"url": ROOT + "b", "lastmod": "soon", "changefreq": "often", "priority": 2},
            {"url": ROOT + "c", "lastmod": datetime.now(UTC) + timedelta(days=9)},
            {"url": "/relative"},
            {"url": "mailto:a@example.com"},
            {"url": "https://other.test/"},
            {"url": ROOT + "x" * 2048},
            {"title": "no URL"},
        ]
    )
    assert fields(file) == [
        [ROOT + "a", "1.0"],
        [ROOT + "b"],
        [ROOT + "c"],
        [ROOT + "th%C3%A9%20%5B1%5D", "daily", "0.0"],
    ]
    assert len(caplog.records) == 9


@pytest.mark.parametrize(
    ("items", "options", "words"),
    [
        ([], {}, "No item"),
        ([{"url": ROOT}], {"max_urls_per_file": 50_001}, "max_urls_per_file"),
        ([{"url": ROOT}, {"url": ROOT + "a"}], {"max_urls_per_file": 1}, "do not fit"),
    ],
)
def test_outside_a_crawl_a_failure_is_raised(items, options, words):
    with pytest.raises(SitemapError, match=words):
        export(items, **options)
