"""The page's charts: URLs by reason, status, depth and section."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence

from sitemapcrawl.records.summary import Summary
from sitemapcrawl.report.markup import Html, hint, join, section, tag
from sitemapcrawl.report.sections import Count, Folder, folder_tree
from sitemapcrawl.report.tally import DEEPEST, tallies
from sitemapcrawl.report.text import meaning, short_url

FOLDERS_A_LEVEL = 15

_LEGEND = tag("p.legend", tag("span.listed", "listed"), tag("span.out", "left out"))


def charts(ledger: sqlite3.Connection, summary: Summary) -> Html:
    by_status: dict[int, Count] = defaultdict(Count)
    by_depth: dict[int, Count] = defaultdict(Count)
    for tally in tallies(ledger):
        for count in (by_status[tally.status], by_depth[tally.depth]):
            count.met += tally.urls
            count.listed += 0 if tally.reason else tally.urls

    about_listed = "in the sitemap" if summary.published else "would have been in the sitemap"
    reasons = [(_reason("listed", about_listed), Count(summary.listed, summary.listed))]
    reasons += [(_reason(reason, meaning(reason)), Count(0, met)) for reason, met in summary.left_out.items()]
    statuses = [
        (str(status or "none"), by_status[status])
        for status in sorted(by_status, key=lambda code: code or 1000)
    ]
    depths = [(f"{depth}{'+' * (depth == DEEPEST)}", by_depth[depth]) for depth in sorted(by_depth)]
    return section(
        "overview",
        "Overview",
        _LEGEND,
        tag(
            "div.charts",
            _chart("reason", reasons),
            _chart("status", statuses, "None: not requested, or no reply came." * (0 in by_status)),
            _chart("depth", depths, "Links from the start page."),
        ),
    )


def _reason(reason: str, words: str) -> Html:
    return join(tag("a", reason, href="#urls", data_result=reason), tag("small", words))


def _chart(name: str, bars: Sequence[tuple[str, Count]], note: str = "") -> Html:
    longest = max((count.met for _, count in bars), default=0)
    rows = [
        tag(
            "tr",
            tag("th", label, scope="row"),
            tag("td", _bar(count, longest)),
            tag("td.count", f"{count.met:,}"),
        )
        for label, count in bars
    ]
    caption = tag("figcaption", f"By {name}")
    return tag("figure", caption, tag("table", *rows), hint(note) if note else "", id=f"by-{name}")


def _bar(count: Count, longest: int) -> Html:
    listed, out = count.listed, count.met - count.listed
    parts = [
        tag(f"i.{kind}", style=f"width:{urls / longest:.2%}")
        for kind, urls in (("listed", listed), ("out", out))
        if urls
    ]
    return tag("span.bar", *parts, role="img", aria_label=f"{listed:,} listed, {out:,} left out")


def sections(ledger: sqlite3.Connection, summary: Summary) -> Html:
    tops = folder_tree(ledger, summary)
    longest = max((top.met for top in tops), default=0)
    head = tag(
        "div.folder.head",
        tag("span", "Folder"),
        tag("span"),
        tag("span.count", "Listed"),
        tag("span.count", "Left out"),
    )
    trees = [_folder(top, short_url(top.url, summary.site), longest, level=0) for top in tops]
    return section("sections", "Sections", tag("div.tree", head, *trees))


def _folder(folder: Folder, name: str, longest: int, level: int) -> Html:
    cells = _folder_cells(folder, name, longest, level)
    if not folder.children:
        return tag("div.folder", cells)
    inside = _inside(folder, longest, level + 1)
    return tag("details", tag("summary.folder", cells), *inside, **({} if level else {"open": ""}))


def _inside(folder: Folder, longest: int, level: int) -> Iterator[Html]:
    rest = Count(folder.listed, folder.met)
    for child in folder.children[:FOLDERS_A_LEVEL]:
        rest.listed -= child.listed
        rest.met -= child.met
        yield _folder(child, child.url[len(folder.url) :], longest, level)
    if rest.met:
        yield tag("div.folder.rest", _folder_cells(rest, "the rest", longest, level))


def _folder_cells(folder: Count, name: str, longest: int, level: int) -> Html:
    return join(
        tag("span.name", name, style=f"margin-left:{level * 1.1:.1f}em"),
        _bar(folder, longest),
        tag("span.count", f"{folder.listed:,}"),
        tag("span.count", f"{folder.met - folder.listed:,}"),
    )
