"""Validates a sitemap, or an index and each file that it names."""

from collections.abc import Iterator
from functools import cached_property
from typing import Protocol

from sitemapcrawl.check.across import Across
from sitemapcrawl.check.files import SitemapFile, Unavailable
from sitemapcrawl.sitemap.faults import Fault, Problem
from sitemapcrawl.sitemap.reader import Element
from sitemapcrawl.sitemap.validate import validate_file
from sitemapcrawl.sitemap.values import OUTSIDE_FOLDER


class Files(Protocol):
    def first(self) -> SitemapFile:
        """Raises Unavailable."""

    def named(self, url: str) -> SitemapFile:
        """A file that the index names. Raises Unavailable."""

    def announced(self) -> bool:
        """Whether robots.txt is known to name the first file."""


class Walk:
    """With `submitted`, the sitemap's host and folder need not be those of its entries."""

    def __init__(self, files: Files, across: Across, *, now: float, submitted: bool = False) -> None:
        self._files = files
        self._across = across
        self._now = now
        self._submitted = submitted

    def faults(self) -> Iterator[Fault]:
        """Raises Unavailable if the first file cannot be had."""
        index = self._files.first()
        named: list[tuple[int, str]] = []
        yield from self._file_faults(index, named)
        for line, url in named:
            try:
                file = self._files.named(url)
            except Unavailable as error:
                yield Fault(index.name, line, f"missing file; {error}", url)
                continue
            nested: list[tuple[int, str]] = []
            yield from self._file_faults(file, nested)
            if nested:
                yield Fault(index.name, line, "nested index; an index may name only sitemaps", url)
        yield from self._across.one_way_links()

    def _file_faults(self, file: SitemapFile, named: list[tuple[int, str]]) -> Iterator[Fault]:
        def visit(entry: Element, loc: Element, url: str) -> Iterator[Problem]:
            if entry.name == "sitemap":
                named.append((loc.line, url))
            else:
                yield from self._across.visit(entry, loc, url)

        self._across.files.append(file.name)
        location = None if self._submitted else file.location
        with file.stream:
            for fault in validate_file(file.stream, file.name, location=location, now=self._now, visit=visit):
                if not (OUTSIDE_FOLDER in fault.message and self._announced):
                    yield fault

    @cached_property
    def _announced(self) -> bool:
        return self._files.announced()
