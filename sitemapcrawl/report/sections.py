"""The site's folders as a tree, with exact counts, in memory that does not grow with the site."""

import re
import sqlite3
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

# Rows come in the order of a hash, so the first so many are a fair sample from which to pick the folders.
SAMPLE = 20_000
MOST_FOLDERS = 300

_FOLDER = re.compile(r"^[^/\n]*//(?:[^/?\n]*/){1,7}", re.MULTILINE)


@dataclass
class Folder:
    url: str
    listed: int = 0  # these two count the folders below it too
    met: int = 0
    children: list["Folder"] = field(default_factory=list)


def folder_tree(ledger: sqlite3.Connection) -> list[Folder]:
    """The largest folders, from those at the top. One that holds only another folder is passed over."""
    sample: Counter[str] = Counter()
    for url, count in _folder_counts(ledger, f"reason IS NOT 'invalid_url' LIMIT {SAMPLE}"):
        for above in _upward(url):
            sample[above] += count
    # A folder is no smaller than one inside it, and sorts before it, so each one kept has its parent.
    largest = sorted(sample, key=lambda url: (-sample[url], url))[:MOST_FOLDERS]
    folders = {url: Folder(url) for url in largest if sample[url] > 1 or not _parent(url)}

    for listed, rows in ((True, "reason IS NULL"), (False, "reason != 'invalid_url'")):
        for url, count in _folder_counts(ledger, rows):
            for above in _upward(url):
                if folder := folders.get(above):
                    folder.met += count
                    folder.listed += count * listed

    top = Folder("")
    for folder in sorted(folders.values(), key=lambda folder: (-folder.met, folder.url)):
        folders.get(_parent(folder.url), top).children.append(folder)
    return _without_corridors(top.children)


def _folder_counts(ledger: sqlite3.Connection, rows: str) -> Iterator[tuple[str, int]]:
    urls = ledger.execute(f"SELECT url FROM urls WHERE {rows}")
    while batch := urls.fetchmany(SAMPLE):
        yield from Counter(_FOLDER.findall("\n".join([url for (url,) in batch]))).items()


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
