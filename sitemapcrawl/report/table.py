"""The page's table of URLs. The rows go in as JSON, which page.js searches, sorts and shows."""

import sqlite3

import msgspec

from sitemapcrawl.records.summary import Summary
from sitemapcrawl.report.markup import Html, download, hint, section, tag
from sitemapcrawl.report.text import meaning

# With no more than this, the page opens at once on a phone too.
MOST_ROWS = 20_000
MOST_CHARACTERS = 5_000_000

_COLUMNS = """substr(url, 1, 2100), coalesce(reason, 'listed'), status, depth,
              iif(reason IS NULL, coalesce(lastmod, ''), ''), substr(title, 1, 200),
              substr(iif(reason IN ('redirect', 'canonical'), '→ ' || target, detail), 1, 300),
              iif(reason IS NULL, '', referrer)"""
_HEADINGS = ("URL", "Result", "Status", "Depth", "Lastmod")


def url_table(ledger: sqlite3.Connection, summary: Summary) -> Html:
    rows = _rows(ledger, summary)
    scope = ""
    if left := summary.met - len(rows):
        scope = (
            f"This table has a sample of {len(rows):,} of the {summary.met:,} URLs, and leaves out {left:,}. "
        )
    results = [tag("option", "All", value=""), tag("option", "listed"), tag("option", "left out")]
    results += [tag("option", reason, title=meaning(reason)) for reason in summary.left_out]
    headings = [tag("th", tag("button", name, type="button"), scope="col") for name in _HEADINGS]
    data = msgspec.json.encode({"site": summary.site, "rows": rows}).decode().replace("<", "\\u003c")
    return section(
        "urls",
        "URLs",
        tag("p.hint", scope, download("pages.csv"), " has every URL.", id="scope"),
        tag(
            "div.controls",
            Html(
                '<input type="search" id="search" aria-label="Search" placeholder="Search URLs and titles">'
            ),
            tag("select", *results, id="result", aria_label="Result"),
            tag("span", id="matches", role="status"),
        ),
        tag("noscript", hint("The table needs JavaScript.")),
        tag("table", tag("thead", tag("tr", *headings)), tag("tbody"), id="table"),
        tag("button", "Show more", type="button", id="more", hidden=""),
        tag("script", Html(data), type="application/json", id="data"),
    )


def _rows(ledger: sqlite3.Connection, summary: Summary) -> list[tuple[object, ...]]:
    """The rarest result comes first, and each may fill an equal share of the room that is left."""
    rows: list[tuple[object, ...]] = []
    characters = MOST_CHARACTERS
    results = sorted([(None, summary.listed), *summary.left_out.items()], key=lambda result: result[1])
    for done, (reason, count) in enumerate(results):
        sharing = len(results) - done
        limit = min(count, (MOST_ROWS - len(rows)) // sharing)
        for_others = characters - characters // sharing
        for row in ledger.execute(f"SELECT {_COLUMNS} FROM urls WHERE reason IS ? LIMIT ?", (reason, limit)):
            characters -= len(row[0]) + len(row[5]) + len(row[6]) + len(row[7])
            rows.append(row)
            if characters < for_others:
                break
    return rows
