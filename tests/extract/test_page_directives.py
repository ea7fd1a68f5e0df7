import json
from datetime import datetime

import pytest

from sitemapcrawl.extract.dates import parse_http_date, parse_w3c
from sitemapcrawl.extract.headers import link_headers
from sitemapcrawl.extract.page import PageReader
from sitemapcrawl.options.model import Options
from tests.extract.reading import DATE, URL, read, reply

OLD = "Wed, 01 Jan 2020 00:00:00 GMT"


def at(text):
    return datetime.fromisoformat(text + "Z").timestamp() if text else None


def said(content):
    return "noindex " * bool(content.noindex) + "nofollow" * bool(content.nofollow)


@pytest.mark.parametrize(
    ("markup", "rules"),
    [
        ('<meta name="ROBOTS" content="NoIndex">', "noindex "),
        ('<meta name=robots content="index"><meta name=robots content="nofollow">', "nofollow"),
        ('<p>text<meta name=" robots " content="noindex nofollow">', "noindex nofollow"),
        ("<meta name=robots content=NONE>", "noindex nofollow"),
        ("<meta name=sitemapcrawl content=none>", "noindex nofollow"),
        ('<meta name=Googlebot content="noindex,nofollow">', "noindex "),
        ("<meta name=bingbot content=noindex>", "noindex "),
        ("<meta name=googlebot-news content=noindex><meta name=description content=noindex>", ""),
        ('<meta name=robots content="max-image-preview: none, noimageindex"><meta name=robots>', ""),
        ("<!-- <meta name=robots content=noindex> -->", ""),
    ],
)
def test_robots_meta(markup, rules):
    assert said(read(markup)) == rules


@pytest.mark.parametrize(
    ("values", "rules"),
    [
        (["NoIndex"], "noindex "),
        (["noarchive", "nofollow"], "nofollow"),
        (["none"], "noindex nofollow"),
        (["sitemapcrawl: noindex, nofollow"], "noindex nofollow"),
        (["otherbot: noarchive, noindex"], ""),
        (["otherbot: noindex", "nofollow"], "nofollow"),
        (["otherbot: nofollow, Googlebot: noindex"], "noindex "),
        (["max-image-preview:none"], ""),
        (["max-snippet: 20, noindex"], "noindex "),
        (["unavailable_after: Friday, 25-Jun-2038 15:00:00 GMT, noindex"], "noindex "),
    ],
)
@pytest.mark.parametrize("kind", ["html", "pdf"])
def test_robots_header(values, rules, kind):
    assert said(read("x", [("X-Robots-Tag", value) for value in values], kind)) == rules


def test_ignore_robots_disregards_the_header_but_not_the_tag():
    content = read("<meta name=robots content=nofollow>", {"X-Robots-Tag": "noindex"}, ignore_robots=True)
    assert (content.noindex, content.nofollow) == ("", '<meta name="robots" content="nofollow">')


@pytest.mark.parametrize(
    ("markup", "link", "canonical"),
    [
        ('<link rel="Canonical" href=" cup#top ">', "", "https://example.com/shop/cup"),
        ("<base href=/en/><link rel=canonical href=cup>", "", "https://example.com/en/cup"),
        ("<base href=/en/>", '<cup>; rel="canonical"', "https://example.com/shop/cup"),
        ("<link rel=canonical href=/a>", "<https://example.com/a>; REL=canonical", "https://example.com/a"),
        ("", '</x,y>; rel=preload; title="a, <b>", </thé>; rel=canonical', "https://example.com/th%C3%A9"),
        ("<link rel=canonical href=/a>", "</b>; rel=canonical", ""),
        ("<link rel=canonical href=/a><link rel=canonical href=/b>", "", ""),
        ("<body><p>A comment: <link rel=canonical href=/a>", "", ""),
        ('<link rel=canonical href=""><link rel=canonical>', '</a>; rel=canonical; anchor="/b"', ""),
        ('<link rel=canonical href="http://[oops">', "", "http://[oops"),
        ('<link rel=canonical href="file:///a.html">', "", "file:///a.html"),
    ],
)
def test_canonical(markup, link, canonical):
    assert read(markup, {"Link": link}).canonical == canonical


def test_link_headers():
    headers = [("Link", '</de>; rel="alternate"; hreflang=de, </fr>;hreflang="fr";x'), ("Link", "junk")]
    assert link_headers(reply("", headers)) == [
        ("/de", {"rel": "alternate", "hreflang": "de"}),
        ("/fr", {"hreflang": "fr", "x": ""}),
    ]


@pytest.mark.parametrize(
    ("value", "target"),
    [
        ("0; url=cup", "https://example.com/shop/cup"),
        ("0;URL='/a#b'", "https://example.com/a"),
        ("0, /a", "https://example.com/a"),
        ("5; url=/a", ""),
        ("05; url=/a", ""),
        ("0", ""),
        (f"0; url={URL}", ""),
    ],
)
def test_refresh(value, target):
    assert read(f'<meta http-equiv="Refresh" content="{value}">').refresh == target
    assert read("<p>x", {"Refresh": value}).refresh == target


def test_a_refresh_for_browsers_without_javascript_is_no_redirect():
    assert read('<noscript><meta http-equiv=refresh content="0; url=/basic"></noscript>').refresh == ""


