"""The page's charts: URLs by reason, status, depth and section."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator

from sitemapcrawl.records.summary import Summary
from sitemapcrawl.report.markup import Html, hint, join, section, tag
from sitemapcrawl.report.sections import Folder, folder_tree
from sitemapcrawl.report.text import meaning, short_url

DEEPEST = 10  # deeper pages share its bar
FOLDERS_A_LEVEL = 15

_LEGEND = tag("p.legend", tag("span.listed", "listed"), tag("span.out", "left out"))


def charts(ledger: sqlite3.Connection, summary: Summary) -> Html:
    by_status: dict[int, Folder] = defaultdict(lambda: Folder(""))
    by_depth: dict[int, Folder] = defaultdict(lambda: Folder(""))
    query = f"SELECT status, min(depth, {DEEPEST}), count(*), count(reason) FROM urls GROUP BY 1, 2"
    for status, depth, met, left_out in ledger.execute(query):
        for bar in (by_status[status], by_depth[depth]):
            bar.met += met
            bar.listed += met - left_out

    reasons = [(_reason("listed", "in the sitemap"), summary.listed, summary.listed)]
    reasons += [(_reason(reason, meaning(reason)), 0, count) for reason, count in summary.left_out.items()]
    statuses = [
        (str(status or "no reply"), bar.listed, bar.met)
        for status, bar in sorted(by_status.items(), key=lambda item: item[0] or 1000)
    ]
    depths = [
        (f"{depth}{'+' * (depth == DEEPEST)}", bar.listed, bar.met) for depth, bar in sorted(by_depth.items())
    ]
    return section(
        "overview",
        "Overview",
        _LEGEND,
        tag(
            "div.charts",
            _chart("reason", "By reason", reasons),
            _chart("status", "By status", statuses, "“No reply” includes those that were not requested."),
            _chart("depth", "By depth", depths, "Links from the start page, the way the crawl came."),
        ),
    )


def _reason(reason: str, words: str) -> Html:
    return join(tag("a", reason, href="#urls", data_result=reason), tag("small", words))


def _chart(
    name: str, title: str, bars: list[tuple[str, int, int]] | list[tuple[Html, int, int]], note: str = ""
) -> Html:
    longest = max((met for _, _, met in bars), default=0)
    rows = [
        tag(
            "tr",
            tag("th", label, scope="row"),
            tag("td", _bar(listed, met, longest)),
            tag("td.count", f"{met:,}"),
        )
        for label, listed, met in bars
    ]
    return tag(
        "figure", tag("figcaption", title), tag("table", *rows), hint(note) if note else "", id=f"by-{name}"
    )


def _bar(listed: int, met: int, longest: int) -> Html:
    parts = [
        tag(f"i.{kind}", style=f"width:{count / longest:.2%}")
        for kind, count in (("listed", listed), ("out", met - listed))
        if count
    ]
    return tag("span.bar", *parts, role="img", aria_label=f"{listed:,} listed, {met - listed:,} left out")


def sections(ledger: sqlite3.Connection, summary: Summary) -> Html:
    tops = folder_tree(ledger)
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
    rest = Folder("", folder.listed, folder.met)
    for child in folder.children[:FOLDERS_A_LEVEL]:
        rest.listed -= child.listed
        rest.met -= child.met
        yield _folder(child, child.url[len(folder.url) :], longest, level)
    if rest.met:
        yield tag("div.folder.rest", _folder_cells(rest, "the rest", longest, level))


def _folder_cells(folder: Folder, name: str, longest: int, level: int) -> Html:
    return join(
        tag("span.name", name, style=f"margin-left:{level * 1.1:.1f}em"),
        _bar(folder.listed, folder.met, longest),
        tag("span.count", f"{folder.listed:,}"),
        tag("span.count", f"{folder.met - folder.listed:,}"),
    )
