"""Publishes ledgers that a test writes, night after night, with a real store."""

import gzip
import shutil
from contextlib import closing
from urllib.parse import urlsplit

from lxml import etree

from sitemapcrawl.ledger.tables import empty_ledger
from sitemapcrawl.options.model import Options
from sitemapcrawl.publish.publisher import publish
from sitemapcrawl.records.site import Site
from sitemapcrawl.store.sqlite import SqliteStore
from sitemapcrawl.urls.keys import unpack_keys
from tests.support.runs import NS, entry_files, path_of

ROOT = "https://example.com/"
SITE = Site(ROOT[:-1], ROOT, ROOT, ROOT)
FIRST_NIGHT = 1_700_000_000  # 2023-11-14T22:13:20Z
DAY = 86_400


def pages(count, start=0):
    return [f"/p{number}" for number in range(start, start + count)]


def ledger_of(rows):
    """Each row is a listed path, or a dict of columns with a `path`."""
    ledger = empty_ledger()
    for key, row in enumerate(rows, 1):
        columns = {"path": row} if isinstance(row, str) else dict(row)
        path = columns.pop("path")
        url = path if urlsplit(path).scheme else SITE.origin + path
        columns = {"key": key, "url": url, "loc": url, "via": "link", "status": 200} | columns
        marks = ", ".join("?" * len(columns))
        ledger.execute(f"INSERT INTO urls ({', '.join(columns)}) VALUES ({marks})", list(columns.values()))
    return ledger


def paths_in(data):
    root = etree.fromstring(gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data)
    return [path_of(loc) for loc in root.xpath("*/s:loc/text()", namespaces=NS)]


class Rig:
    def __init__(self, folder):
        self.out = folder / "out"
        self.state = folder / "state"
        self.now = FIRST_NIGHT - DAY
        self.store_class = SqliteStore
        self.site = SITE
        self.settings = {}
        self.options = {"output": str(self.out)}

    def store(self):
        return closing(self.store_class(self.state / "site.sqlite", "example.com"))

    def lose_state(self):
        shutil.rmtree(self.state)

    def publish(self, rows, still_leading=lambda: True, **options):
        self.now += DAY
        self.ledger = ledger_of(rows)
        chosen = Options(**self.options | options)
        with self.store() as store:
            return publish(self.ledger, store, chosen, self.site, self.now, still_leading, self.settings)

    @property
    def changes(self):
        rows = self.ledger.execute("SELECT change, loc, reason FROM changes")
        return {path_of(loc): reason or change for change, loc, reason in rows}

    @property
    def placements(self):
        rows = self.ledger.execute("SELECT file, keys FROM placements")
        return {file: sorted(unpack_keys(keys)) for file, keys in rows}

    def files(self):
        return {path.name: path.read_bytes() for path in self.out.iterdir() if path.is_file()}

    def layout(self, index_name="sitemap.xml"):
        """The paths in each file that the index names."""
        return {path.name: paths_in(path.read_bytes()) for path in entry_files(self.out, index_name)}

    def listed(self):
        return sorted(path for paths in self.layout().values() for path in paths)

    def index_lastmods(self):
        return etree.parse(self.out / "sitemap.xml").xpath("//s:lastmod/text()", namespaces=NS)