@pytest.mark.parametrize(
    ("headers", "date"),
    [
        ({"Last-Modified": OLD}, "2020-01-01T00:00"),
        ({"Last-Modified": OLD, "Date": ""}, "2020-01-01T00:00"),
        ({}, None),
        ({"Last-Modified": DATE}, None),
        ({"Last-Modified": "Tue, 01 Jun 2021 11:59:58 GMT"}, None),
        ({"Last-Modified": "Tue, 01 Jun 2021 11:00:00 GMT", "Age": "3600"}, None),
        ({"Last-Modified": "Fri, 01 Jan 2038 00:00:00 GMT"}, None),
        ({"Last-Modified": "Thu, 01 Jan 1970 00:00:01 GMT"}, None),
        ({"Last-Modified": "yesterday"}, None),
    ],
)
def test_last_modified_must_be_credible(headers, date):
    assert read("x", headers).header_date == at(date)


def ld(value):
    text = value if isinstance(value, str) else json.dumps(value)
    return f'<script type="application/ld+json">{text}</script>'


DATED = {"@type": "Article", "dateModified": "2020-03-04T06:00:00+01:00"}


@pytest.mark.parametrize(
    ("markup", "date"),
    [
        (ld(DATED), "2020-03-04T05:00"),
        (ld({"@graph": [{"@type": "WebSite", "dateModified": "2021-01-01"}, DATED]}), "2020-03-04T05:00"),
        (ld("{broken") + ld("[" * 100_000) + ld("[" * 500 + "]" * 500) + ld([DATED]), "2020-03-04T05:00"),
        (ld(f"//<![CDATA[\n{json.dumps(DATED)};\n//]]>"), "2020-03-04T05:00"),
        (ld('{"name": "a\nb \\ud800", "dateModified": "2020-03-04"}'), "2020-03-04T00:00"),
        ('<meta property="article:modified_time" content="2020-03-04T05:00:00Z">', "2020-03-04T05:00"),
        ('<meta property="og:updated_time" content="2020-03-04T05:00:00+0000">', "2020-03-04T05:00"),
        ('<meta itemprop="dateModified" content="2020-03-04">', "2020-03-04T00:00"),
        (ld({"@type": "ItemList", "itemListElement": [DATED]}), None),
        (ld({"dateModified": "2038-01-01"}), None),
        (ld({"dateModified": "2021-06-01T12:00:00Z"}), None),
        (ld({"dateModified": 5, "datePublished": "2020-01-01"}), None),
    ],
)
def test_declared_date(markup, date):
    assert read(markup).declared_date == at(date)


def test_date_formats():
    for text in ("2020-01-01T00:00:00Z", "2020", "2020-01", " 2020-01-01 01:00+01:00", "2020-01-01t00:00z"):
        assert parse_w3c(text) == at("2020-01-01T00:00")
    for text in (OLD, "Wednesday, 01-Jan-20 00:00:00 GMT", "Wed Jan  1 00:00:00 2020"):
        assert parse_http_date(text) == at("2020-01-01T00:00")
    for text in ("", "soon", "2020-13-01", "0000-00-00", "01/02/2020", "Wed, 99 Jan 99999999999 00:00 GMT"):
        assert parse_w3c(text) is parse_http_date(text) is None


def test_a_304_brings_new_validators_and_rules():
    reader = PageReader(Options())
    stored = read("<a href=/a>x</a>", {"ETag": '"1"', "Last-Modified": OLD})
    renewed = reader.revalidated(stored, reply(headers={"ETag": '"2"'}, status=304))
    assert (renewed.etag, renewed.last_modified, renewed.hrefs) == ('"2"', OLD, ["/a"])
    barred = reader.revalidated(
        stored, reply(headers={"X-Robots-Tag": "noindex", "Link": "</b>;rel=canonical"})
    )
    assert (barred.noindex, barred.canonical) == ("X-Robots-Tag: noindex", "https://example.com/b")
    assert (stored.etag, stored.noindex) == ('"1"', "")


def test_a_page_that_a_header_decides_on_is_always_fetched_whole():
    validators = {"ETag": '"1"', "Last-Modified": OLD}
    content = read("x", validators | {"X-Robots-Tag": "noindex"})
    assert (content.etag, content.last_modified, content.header_date) == ("", "", at("2020-01-01T00:00"))
    assert read("x", validators | {"X-Robots-Tag": "noarchive"}).etag == '"1"'


@pytest.mark.parametrize("modified", ["Thu, 01 Jan 1970 00:00:01 GMT", "Fri, 01 Jan 2038 00:00:00 GMT"])
def test_validators_from_a_false_clock_are_not_kept(modified):
    content = read("x", {"ETag": '"1"', "Last-Modified": modified})
    assert (content.etag, content.last_modified) == ("", "")


def test_the_signature_follows_the_options_that_shape_a_reading():
    shapes = [{}, {"images": True}, {"videos": True}, {"hreflang": True}, {"news": "Tea"}, {"render": "auto"}]
    shapes += [{"ignore_robots": True}, {"strip_params": ("a",)}]
    assert len({PageReader(Options(**shape)).signature for shape in shapes}) == len(shapes)
    assert PageReader(Options(deny=("a",), gzip=True)).signature == PageReader(Options()).signature
