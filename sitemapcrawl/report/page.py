"""index.html: one page that needs no network, and whose policy lets no script but its own run."""

import sqlite3
from base64 import b64encode
from collections.abc import Iterator
from hashlib import sha256
from importlib.resources import files
from string import Template

from sitemapcrawl.records.summary import Summary
from sitemapcrawl.report import findings
from sitemapcrawl.report.charts import charts, sections
from sitemapcrawl.report.markup import Html, download, hint, join, tag
from sitemapcrawl.report.sheets import SHEETS
from sitemapcrawl.report.table import url_table
from sitemapcrawl.report.text import duration, files_text, plural

# Each part's id, its name in the menu, and what makes it.
_PARTS = (
    ("overview", "Overview", charts),
    ("sections", "Sections", sections),
    ("broken", "Broken links", findings.broken_links),
    ("redirects", "Redirects", findings.redirects),
    ("problems", "Problems", findings.problems),
    ("traps", "Traps", findings.traps),
    ("orphans", "Orphans", findings.orphans),
    ("changes", "Changes", findings.changes),
    ("urls", "URLs", url_table),
)


def report_page(ledger: sqlite3.Connection | None, summary: Summary) -> str:
    body = [_result(summary)]
    if ledger is not None:
        body += _details(ledger, summary)
    script = _asset("page.js") if ledger is not None else ""
    return Template(_asset("page.html")).substitute(
        site=join(summary.site),
        when=join(_when(summary)),
        body=join(*body),
        downloads=join(*map(download, [*SHEETS, "summary.json"])),
        style=_asset("page.css"),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )


def _asset(name: str) -> str:
    return files("sitemapcrawl.report").joinpath(name).read_text("utf-8")


def _when(summary: Summary) -> str:
    finished = summary.finished.replace("T", " ").replace("Z", " UTC")
    return f"{finished} · run {summary.run} · {duration(summary.seconds)}" if summary.run else finished


def _result(summary: Summary) -> Html:
    notices = [tag("div.notice", _paragraphs(notice)) for notice in summary.notices]
    if not summary.published:
        headline = tag("h2", "No sitemap was published")
        return tag(
            "section", tag("div.result.bad", headline, _paragraphs(summary.error)), *notices, id="outcome"
        )
    parts = [tag("h2", f"Published {plural(summary.listed, 'URL')}")]
    parts.append(tag("p", files_text(summary) if summary.files else "Written to standard output."))
    steps = []
    if summary.sitemap_url:
        line = tag("code.line", f"Sitemap: {summary.sitemap_url}")
        steps.append(tag("li", "Serve the files at this address, and put the line in robots.txt: ", line))
    if summary.broken_links:
        steps.append(
            tag("li", "Fix ", tag("a", plural(summary.broken_links, "broken link"), href="#broken"), ".")
        )
    if steps:
        parts.append(tag("ul", *steps))
    return tag("section", tag("div.result.good", *parts), *notices, id="outcome")


def _paragraphs(text: str) -> Html:
    return join(*(tag("p.message", line) for line in text.split("\n") if line))


def _details(ledger: sqlite3.Connection, summary: Summary) -> Iterator[Html]:
    parts = [(name, title, make(ledger, summary)) for name, title, make in _PARTS]
    yield tag("dl.tiles", *_tiles(summary))
    yield tag(
        "nav", *(tag("a", title, href=f"#{name}") for name, title, part in parts if part), aria_label="Parts"
    )
    yield from (part for _, _, part in parts if part)
    if clean := [title.lower() for name, title, part in parts if not part and name != "changes"]:
        yield hint(f"Nothing to report on: {', '.join(clean)}.")


def _tiles(summary: Summary) -> Iterator[Html]:
    counts = {
        "Listed" if summary.published else "To list": summary.listed,
        "Left out": summary.met - summary.listed,
        "Broken links": summary.broken_links,
    }
    if not summary.first:
        counts |= {"Added": summary.added, "Changed": summary.changed, "Removed": summary.removed}
    for label, count in counts.items():
        yield tag("div", tag("dt", label), tag("dd", f"{count:,}"))
