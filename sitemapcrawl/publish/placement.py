"""Which file each URL goes in. It stays in yesterday's, and a new one takes the first with room."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, groupby
from operator import itemgetter
from typing import Any

from sitemapcrawl.options.model import Options
from sitemapcrawl.publish.baseline import Baseline
from sitemapcrawl.publish.survey import NEWS, PAGES, Survey
from sitemapcrawl.sitemap.chunks import Supply
from sitemapcrawl.sitemap.validate import MAX_NEWS_ENTRIES
from sitemapcrawl.sitemap.writer import Entry, Row, news_entries, page_entries
from sitemapcrawl.urls.keys import pack_keys

File = tuple[str, list[Entry]]

_TABLES = """
DELETE FROM placements;
DROP TABLE IF EXISTS twins;
DROP TABLE IF EXISTS displaced;
CREATE TABLE twins (key INTEGER, listed_key INTEGER, PRIMARY KEY (listed_key, key));
CREATE TABLE displaced (loc TEXT);
"""
_ROW = "loc, urls.lastmod, changefreq, priority, media, key"
_SQL_ORDER = {"length": "length(loc), loc", "url": "loc"}
_SORT_KEY: dict[str, Callable[[Entry], Any]] = {
    "length": lambda entry: (len(entry[0]), entry[0]),
    "url": itemgetter(0),
}


class Placement:
    def __init__(self, ledger: sqlite3.Connection, options: Options) -> None:
        ledger.executescript(_TABLES)
        self._ledger = ledger
        self._options = options
        self._limit = options.max_urls_per_file
        # Of rows that share a loc, the one with the latest lastmod is listed.
        self._order = f"{_SQL_ORDER[options.order]}, urls.lastmod DESC, key"

    def all_entries(self) -> Supply:
        return Supply(page_entries(self._rows()), self._limit)

    def files(self, baseline: Baseline, survey: Survey) -> Iterator[File]:
        """Each file's name and entries, one file at a time."""
        if baseline.size and baseline.limit == self._limit:
            yield from self._in_their_places(survey)
        else:
            yield from zip(survey.free_names(PAGES), self.all_entries().files(), strict=False)
        if self._options.news:
            news = Supply(news_entries(self._rows("media IS NOT NULL")), min(MAX_NEWS_ENTRIES, self._limit))
            yield from zip(survey.free_names(NEWS), news.files(), strict=False)

    def note(self, name: str, entries: Sequence[Entry]) -> None:
        """Enter a file's keys in the table `placements`."""
        keys = [entry[2] for entry in entries]
        if self._ledger.execute("SELECT 1 FROM twins").fetchone():
            twins = "SELECT twins.key FROM json_each(?) JOIN twins ON listed_key = value"
            keys += [key for (key,) in self._ledger.execute(twins, (str(keys),))]
        self._ledger.execute("INSERT INTO placements VALUES (?, ?)", (name, pack_keys(keys)))

    def _in_their_places(self, survey: Survey) -> Iterator[File]:
        sort_key = _SORT_KEY[self._options.order]
        added = self._rows("loc IN (SELECT loc FROM changes WHERE change = 'added')")
        newcomers = Supply(page_entries(added), self._limit)
        placed = self._ledger.execute(
            f"SELECT {_ROW}, number FROM published CROSS JOIN urls USING (loc) WHERE reason IS NULL"
            f" ORDER BY number, {self._order}"
        )
        used = set()
        for number, rows in groupby(placed, itemgetter(-1)):
            members = Supply(page_entries(self._once(map(itemgetter(slice(-1)), rows))), self._limit)
            if name := survey.name(PAGES, number):
                entries = members.take()
                if joining := newcomers.take(beside=entries):
                    entries += joining
                    entries.sort(key=sort_key)
                used.add(number)
                yield name, entries
            # Their entries have outgrown the file, or a stranger has taken its name.
            self._ledger.executemany("INSERT INTO displaced VALUES (?)", [entry[:1] for entry in members])
        rest = Supply(chain(newcomers, page_entries(self._rows("loc IN displaced"))), self._limit)
        for name, entries in zip(survey.free_names(PAGES, used), rest.files(), strict=False):
            entries.sort(key=sort_key)
            yield name, entries

    def _rows(self, condition: str = "1") -> Iterator[Row]:
        query = f"SELECT {_ROW} FROM urls WHERE reason IS NULL AND {condition} ORDER BY {self._order}"
        return self._once(self._ledger.execute(query))

    def _once(self, rows: Iterable[Row]) -> Iterator[Row]:
        """The first of sorted rows for each loc. GROUP BY would take several times as long."""
        loc, key = "", 0
        for row in rows:
            if row[0] == loc:
                self._ledger.execute("INSERT OR IGNORE INTO twins VALUES (?, ?)", (row[5], key))
            else:
                loc, key = row[0], row[5]
                yield row
