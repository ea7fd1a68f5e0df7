"""The rules that span entries and files. What they must remember is kept on disk."""

import sqlite3
from collections.abc import Iterator

from sitemapcrawl.sitemap.faults import Fault, Problem
from sitemapcrawl.sitemap.reader import Element
from sitemapcrawl.sitemap.validate import alternates
from sitemapcrawl.urls.keys import hash64

_TABLES = """
    PRAGMA journal_mode = OFF;
    PRAGMA cache_size = -40000;
    CREATE TABLE entries (key, is_news, file, line, PRIMARY KEY (key, is_news)) WITHOUT ROWID;
    CREATE TABLE alternates (page, target, file, line, url, PRIMARY KEY (page, target)) WITHOUT ROWID;
"""
# A target outside the sitemap may link back from its own HTML, which we cannot see.
_ONE_WAY = """
    SELECT file, line, url FROM alternates AS link
    WHERE EXISTS (SELECT 1 FROM entries WHERE key = link.target)
    AND NOT EXISTS (SELECT 1 FROM alternates WHERE page = link.target AND target = link.page)
    ORDER BY file, line
"""


class Across:
    def __init__(self) -> None:
        self.files: list[str] = []  # the last is the one being read
        self.entries = 0
        self._db = sqlite3.connect("")  # a temporary file
        self._db.executescript(_TABLES)

    def visit(self, entry: Element, loc: Element, url: str) -> Iterator[Problem]:
        self.entries += 1
        key, file = hash64(url), len(self.files) - 1
        # A news sitemap may repeat a URL of an ordinary one.
        row = (key, entry.find("news:news") is not None, file, loc.line)
        if not self._db.execute("INSERT OR IGNORE INTO entries VALUES (?, ?, ?, ?)", row).rowcount:
            query = "SELECT file, line FROM entries WHERE key = ? AND is_news = ?"
            earlier, line = self._db.execute(query, row[:2]).fetchone()
            message = "<loc> is a duplicate of an entry in another file"
            yield Problem(loc.line, message, f"{url} ({self.files[earlier]}:{line})")
        for line, _, target in alternates(entry):
            link = (key, hash64(target), file, line, target)
            self._db.execute("INSERT OR IGNORE INTO alternates VALUES (?, ?, ?, ?, ?)", link)

    def one_way_links(self) -> Iterator[Fault]:
        for file, line, url in self._db.execute(_ONE_WAY):
            yield Fault(
                self.files[file], line, "the hreflang link is one-way; its target does not link back", url
            )

    def close(self) -> None:
        self._db.close()
