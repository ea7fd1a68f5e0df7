"""Running the product as its users do: in a process of its own, in a folder of its own."""

import csv
import gzip
import json
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from lxml import etree

NS = {"s": "http://www.sitemaps.org/schemas/sitemap/0.9"}
BIN = Path(sys.executable).parent


def environment(**extra):
    """This one without its proxies, so that a crawl reaches loopback and nothing else."""
    own = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    return own | {"SCRAPY_SETTINGS_MODULE": "sitemapcrawl.settings"} | extra


def crawl_command(url=None, settings=None, **options):
    command = [str(BIN / "scrapy"), "crawl", "site"]
    for name, value in (({"url": url} if url else {}) | options).items():
        command += ["-a", f"{name}={value}"]
    # Short waits between attempts keep the tests of failures quick.
    for name, value in ({"SITEMAP_RETRY_WAIT": 0.05} | (settings or {})).items():
        command += ["-s", f"{name}={value}"]
    return command


def entry_files(folder, index_name="sitemap.xml"):
    index = etree.parse(Path(folder) / index_name)
    return [Path(folder) / loc.rsplit("/", 1)[1] for loc in index.xpath("//s:loc/text()", namespaces=NS)]


def read_entries(folder, index_name="sitemap.xml"):
    """Every <url> element of the files that the index names."""
    entries = []
    for path in entry_files(folder, index_name):
        data = path.read_bytes()
        root = etree.fromstring(gzip.decompress(data) if path.suffix == ".gz" else data)
        entries += root.findall("s:url", NS)
    return entries


def path_of(url):
    return re.sub(r"^https?://[\w.:-]+", "", url)


@dataclass
class Result:
    folder: Path
    code: int
    stdout: str
    stderr: str
    index_name: str = "sitemap.xml"

    @property
    def said(self):
        return self.stdout + self.stderr

    @property
    def entries(self):
        assert self.code == 0, self.said
        return read_entries(self.folder / "sitemaps", self.index_name)

    @property
    def urls(self):
        return [entry.findtext("s:loc", namespaces=NS) for entry in self.entries]

    @property
    def paths(self):
        """The listed URLs without their origin, sorted; one that is listed twice shows twice."""
        return sorted(map(path_of, self.urls))

    def field(self, name):
        """Each listed path's lastmod, changefreq or priority."""
        return {
            path_of(entry.findtext("s:loc", namespaces=NS)): entry.findtext(f"s:{name}", namespaces=NS)
            for entry in self.entries
        }

    @property
    def rows(self):
        """pages.csv, by path."""
        with (self.folder / "sitemap-report/pages.csv").open(encoding="utf-8-sig", newline="") as file:
            return {path_of(row["url"]): row for row in csv.DictReader(file)}

    @property
    def reasons(self):
        return {path: row["reason"] for path, row in self.rows.items() if row["reason"]}

    @property
    def summary(self):
        return json.loads((self.folder / "sitemap-report/summary.json").read_text())


def run(command, folder, env=None, stdin=None, timeout=120):
    done = subprocess.run(
        command,
        cwd=folder,
        env=environment(**env or {}),
        input=stdin or "",
        capture_output=True,
        text=True,
        timeout=timeout,
    )
    return Result(Path(folder), done.returncode, done.stdout, done.stderr)
