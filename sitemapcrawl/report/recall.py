"""What a store remembers of its last run, and which of its URLs a person means by what they typed."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from sitemapcrawl.errors import SitemapError
from sitemapcrawl.options.model import Options
from sitemapcrawl.records.page import Link, Page
from sitemapcrawl.records.site import Site
from sitemapcrawl.records.summary import Summary
from sitemapcrawl.report.verdicts import Verdict, Verdicts
from sitemapcrawl.store.base import Store
from sitemapcrawl.store.bundles import stored_row
from sitemapcrawl.urls.identifiers import catalog_bases, catalog_spelling, escape_identifiers, longest_first
from sitemapcrawl.urls.keys import hash64
from sitemapcrawl.urls.normalize import resolve
from sitemapcrawl.urls.scope import Scope
from sitemapcrawl.urls.site import typed_url


class Trace(NamedTuple):
    """All that is stored under one URL's key."""

    href: str  # the reading of the typed text that led here
    link: Link
    page: Page | None  # of any run
    verdict: Verdict | None  # of the last finished run
    files: list[str]  # of the published sitemap

    @property
    def url(self) -> str:
        return self.page.url if self.page else self.link.url

    @property
    def known(self) -> bool:
        return bool(self.page or self.verdict or self.files)


class Recall:
    def __init__(self, store: Store) -> None:
        self._store = store
        result, site, options = store.blob("result"), store.blob("site"), store.blob("options")
        self.summary = msgspec.json.decode(result, type=Summary) if result else None
        self.state = store.state()
        if not (site and options and self.state.run):
            raise SitemapError(
                "No crawl of this site has come as far as its first page. Run the crawl first."
            )
        self.unfinished = None if self.state.run.ended else self.state.run
        self.site = msgspec.json.decode(site, type=Site)
        self.options = msgspec.json.decode(options, type=Options)
        self.scope = Scope(self.options, self.site)
        self.verdicts = Verdicts(store.blob("verdicts"), store.blob("placements"))

    def robots_line(self, url: str) -> str:
        """The line of the stored robots.txt that forbids the URL, or an empty string."""
        from sitemapcrawl.policy.robots import Robots

        text = b"" if self.options.ignore_robots else self._store.blob("robots") or b""
        return Robots(text.decode("utf-8", "replace")).forbids(url)

    def page(self, url: str) -> Page | None:
        return self._page(self.scope.judge(url).key)

    def _page(self, key: int) -> Page | None:
        """A catalog's row, with what the same run's crawl learnt of the URL; else the crawl's page."""
        (page,) = self._store.pages([key])
        run = self.state.run
        if not (run and (row := stored_row(self._store, run.id, key))):
            return page
        if page and page.run == run.id:
            return replace(page, url=row.url, via=row.via, history=row.history or page.history)
        return row

    def trace(self, typed: str) -> Trace:
        """The first reading of the text that is known, else the first of all."""
        unknown: dict[int, Trace] = {}
        for href, link in self._readings(typed.strip()):
            if link.key not in unknown:
                page = self._page(link.key)
                trace = Trace(href, link, page, self.verdicts.on(link.key), self.verdicts.files(link.key))
                if trace.known:
                    return trace
                unknown[link.key] = trace
        return next(iter(unknown.values()))

    def _readings(self, text: str) -> Iterator[tuple[str, Link]]:
        entry_base, portal_base = catalog_bases(self.options, self.site.origin)
        bases = longest_first(entry_base, portal_base)
        for href in self._hrefs(text):
            yield href, self.scope.judge(href)
            with suppress(ValueError):
                # A catalog's URLs may lie outside the crawl's scope.
                if bases and (url := catalog_spelling(resolve(self.site.root, href), bases)):
                    yield href, Link(hash64(url), url)
        if bases and text:
            (identifier,) = escape_identifiers([text])
            yield from ((text, Link(hash64(base + identifier), base + identifier)) for base in bases)
        yield text, self.scope.judge(text)

    def _hrefs(self, text: str) -> list[str]:
        """A full URL, a host with or without a path, or a path on the crawled or the published site."""
        if text.startswith("/") and not text.startswith("//"):
            with suppress(ValueError):
                return [text, resolve(self.site.entry_root, text)]
        if "://" in text or not re.match(r"[^/?#]*[.:]|localhost\b", text):
            return [text]
        with suppress(ValueError):
            secure = typed_url(text)
            plain = typed_url(f"http://{text}")
            own = (self.site.origin, self.site.entry_root)
            return [plain, secure] if any(map(plain.startswith, own)) else [secure, plain]
        return [text]
