"""Each way that a run cannot start or go on gets one clear message and a non-zero exit."""

import json

import pytest

from tests.support.needs import free_port
from tests.support.server import Answer, html, redirect


def assert_refused(result, *words):
    assert result.code != 0
    assert "Traceback" not in result.said
    assert all(word in result.stderr for word in words), result.said
    assert not (result.folder / "sitemaps").exists()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"max_page": 5}, ["'max_page'", "'max_pages'"]),
        ({"deny": "(unclosed"}, ["deny", "regular expression"]),
    ],
)
def test_a_bad_option_stops_the_run_before_any_request(serve, crawl, options, words):
    site = serve({"/": html()})
    result = crawl(site.url, **options)
    assert_refused(result, *words)
    assert len(result.said.splitlines()) == 1
    assert site.hits == []


def test_a_dead_host(crawl):
    result = crawl(f"http://127.0.0.1:{free_port()}/")
    assert_refused(result, "cannot connect")
    assert json.loads((result.folder / "sitemap-report/summary.json").read_text())["published"] is False


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (Answer(status=503), ["robots.txt", "503"]),
        (Answer(status=429), ["robots.txt", "429"]),
        (redirect("/robots.txt"), ["robots.txt", "redirects"]),
        (Answer("User-agent: *\nDisallow: /", type="text/plain"), ["line 2: Disallow: /", "ignore_robots"]),
    ],
)
def test_robots_txt_keeps_the_crawl_out(serve, crawl, answer, words):
    site = serve({"/robots.txt": answer, "/": html()})
    assert_refused(crawl(site.url), *words)
    assert set(site.requested) == {"/robots.txt"}


def test_the_body_of_a_missing_robots_txt_is_no_rule(serve, crawl):
    site = serve({"/robots.txt": Answer("User-agent: *\nDisallow: /", 404), "/": html(text="home")})
    assert crawl(site.url).paths == ["/"]


def test_a_start_url_that_leaves_the_site(serve, crawl):
    other = serve({"/": html()})
    assert_refused(crawl(serve({"/": redirect(other.url)}).url), "another site", other.origin)
    assert other.hits == []


def test_a_site_that_asks_for_a_day_of_rest(serve, crawl):
    site = serve({"/": html("/a"), "/a": Answer(status=429, headers={"Retry-After": "86400"})})
    assert_refused(crawl(site.url), "86400 s", "resumes")
    assert site.requested.count("/a") == 1


def test_an_outage_ends_the_run_and_the_next_one_resumes(serve, crawl):
    paths = [f"/p{n}" for n in range(300)]
    site = serve({"/": html(*paths)}, lambda hit: Answer(status=500) if hit.path in paths else None)
    assert_refused(crawl(site.url, settings={"SITEMAP_SITE_PATIENCE": 0}), "Every request has failed", "500")
    site.fallback = lambda hit: html(text=hit.path) if hit.path in paths else None
    assert len(crawl(site.url).paths) == 301


@pytest.mark.parametrize(("name", "value"), [("DOWNLOAD_TIMEOUT", "soon"), ("SITEMAP_CA_FILE", __file__)])
def test_a_bad_setting(serve, crawl, name, value):
    assert_refused(crawl(serve().url, settings={name: value}), name, value)
