"""The report's CSV files. SQLite puts each line together, several times faster than the csv module does."""

import codecs
import re
import sqlite3
from collections.abc import Iterator
from typing import NamedTuple

from sitemapcrawl.report.broken import trace_broken_links
from sitemapcrawl.report.text import printable

# Sorting more rows than this would take longer than writing them.
SORTED_UP_TO = 200_000

# Where a spreadsheet would start a formula: in a cell, or after a semicolon where that separates cells.
_FORMULA = re.compile(r'(?:^|;)(?=[\s"]*[-=+@\uff0b\uff0d\uff1d\uff20])')


def cell(text: str) -> str:
    """A site's text as a quoted cell that a spreadsheet shows as text."""
    text = printable(text)
    if ";" in text or not text[:1].isalnum():
        text = _FORMULA.sub(r"\g<0>'", text)
    return '"' + text.replace('"', '""') + '"'


def _text(column: str) -> str:
    return f"iif({column} > '', cell({column}), '')"


def _url(column: str, *, checked: str = "1") -> str:
    """A normalized URL starts with its scheme, and has no quote or control character to escape."""
    plain = f"{checked} AND {column} >= 'http' AND {column} < 'httq' AND NOT instr({column}, ';')"
    return f"""iif({plain}, '"' || {column} || '"', {_text(column)})"""


class Sheet(NamedTuple):
    columns: dict[str, str]  # each one's SQL; NULL is an empty cell
    rows: str
    order: str


_VALID = "urls.reason IS NOT 'invalid_url'"

SHEETS = {
    "pages.csv": Sheet(
        {
            "url": _url("url", checked=_VALID),
            "status": "nullif(status, 0)",
            "listed": "iif(reason IS NULL, 'true', 'false')",
            "reason": "reason",
            "referrer": _url("referrer"),
            "detail": _text("detail"),
            "target": _text("target"),
            "depth": "depth",
            "via": "via",
            "lastmod": "iif(reason IS NULL, lastmod, NULL)",
            "published_as": f"iif(reason IS NULL AND loc != url, {_url('loc')}, NULL)",
            "title": _text("title"),
        },
        "urls",
        "url",
    ),
    "changes.csv": Sheet(
        {"change": "change", "url": _url("loc"), "reason": "reason"}, "changes", "change, loc"
    ),
    "broken-links.csv": Sheet(
        {
            "page": _url("holder.url"),
            "link": _url("linked.url", checked="linked.reason != 'invalid_url'"),
            "ends_at": f"iif(link != broken, {_text('urls.url')}, NULL)",
            "status": "nullif(urls.status, 0)",
            "reason": "urls.reason",
            "detail": _text("urls.detail"),
        },
        """broken_links JOIN dead_ends USING (link) JOIN urls AS holder ON holder.key = page
           JOIN urls AS linked ON linked.key = link JOIN urls ON urls.key = broken""",
        "holder.url, linked.url",
    ),
    "problems.csv": Sheet(
        {"kind": "kind", "url": _text("url"), "detail": _text("detail")}, "problems", "kind, url"
    ),
}


def csv_chunks(ledger: sqlite3.Connection | None, sheet: Sheet) -> Iterator[bytes]:
    # Excel reads a file with no byte order mark in the local code page.
    yield codecs.BOM_UTF8 + ",".join(sheet.columns).encode() + b"\r\n"
    if ledger is None:
        return
    trace_broken_links(ledger)
    ledger.create_function("cell", 1, cell, deterministic=True)
    (count,) = ledger.execute(f"SELECT count(*) FROM {sheet.rows}").fetchone()
    order = f"ORDER BY {sheet.order}" if count <= SORTED_UP_TO else ""
    line = f"printf(?, {', '.join(sheet.columns.values())})"
    lines = ledger.execute(
        f"SELECT CAST({line} AS BLOB) FROM {sheet.rows} {order}",
        (",".join(["%s"] * len(sheet.columns)) + "\r\n",),
    )
    while batch := lines.fetchmany(2000):
        yield b"".join([line for (line,) in batch])
