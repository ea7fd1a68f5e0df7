"""From a reply to its Content, in one pass over the markup."""

import time
from typing import NamedTuple

import frostwork
from msgspec.structs import replace

from sitemapcrawl.extract import directives, links, main_content
from sitemapcrawl.extract.dates import parse_http_date, parse_w3c
from sitemapcrawl.extract.digest import Digester, digest_of
from sitemapcrawl.extract.headers import Kind, canonical_headers, charset, refresh_header
from sitemapcrawl.extract.nesting import limit_nesting
from sitemapcrawl.extract.structured import modified_dates, parse_json_ld
from sitemapcrawl.options.model import Options
from sitemapcrawl.records.content import Content
from sitemapcrawl.records.reply import Reply
from sitemapcrawl.urls.keys import hash64
from sitemapcrawl.urls.normalize import resolve

# Raise the first when a page's digest would come out differently, the second when another fact would.
_DIGEST_VERSION = 1
_FACTS_VERSION = 1

PDF_BYTES = 65_536  # of a PDF, only the start is read
_MAX_TITLE = 500
_EARLIEST = 788_918_400  # 1995; earlier dates are the zero of a clock, a zip file or a reproducible build
_REPLY_SECONDS = 5  # a date so near to the reply's own is the time at which the page was put together

_META_DATES = ("article:modified_time", "og:updated_time")
# A selector costs time on every element, so the rare tags share one, and are told apart in Python.
_RARE_TAGS = ":is(meta, link, iframe, frame, area):is({})".format(
    ", ".join(
        (
            *(f"meta[name*={agent} i]" for agent in directives.AGENTS),
            *(f'meta[{key}="{name}"]' for name in _META_DATES for key in ("property", "name")),
            "meta[itemprop]",
            *links.RARE_LINKS,
        )
    )
)
_RARE_ATTRIBUTES = ("name", "property", "itemprop", "content", "href", "src", "rel")


class Reading(NamedTuple):
    content: Content
    text: str  # of the main content


class PageReader:
    def __init__(self, options: Options) -> None:
        self._options = options
        self._digester = Digester(options.strip_params, options.keep_params)
        self._pages = {has_main: _selectors(has_main) for has_main in (False, True)}
        extensions = (options.images, options.videos, options.hreflang, bool(options.news))
        self._read_media = None
        if any(extensions):
            from sitemapcrawl.extract import media

            for page in self._pages.values():
                media.add_selectors(page, options)
            self._read_media = media.read_media
        # Two words: how the digest was made, and how the rest was.
        self.signature = " ".join(
            f"{hash64(repr(shape)) & 0xFFFFFFFF:x}"
            for shape in (
                (_DIGEST_VERSION, options.render, sorted(options.strip_params), sorted(options.keep_params)),
                (_FACTS_VERSION, extensions, options.ignore_robots),
            )
        )

    def read(self, reply: Reply, kind: Kind) -> Reading:
        content = Content(kind, self.signature)
        item, text = None, ""
        json_ld: list[object] = []
        if kind == "pdf":
            size = reply.header(b"Content-Length") if len(reply.body) >= PDF_BYTES else ""
            content.digest = digest_of(reply.body[:PDF_BYTES] + size.encode())
        else:
            item = self._scan(reply, content)
            json_ld = parse_json_ld(item.get_all("json_ld"))
            text = self._read_substance(item, json_ld, reply, content)
        content.header_date = _credible(parse_http_date(reply.header(b"Last-Modified")), reply)
        self._apply_headers(reply, content)
        if self._read_media:
            content.media = self._read_media(item, json_ld, reply, content, self._options)
        return Reading(content, text)

    def revalidated(self, content: Content, reply: Reply) -> Content:
        """The stored content, with what the headers of a 304 say about it."""
        content = replace(content)
        self._apply_headers(reply, content)
        return content

    def _scan(self, reply: Reply, content: Content) -> frostwork.Item:
        """Make the pass, and fill in what steers the crawl."""
        has_main = b"<main" in reply.body
        body = limit_nesting(reply.body, has_main=has_main)
        label = charset(reply.header(b"Content-Type"))
        encoding = content.encoding = frostwork.detect_encoding(body, label, url=reply.url)
        page = self._pages[has_main]
        item, (base, refresh) = page.extract_with_navigation(body, reply.url, encoding)
        if base and base != reply.url:
            content.base = base
        if refresh and not refresh.delay:
            content.refresh = _elsewhere(reply.url, refresh.url)
        rare = item.get_all("rare")
        content.hrefs, content.nofollow_hrefs = links.read_links(item, rare, body, encoding)
        if rare:
            named = [(tag["name"], tag["content"]) for tag in rare if tag["name"] and tag["content"]]
            content.noindex, content.nofollow = directives.from_meta(named)
        if canonicals := [href for href in item.get_all("canonicals") if href.strip()]:
            content.canonical = _agreed({_absolute(base or reply.url, href, encoding) for href in canonicals})
        return item

    def _read_substance(
        self, item: frostwork.Item, json_ld: list[object], reply: Reply, content: Content
    ) -> str:
        """Fill in what the page says and when it changed, and return its text."""
        title = " ".join((item.get("title") or "").split())
        main = main_content.read_main_content(item)
        dates = list(modified_dates(json_ld))
        data = json_ld.copy()
        for tag in item.get_all("rare"):
            if (tag["property"] or tag["name"]) in _META_DATES or tag["itemprop"] == "dateModified":
                dates.append(tag["content"] or "")
            elif tag["itemprop"]:
                data.append([tag["itemprop"], tag["content"]])
        credible = (date for text in dates if (date := _credible(parse_w3c(text), reply)))
        content.declared_date = max(credible, default=None)
        content.title = title[:_MAX_TITLE]
        content.digest = self._digester.of_page(title, main, data)
        content.shell = main.empty and item.get("script") is not None
        return main.text

    def _apply_headers(self, reply: Reply, content: Content) -> None:
        content.etag = reply.header(b"Etag") or content.etag
        content.last_modified = reply.header(b"Last-Modified") or content.last_modified
        from_markup = _verdicts(content)
        if (rules := reply.all(b"X-Robots-Tag")) and not self._options.ignore_robots:
            noindex, nofollow = directives.from_headers(rules)
            content.noindex = content.noindex or noindex
            content.nofollow = content.nofollow or nofollow
        if targets := {_absolute(reply.url, href) for href in canonical_headers(reply)}:
            content.canonical = _agreed(targets | {content.canonical} - {""})
        if href := refresh_header(reply):
            content.refresh = _elsewhere(reply.url, href)
        # A 304 need not repeat a header that decides, so it could never show that the header is gone.
        if _verdicts(content) != from_markup or _has_false_clock(reply):
            content.etag = content.last_modified = ""


