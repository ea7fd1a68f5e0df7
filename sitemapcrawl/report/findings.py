"""The page's lists of what to look into. Each is empty where there is nothing to show."""

import sqlite3
from collections.abc import Iterator

from sitemapcrawl.records.summary import Summary
from sitemapcrawl.report.broken import worst_broken
from sitemapcrawl.report.markup import Html, hint, join, link, listing, section, tag
from sitemapcrawl.report.text import changes_text, meaning, plural

MOST_ROWS = 200
MOST_HOLDERS = 3
MOST_HOPS = 12

_REDIRECTS = "('redirect', 'redirect_loop')"


def broken_links(ledger: sqlite3.Connection, summary: Summary) -> Html | None:
    if not summary.broken_links:
        return None
    rows = []
    for broken in worst_broken(ledger, MOST_ROWS, MOST_HOLDERS):
        holders = [tag("div", link(page, summary.site)) for page in broken.found_on]
        if others := broken.pages - len(holders):
            holders.append(tag("small", f"and {plural(others, 'other page')}"))
        fault = tag("span.badge.bad", broken.fault, title=meaning(broken.reason))
        rows.append((join(fault, link(broken.url, summary.site)), tag("div.holders", *holders)))
    return section(
        "broken",
        "Broken links",
        hint("Each broken URL, with the pages that link to it, directly or through a redirect."),
        listing(rows, summary.broken_links, "broken-links.csv"),
    )


def redirects(ledger: sqlite3.Connection, summary: Summary) -> Html | None:
    if not summary.left_out.keys() & {"redirect", "redirect_loop"}:
        return None
    starts = ledger.execute(
        f"""SELECT start.key, count(*) OVER ()
            FROM urls AS start LEFT JOIN urls AS next ON next.key = start.target_key
            WHERE start.reason = 'redirect_loop' OR (start.reason = 'redirect' AND start.via != 'redirect')
            ORDER BY coalesce(next.reason, '') IN {_REDIRECTS} DESC, start.url LIMIT {MOST_ROWS}"""
    ).fetchall()
    if not starts:
        return None
    return section(
        "redirects",
        "Redirects",
        hint("Chains come first. Link to where they end."),
        listing([[join(*_hops(ledger, key, summary.site))] for key, _ in starts], starts[0][1], "pages.csv"),
    )


def _hops(ledger: sqlite3.Connection, key: int, site: str) -> Iterator[Html]:
    query = "SELECT url, status, reason, target, target_key FROM urls WHERE key = ?"
    row = ledger.execute(query, (key,)).fetchone()
    seen = set()
    for _ in range(MOST_HOPS):
        url, status, reason, target, target_key = row
        yield link(url, site)
        if reason not in ("redirect", "redirect_loop") or not target or url in seen:
            yield tag("span.badge.end" if reason else "span.badge.end.good", reason or "listed")
            return
        seen.add(url)
        yield tag("span.hop", f"{'refresh' if status == 200 else status} →")
        if not (row := ledger.execute(query, (target_key,)).fetchone()):
            yield link(target, site)
            return
    yield Html("…")


def problems(ledger: sqlite3.Connection, summary: Summary) -> Html | None:
    parts = [
        join(tag("h3", f"{kind} ({count:,})"), _problems_of_kind(ledger, summary, kind))
        for kind, count in summary.problems.items()
        if kind != "orphan"
    ]
    return section("problems", "Problems", *parts) if parts else None


def orphans(ledger: sqlite3.Connection, summary: Summary) -> Html | None:
    if "orphan" not in summary.problems:
        return None
    about = hint("No link leads to these from the start page.")
    return section("orphans", "Orphans", about, _problems_of_kind(ledger, summary, "orphan"))


def _problems_of_kind(ledger: sqlite3.Connection, summary: Summary, kind: str) -> Html:
    query = f"SELECT url, substr(detail, 1, 500) FROM problems WHERE kind = ? ORDER BY url LIMIT {MOST_ROWS}"
    rows = [(link(url, summary.site), detail) for url, detail in ledger.execute(query, (kind,))]
    return listing(rows, summary.problems[kind], "problems.csv")


def traps(ledger: sqlite3.Connection, summary: Summary) -> Html | None:
    if "trap" not in summary.left_out:
        return None
    families = ledger.execute(
        f"""SELECT detail, count(*), min(url), count(*) OVER () FROM urls WHERE reason = 'trap'
            GROUP BY detail ORDER BY 2 DESC, 1 LIMIT {MOST_ROWS}"""
    ).fetchall()
    rows = [
        (tag("span.url", pattern), join(f"{plural(count, 'URL')} cut, such as ", link(example, summary.site)))
        for pattern, count, example, _ in families
    ]
    about = hint("Endless families of URLs that yielded nothing new, so the crawl cut them.")
    return section("traps", "Traps", about, listing(rows, families[0][3], "pages.csv"))


def changes(ledger: sqlite3.Connection, summary: Summary) -> Html | None:
    counts = {"removed": summary.removed, "added": summary.added, "changed": summary.changed}
    if summary.first or not any(counts.values()):
        return None
    about = "Since the last sitemap" if summary.published else "Held back; publishing would have meant"
    parts = [hint(f"{about}: {changes_text(summary)}.")]
    query = f"SELECT loc, reason FROM changes WHERE change = ? ORDER BY loc LIMIT {MOST_ROWS}"
    for change, count in counts.items():
        if count:
            rows = [
                (link(loc, summary.site), *([f"{reason}: {meaning(reason)}"] if reason else []))
                for loc, reason in ledger.execute(query, (change,))
            ]
            parts += [tag("h3", f"{change.title()} ({count:,})"), listing(rows, count, "changes.csv")]
    return section("changes", "Changes", *parts)
