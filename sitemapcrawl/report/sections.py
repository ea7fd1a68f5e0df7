"""The site's folders as a tree, with exact counts, in memory that does not grow with the site."""

import re
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from sitemapcrawl.records.summary import Summary

# Rows come in the order of a hash, so the first so many are a fair sample from which to pick the folders.
SAMPLE = 20_000
MOST_FOLDERS = 300

# In a text of one URL a line: each one's origin and up to six folders.
_FOLDER = re.compile(r"\n(https?://(?:[^/?\n]*+/){1,7}+)")
_VALID = "SELECT url, reason IS NULL FROM urls WHERE reason IS NOT 'invalid_url'"


@dataclass
class Count:
    listed: int = 0
    met: int = 0


@dataclass
class Folder(Count):
    """Its counts include the folders below it."""

    url: str = ""
    children: list["Folder"] = field(default_factory=list)


def folder_tree(ledger: sqlite3.Connection, summary: Summary) -> list[Folder]:
    """The largest folders, from those at the top. One that holds only another folder is passed over."""
    sample: Counter[str] = Counter()
    counts: Iterable[tuple[str, Count]] = list(_by_folder(ledger.execute(f"{_VALID} LIMIT {SAMPLE}")))
    for url, count in counts:
        for above in _upward(url):
            sample[above] += count.met
    # A folder is no smaller than one inside it, and sorts before it, so each one kept has its parent.
    largest = sorted(sample, key=lambda url: (-sample[url], url))[:MOST_FOLDERS]
    folders = {url: Folder(url=url) for url in largest if sample[url] > 1 or not _parent(url)}
    if not folders:
        return []

    if summary.met > SAMPLE:
        parents = set(map(_parent, folders))
        counts = _all_by_folder(ledger, summary, next(url for url in folders if url not in parents))
    for url, count in counts:
        for above in _upward(url):
            if folder := folders.get(above):
                folder.listed += count.listed
                folder.met += count.met

    top = Folder()
    for folder in sorted(folders.values(), key=lambda folder: (-folder.met, folder.url)):
        folders.get(_parent(folder.url), top).children.append(folder)
    return _without_corridors(top.children)


def _all_by_folder(ledger: sqlite3.Connection, summary: Summary, bulk: str) -> Iterator[tuple[str, Count]]:
    """The folder `bulk` is not read: it has what the others do not, which in a catalog is nearly all."""
    rest = Count(summary.listed, summary.met - summary.left_out.get("invalid_url", 0))
    others = ledger.execute(f"{_VALID} AND url NOT BETWEEN ? AND ?", (bulk, bulk + "\U0010ffff"))
    for url, count in _by_folder(others):
        rest.listed -= count.listed
        rest.met -= count.met
        yield url, count
    yield bulk, rest


def _by_folder(rows: sqlite3.Cursor) -> Iterator[tuple[str, Count]]:
    while batch := rows.fetchmany(SAMPLE):
        for wanted in (True, False):
            urls = "\n".join([url for url, listed in batch if listed == wanted])
            for folder, count in Counter(_FOLDER.findall("\n" + urls)).items():
                yield folder, Count(count * wanted, count)


def _parent(url: str) -> str:
    return url[: url.rindex("/", 0, -1) + 1] if url.count("/") > 3 else ""


def _upward(url: str) -> Iterator[str]:
    while url:
        yield url
        url = _parent(url)


def _without_corridors(folders: list[Folder]) -> list[Folder]:
    kept = []
    for folder in folders:
        while folder.children and folder.children[0].met == folder.met:
            folder = folder.children[0]
        folder.children = _without_corridors(folder.children)
        kept.append(folder)
    return kept