def _selectors(has_main: bool) -> frostwork.Page:
    page = (
        frostwork.Page()
        .field("title", "title::text")
        .field_all("canonicals", "head link[rel~=canonical i]::attr(href)")
        .field_all("json_ld", 'script[type*="ld+json" i]::text')
        .field("script", 'script:not([type*="json" i])')
        .many("rare", _RARE_TAGS, {name: f"@{name}" for name in _RARE_ATTRIBUTES})
    )
    links.add_selectors(page)
    main_content.add_selectors(page, has_main=has_main)
    return page


def _verdicts(content: Content) -> tuple[str, ...]:
    return content.noindex, content.nofollow, content.canonical, content.refresh


def _absolute(base: str, href: str, encoding: str = "UTF-8") -> str:
    try:
        return resolve(base, href, encoding)
    except ValueError:
        return href


def _agreed(canonicals: set[str]) -> str:
    """Search engines ignore canonicals that contradict each other."""
    return canonicals.pop() if len(canonicals) == 1 else ""


def _elsewhere(url: str, href: str) -> str:
    """The target of a refresh, unless it only reloads the page."""
    target = _absolute(url, href)
    return "" if target == url else target


def _has_false_clock(reply: Reply) -> bool:
    """Validators that are made from such a file time may stay the same through an edit."""
    modified = parse_http_date(reply.header(b"Last-Modified"))
    return modified is not None and not _EARLIEST <= modified <= _replied(reply) + _REPLY_SECONDS


def _replied(reply: Reply) -> float:
    return parse_http_date(reply.header(b"Date")) or time.time()


def _credible(date: float | None, reply: Reply) -> float | None:
    if date is None or date < _EARLIEST:
        return None
    replied = _replied(reply)
    # A cache may renew Date. Age then tells when the site itself replied.
    age = reply.header(b"Age")
    stamped = age.isdecimal() and len(age) < 10 and abs(replied - int(age) - date) <= _REPLY_SECONDS
    return None if stamped or date > replied - _REPLY_SECONDS else date
