"""Publishes a ledger's listed URLs."""

import sqlite3
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from lxml import etree

from sitemapcrawl.options.model import Options
from sitemapcrawl.records.outcome import Publication
from sitemapcrawl.records.site import Site
from sitemapcrawl.store.base import Evicted, Store

NS = "http://www.sitemaps.org/schemas/sitemap/0.9"


def check_output(options: Options, settings: Mapping[str, Any]) -> None:
    Path(options.output).mkdir(parents=True, exist_ok=True)


def publish(
    ledger: sqlite3.Connection,
    store: Store,
    options: Options,
    site: Site,
    now: float,
    still_leading: Callable[[], bool],
    settings: Mapping[str, Any],
) -> Publication:
    urlset = etree.Element("urlset", xmlns=NS)
    for row in ledger.execute(
        "SELECT loc, lastmod, changefreq, priority FROM urls WHERE reason IS NULL"
        " GROUP BY loc ORDER BY length(loc), loc"
    ):
        url = etree.SubElement(urlset, "url")
        for name, text in zip(("loc", "lastmod", "changefreq", "priority"), row, strict=True):
            if text:
                etree.SubElement(url, name).text = text
    if not len(urlset):
        return Publication(refusal="No URL can be listed.", output=options.output)
    if not still_leading():
        raise Evicted
    index = etree.Element("sitemapindex", xmlns=NS)
    etree.SubElement(etree.SubElement(index, "sitemap"), "loc").text = site.location_base + "sitemap1.xml"
    folder = Path(options.output)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "sitemap1.xml").write_bytes(etree.tostring(urlset, encoding="UTF-8", xml_declaration=True))
    (folder / options.index_name).write_bytes(etree.tostring(index, encoding="UTF-8", xml_declaration=True))
    ledger.execute("INSERT INTO placements SELECT key, 'sitemap1.xml' FROM urls WHERE reason IS NULL")
    files = [options.index_name, "sitemap1.xml"]
    return Publication("", options.output, site.location_base + options.index_name, files, files, True)
