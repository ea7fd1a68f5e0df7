"""Ledgers written by hand, for tests that need no crawl."""

from sitemapcrawl.ledger.tables import empty_ledger
from sitemapcrawl.options.model import Options
from sitemapcrawl.records.outcome import Publication
from sitemapcrawl.records.site import Site
from sitemapcrawl.report.summary import summarize
from sitemapcrawl.report.write import write_report
from sitemapcrawl.store.base import Run
from sitemapcrawl.urls.keys import pack_keys, url_key

ORIGIN = "https://example.com"
SITE = Site(ORIGIN, ORIGIN + "/", ORIGIN + "/", ORIGIN + "/")
FILES = ["sitemap.xml", "sitemap1.xml"]
PUBLISHED = Publication(output="sitemaps", index_url=ORIGIN + "/sitemap.xml", files=FILES, rewritten=FILES)
STARTED = 1_700_000_000


def absolute(path):
    return ORIGIN + path if path.startswith("/") else path


def ledger_of(urls, changes=(), problems=(), notices=()):
    """`urls` maps a path to its columns. `links`, `target` and `referrer` take paths too."""
    ledger = empty_ledger()
    for path, columns in urls.items():
        url = absolute(path)
        row = {"key": url_key(url), "url": url, "loc": url, "via": "link", "status": 200} | columns
        links = pack_keys([url_key(absolute(link)) for link in row.pop("links", ())])
        ledger.execute("INSERT INTO links VALUES (?, ?)", (row["key"], links))
        row["referrer"] = absolute(row.get("referrer", ""))
        row["target"] = absolute(row.get("target", ""))
        row["target_key"] = url_key(row["target"]) if row["target"].startswith(ORIGIN) else None
        ledger.execute(f"INSERT INTO urls ({','.join(row)}) VALUES (:{', :'.join(row)})", row)
    ledger.executemany("INSERT INTO changes VALUES (?, ?, ?)", [(a, absolute(b), c) for a, b, c in changes])
    ledger.executemany("INSERT INTO problems VALUES (?, ?, ?)", [(a, absolute(b), c) for a, b, c in problems])
    ledger.executemany("INSERT INTO notices VALUES (?)", [(text,) for text in notices])
    return ledger


def summary_of(ledger, publication=PUBLISHED, report="sitemap-report"):
    return summarize(
        ledger, publication, Options(report=report), SITE, Run(2, "", STARTED, {}), STARTED + 4.2
    )


def report_on(ledger, folder, publication=PUBLISHED):
    summary = summary_of(ledger, publication, str(folder))
    write_report(ledger, summary, Options(report=str(folder)))
    return summary


def redirect(target, **columns):
    return {"reason": "redirect", "status": 301, "target": target} | columns


GONE = {"reason": "not_found", "status": 404}


def messy_ledger():
    return ledger_of(
        {
            "/": {"via": "start", "title": "Home", "links": ["/gone", "/old", "/docs/a", "http://[oops"]},
            "/docs/a": {"title": "Apples", "depth": 1, "links": ["/gone", "/older", "/moved", "/loop"]},
            "/docs/b": {"title": "Thé", "depth": 10, "lastmod": "2020-01-02", "referrer": "/docs/a"},
            "/docs/deep/c": {"depth": 2, "failed": 1, "status": 503, "detail": "HTTP 503"},
            "/docs/private": {"reason": "robots", "status": 0, "detail": "Disallow: /docs/private"},
            "/gone": GONE | {"depth": 1, "referrer": "/"},
            "/older": redirect("/old"),
            "/old": redirect("/lost"),
            "/lost": GONE | {"via": "redirect"},
            "/moved": redirect("/docs/b"),
            "/out": redirect("https://other.test/"),
            "/loop": redirect("/loop2"),
            "/loop2": redirect("/loop", reason="redirect_loop"),
            "/seed": GONE | {"via": "seed"},
            "/cal?d=1": {"reason": "trap", "status": 0, "detail": "/cal?d=*"},
            "/cal?d=2": {"reason": "trap", "status": 0, "detail": "/cal?d=*"},
            "http://[oops": {"reason": "invalid_url", "status": 0, "referrer": "/"},
        },
        changes=[("added", "/docs/b", None), ("changed", "/", None), ("removed", "/gone", "not_found")],
        problems=[
            ("canonical", "/docs/a", "its canonical answers 404"),
            ("orphan", "/docs/deep/c", "a seed"),
        ],
        notices=["A calendar was cut."],
    )
