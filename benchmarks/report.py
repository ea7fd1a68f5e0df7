"""What the report adds to the JDK crawl, and how long `explain` takes at a million URLs, on both stores."""

import argparse
import statistics
import time
from contextlib import closing
from pathlib import Path

import msgspec

from benchmarks.harness import JDK, scratch, served, timed, timed_crawl
from sitemapcrawl.ledger.build import build_ledger
from sitemapcrawl.options.model import Options
from sitemapcrawl.policy.robots import Robots
from sitemapcrawl.publish.publisher import publish
from sitemapcrawl.records.site import Site
from sitemapcrawl.store.connect import open_store
from sitemapcrawl.urls.scope import Scope
from tests.support.redis import RedisServer
from tests.support.runs import BIN, crawl_command

BASE = "https://example.com/view"


def report_seconds(url, folder, pages):
    """No option turns the report off, so its steps are timed again, on the ledger of the finished crawl."""
    paths = {"state": folder / ".sitemapcrawl", "output": folder / "again", "report": folder / "report-again"}
    options = Options(url=url, **{name: str(path) for name, path in paths.items()})
    with closing(open_store(options, {})) as store:
        site, run, now = msgspec.json.decode(store.blob("site"), type=Site), store.state().run, time.time()
        ledger = build_ledger(store, run, Scope(options, site), Robots(), now)
        publication = publish(ledger, store, options, site, now, lambda: True, {})

    started = time.perf_counter()
    # Their import is part of the cost, and the first round bears it.
    from sitemapcrawl.report.summary import summarize
    from sitemapcrawl.report.verdicts import verdict_blobs
    from sitemapcrawl.report.write import write_report

    summary = summarize(ledger, publication, options, site, run, now)
    write_report(ledger, summary, options)
    verdict_blobs(ledger)
    seconds = time.perf_counter() - started
    assert summary.published and summary.listed == pages
    assert (paths["report"] / "pages.csv").read_bytes().count(b"\n") == summary.met + 1
    return seconds


def report_share(root, rounds):
    print("\nThe report's share\n\n| Pages | Crawl s | Of which the report s | It adds |\n|---|---|---|---|")
    with served(root) as nginx:
        for _ in range(rounds):
            with scratch() as folder:
                crawl = timed_crawl(nginx.url, folder, concurrency=32)
                report = report_seconds(nginx.url, folder, crawl.pages)
            print(
                f"| {crawl.pages:,} | {crawl.wall:.2f} | {report:.3f} | {report / (crawl.wall - report):.1%} |"
            )


def explain_times(rows, rounds):
    questions = {
        "listed": (f"{BASE}/doi:10.5063/{rows // 2 | 1}", "Listed in sitemap"),
        "archived": ("doi:10.5063/10", "Not listed: archived"),
        "denied": ("doi:10.5063/14", "Not listed: denied"),
        "never met": (f"{BASE}/Other", "never met it"),
    }
    print(f"\n`explain` at {rows:,} URLs, whole process, wall s\n\n| Store | {' | '.join(questions)} | MB |")
    print("|---" * (len(questions) + 2) + "|")
    with scratch() as folder, RedisServer(folder / "redis") as redis:
        with (folder / "objects.csv").open("w") as file:
            file.write("id,lastmod,archived\n")
            file.writelines(f"doi:10.5063/{row},2020-01-02,{row % 10 == 0}\n" for row in range(rows))
        for store, settings in (("SQLite", {}), ("Redis", {"REDIS_URL": redis.url})):
            timed(crawl_command(None, settings, catalog="objects.csv", entry_base=BASE, deny="4$"), folder)
            explain = [BIN / "sitemapcrawl", "explain", *(f"-s{name}={to}" for name, to in settings.items())]
            walls, megabytes = [], 0
            for typed, answer in questions.values():
                timings = [timed([*explain, typed], folder) for _ in range(rounds)]
                assert answer in timings[0].output, timings[0].output
                walls.append(f"{statistics.median(timing.wall for timing in timings):.2f}")
                megabytes = max(megabytes, timings[0].megabytes)
            print(f"| {store} | {' | '.join(walls)} | {megabytes:.0f} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--site", type=Path, default=JDK, help="the folder of pages to crawl")
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    report_share(args.site, args.rounds)
    explain_times(args.rows, args.rounds)


if __name__ == "__main__":
    main()
