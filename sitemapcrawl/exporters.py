"""The feed format `sitemap`, for any Scrapy project:

FEED_EXPORTERS = {"sitemap": "sitemapcrawl.exporters.SitemapItemExporter"}
"""

import io
import logging
import time
from pathlib import Path
from typing import Any, BinaryIO, Self

import msgspec
from itemadapter import ItemAdapter
from scrapy.crawler import Crawler
from scrapy.exporters import BaseItemExporter
from scrapy.statscollectors import StatsCollector

from sitemapcrawl.errors import OptionError, SitemapError
from sitemapcrawl.ledger.tables import empty_ledger
from sitemapcrawl.options.model import Options
from sitemapcrawl.publish.edition import Edition
from sitemapcrawl.publish.folder import Folder
from sitemapcrawl.publish.survey import Survey
from sitemapcrawl.records.outcome import Publication
from sitemapcrawl.records.site import Site
from sitemapcrawl.sitemap.entries import OPTIONAL_FIELDS, clean_loc
from sitemapcrawl.urls.normalize import origin_of
from sitemapcrawl.urls.site import resolve_base

logger = logging.getLogger(__name__)


class SitemapItemExporter(BaseItemExporter):
    """Exports items that have `loc` or `url`, and optionally `lastmod`, `changefreq` and `priority`.

    A local file becomes the index, with the entries in numbered files beside it, all swapped in at the
    end. Any other stream gets one urlset.
    """

    def __init__(
        self,
        file: BinaryIO,
        *,
        location_base: str = "",
        max_urls_per_file: int = 50_000,
        gzip: bool = False,
        order: str = "length",
        force: bool = False,
        stats: StatsCollector | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self._file = file
        self._stats = stats
        self._index = _local_path(file)
        self._given = {
            "location_base": location_base,
            "max_urls_per_file": max_urls_per_file,
            "gzip": gzip,
            "order": order,
            "force": force,
        }
        if self._index:
            self._given |= {"output": str(self._index.parent), "index_name": self._index.name}
        self._origin = ""
        self._ledger = empty_ledger()

    @classmethod
    def from_crawler(cls, crawler: Crawler, file: BinaryIO, **kwargs: Any) -> Self:
        return cls(file, stats=crawler.stats, **kwargs)

    def export_item(self, item: Any) -> None:
        fields = ItemAdapter(item)
        if not fields.get("listed", True):
            return
        url = fields.get("loc") or fields.get("url")
        try:
            loc = clean_loc(url)
            self._origin = self._origin or origin_of(loc)
            if origin_of(loc) != self._origin:
                raise ValueError(f"is not on {self._origin}, and a sitemap keeps to one site")
        except ValueError as error:
            logger.warning("Left out of the sitemap: the URL %r %s", url, error)
            return
        row = dict.fromkeys(OPTIONAL_FIELDS) | {"loc": loc}
        for name, clean in OPTIONAL_FIELDS.items():
            if (value := fields.get(name)) not in (None, ""):
                try:
                    row[name] = clean(value)
                except ValueError as error:
                    logger.warning("Left out of the entry for %s: the %s %r %s", loc, name, value, error)
        self._ledger.execute(
            "INSERT INTO urls (url, loc, via, lastmod, changefreq, priority)"
            " VALUES (:loc, :loc, 'link', :lastmod, :changefreq, :priority)",
            row,
        )

    def finish_exporting(self) -> None:
        """In a crawl, a failure is logged and makes the exit status 1. Elsewhere it is raised."""
        try:
            if refusal := self._publish().refusal:
                raise SitemapError(refusal)
        except (SitemapError, OSError) as error:
            if self._stats is None:
                raise
            logger.error("The sitemap was not written. %s", error)
            self._stats.set_value("finish_reason_error", True)
        finally:
            self._ledger.close()

    def _publish(self) -> Publication:
        try:
            options = msgspec.convert(self._given, Options, strict=False)
        except msgspec.ValidationError as error:
            raise OptionError(f"Bad item_export_kwargs: {error}") from error
        if not self._origin:
            raise SitemapError("No item had a `loc` or `url` that can be listed.")
        root = self._origin + "/"
        site = Site(self._origin, root, root, resolve_base(options.location_base or root, self._origin))
        edition = Edition(self._ledger, None, options, site, time.time())
        if not self._index:
            return edition.to_stream(self._file, "a feed that is not a local file")
        folder = Folder(self._index.parent, self._index.name)
        try:
            # Scrapy has opened the index, which leaves an empty file where there was none.
            return edition.to_target(folder, Survey(folder, options, claim_empty=True))
        finally:
            folder.close(sweep=True)


def _local_path(file: BinaryIO) -> Path | None:
    """The path of a plain open file; None for standard output, and for what stands in for remote storage."""
    if isinstance(file, io.BufferedWriter) and isinstance(file.name, str) and Path(file.name).is_file():
        return Path(file.name)
    return None
