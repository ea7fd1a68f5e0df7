"""From a catalog's objects to Pages: each one's URL and key, and why it is not listed."""

import re
from collections.abc import Iterator, Sequence
from itertools import compress, count, repeat

from msgspec.structs import replace

from sitemapcrawl.errors import OptionError
from sitemapcrawl.options.model import Options
from sitemapcrawl.policy.objects import PORTAL_FORMAT, Formats
from sitemapcrawl.records.objects import Objects
from sitemapcrawl.records.page import Page, Via
from sitemapcrawl.records.reasons import Reason
from sitemapcrawl.records.site import Site
from sitemapcrawl.urls.identifiers import catalog_bases, catalog_spelling, escape_identifiers, longest_first
from sitemapcrawl.urls.keys import hash64
from sitemapcrawl.urls.scope import MAX_URL_LENGTH, Scope

_CATALOG = Via.CATALOG  # an enum's member is slow to look up
NO_BASE = (
    "The catalog has identifiers, and nothing says where their pages are. Set entry_base to what comes "
    "before an identifier in its page's URL, such as https://example.com/view."
)


class CatalogEntries:
    def __init__(self, options: Options, site: Site, scope: Scope) -> None:
        whole = site.origin + "/"  # a `url` that ends in a folder limits the crawl, not the catalog
        self._scope = (
            scope if site.root == whole else Scope(options, replace(site, root=whole, entry_root=whole))
        )
        self._filtered = bool(options.allow or options.deny or options.rules)
        self._formats = Formats(options.formats)
        self._entry_base, self._portal_base = catalog_bases(options, site.origin)
        self._bases = longest_first(self._entry_base, self._portal_base)
        # Most URLs have nothing to resolve, escape or strip, and this is far quicker than finding that out.
        self._is_plain = re.compile(
            re.escape(site.origin) + r"(?:/(?!\.)(?:[\w.~:+-]++|%2[0F]|%3A)*+)++", re.ASCII
        ).fullmatch

    def pages(self, objects: Objects) -> list[Page]:
        pages = self._located(objects)
        for page, history in zip(pages, objects.modified or (), strict=False):
            page.history = history
        for index, reason, detail in self._exclusions(objects):
            pages[index].reason, pages[index].detail = reason, detail
        self._move_portals(objects, pages)
        if self._filtered or max([len(page.url) for page in pages]) > MAX_URL_LENGTH:
            for page in pages:
                if not page.reason and (unlisted := self._scope.unlisted(page.url)):
                    page.reason, page.detail = unlisted
        return pages

    def _located(self, objects: Objects) -> list[Page]:
        urls, identifiers = objects.urls or (), objects.identifiers or ()
        if urls and all(urls):
            return self._at_urls(urls)
        if identifiers and not any(urls):
            pages = self._under(self._entry_base, identifiers)
        else:
            pages = self._at_urls(urls)
            unplaced = [index for index, name in enumerate(identifiers) if name and not urls[index]]
            placed = self._under(self._entry_base, [identifiers[index] for index in unplaced])
            for index, page in zip(unplaced, placed, strict=True):
                pages[index] = page
        if not all(identifiers or urls):
            for index, row in enumerate(objects.rows):
                if not (urls and urls[index]) and not (identifiers and identifiers[index]):
                    pages[index] = _invalid(f"row {row}", "the row has neither a URL nor an identifier")
        return pages

    def _at_urls(self, urls: Sequence[str]) -> list[Page]:
        # To the patterns for portals, a question mark ends a path as the end of the text does.
        portals = self._scope.is_portal("?".join(urls))
        bases, is_plain = self._bases, self._is_plain
        return [
            Page(hash64(catalog_spelling(url, bases) if url.startswith(bases) else url), url, 0, _CATALOG)
            if is_plain(url) and not (portals and self._scope.is_portal(url))
            else self._judged(url)
            for url in urls
        ]

    def _judged(self, url: str) -> Page:
        if not url.lower().startswith(("http://", "https://", "/")):
            return _invalid(url, "neither a full URL nor an absolute path")
        link = self._scope.judge(url)
        return Page(link.key, link.url, via=Via.CATALOG, reason=link.reason, detail=link.detail)

    def _under(self, base: str, identifiers: Sequence[str]) -> list[Page]:
        if not identifiers:
            return []
        if not base:
            raise OptionError(NO_BASE)
        urls = list(map(base.__add__, escape_identifiers(identifiers)))
        pages = list(map(Page, map(hash64, urls), urls, repeat(0), repeat(_CATALOG)))
        if "." in identifiers or ".." in identifiers:
            for page in compress(pages, (name in (".", "..") for name in identifiers)):
                page.reason, page.detail = Reason.INVALID_URL, "a URL cannot end in this identifier"
        return pages

    def _exclusions(self, objects: Objects) -> Iterator[tuple[int, Reason, str]]:
        """Rows that are not listed. Of several reasons for one row, the weightiest comes last."""
        if formats := objects.formats or objects.format_types:
            listed = map(
                self._formats.lists, objects.formats or repeat(""), objects.format_types or repeat("")
            )
            for index, format_id in enumerate(formats):
                if not next(listed):
                    yield index, Reason.FORMAT, format_id or "no format is given"
        for flags, reason in (
            (objects.archived, Reason.ARCHIVED),
            (objects.obsoleted, Reason.OBSOLETED),
            (objects.private, Reason.NOT_PUBLIC),
        ):
            for index in compress(count(), flags or ()):
                yield index, reason, ""

    def _move_portals(self, objects: Objects, pages: list[Page]) -> None:
        """Only a listed version takes the series' URL, or its obsoleted ones would exclude it."""
        if not objects.identifiers:
            return
        for index in compress(count(), map(str.startswith, objects.formats or (), repeat(PORTAL_FORMAT))):
            page = pages[index]
            if not page.reason and not (objects.urls and objects.urls[index]):
                name = (objects.series[index] if objects.series else "") or objects.identifiers[index]
                (pages[index],) = self._under(self._portal_base, [name])
                pages[index].history = page.history


def _invalid(text: str, detail: str) -> Page:
    return Page(
        hash64(text), text[:MAX_URL_LENGTH], via=Via.CATALOG, reason=Reason.INVALID_URL, detail=detail
    )
