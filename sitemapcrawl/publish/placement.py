"""Which file each URL goes in. It stays in yesterday's, and a new one takes the first with room."""

import sqlite3
from collections.abc import Callable, Iterator
from itertools import chain, groupby
from operator import itemgetter
from typing import Any

from sitemapcrawl.options.model import Options
from sitemapcrawl.publish.baseline import Baseline
from sitemapcrawl.publish.survey import NEWS, PAGES, Survey
from sitemapcrawl.sitemap.chunks import Supply
from sitemapcrawl.sitemap.validate import MAX_NEWS_ENTRIES
from sitemapcrawl.sitemap.writer import Entry, news_entries, page_entries

File = tuple[str, list[Entry]]

# Where rows share a loc, SQLite takes the other columns from the row with the latest lastmod.
_ROW = "loc, max(urls.lastmod), changefreq, priority, media, group_concat(key)"
_SQL_ORDER = {"length": "length(loc), loc", "url": "loc"}
_SORT_KEY: dict[str, Callable[[Entry], Any]] = {
    "length": lambda entry: (len(entry[0]), entry[0]),
    "url": itemgetter(0),
}


def all_entries(ledger: sqlite3.Connection, options: Options) -> Supply:
    return Supply(page_entries(_rows(ledger, options)), options.max_urls_per_file)


def page_files(
    ledger: sqlite3.Connection, options: Options, baseline: Baseline, survey: Survey
) -> Iterator[File]:
    """Each file's name and entries, one file at a time."""
    if baseline.size and baseline.limit == options.max_urls_per_file:
        return _in_their_places(ledger, options, survey)
    return zip(survey.free_names(PAGES), all_entries(ledger, options).files(), strict=False)


def news_files(ledger: sqlite3.Connection, options: Options, survey: Survey) -> Iterator[File]:
    entries = news_entries(_rows(ledger, options, "media IS NOT NULL")) if options.news else ()
    supply = Supply(entries, min(MAX_NEWS_ENTRIES, options.max_urls_per_file))
    return zip(survey.free_names(NEWS), supply.files(), strict=False)


def _in_their_places(ledger: sqlite3.Connection, options: Options, survey: Survey) -> Iterator[File]:
    limit, sort_key = options.max_urls_per_file, _SORT_KEY[options.order]
    ledger.executescript("DROP TABLE IF EXISTS displaced; CREATE TABLE displaced (loc TEXT)")
    added = _rows(ledger, options, "loc IN (SELECT loc FROM changes WHERE change = 'added')")
    newcomers = Supply(page_entries(added), limit)
    order = f"number, {_SQL_ORDER[options.order]}"
    placed = ledger.execute(
        f"SELECT {_ROW}, number FROM urls JOIN published USING (loc) WHERE reason IS NULL"
        f" GROUP BY {order} ORDER BY {order}"
    )
    used = set()
    for number, rows in groupby(placed, itemgetter(-1)):
        members = Supply(page_entries(row[:-1] for row in rows), limit)
        if name := survey.name(PAGES, number):
            entries = members.take()
            if joining := newcomers.take(beside=entries):
                entries = sorted(entries + joining, key=sort_key)
            used.add(number)
            yield name, entries
        # Their entries have outgrown the file, or a stranger has taken its name.
        ledger.executemany("INSERT INTO displaced VALUES (?)", (entry[:1] for entry in members))
    displaced = page_entries(_rows(ledger, options, "loc IN displaced"))
    rest = Supply(chain(newcomers, displaced), limit)
    for name, entries in zip(survey.free_names(PAGES, used), rest.files(), strict=False):
        yield name, sorted(entries, key=sort_key)


def _rows(ledger: sqlite3.Connection, options: Options, condition: str = "1") -> sqlite3.Cursor:
    order = _SQL_ORDER[options.order]
    return ledger.execute(
        f"SELECT {_ROW} FROM urls WHERE reason IS NULL AND {condition} GROUP BY {order} ORDER BY {order}"
    )
