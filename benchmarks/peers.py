"""Debian's manuals, against a stock CrawlSpider, spider-rs and wget2."""

import argparse
import subprocess
import time
from functools import partial
from pathlib import Path

from benchmarks.harness import WORK, print_table, race, scratch, served, timed, timed_crawl
from tests.support.nginx import MANUALS
from tests.support.runs import BIN

CONCURRENCY = 32
SPIDER_RS = "@spider-rs/spider-rs@0.0.157"  # later versions lack the Linux binary
CRAWL_WITH_SPIDER_RS = "new (require('@spider-rs/spider-rs').Website)(process.argv[1]).build().crawl()"
STOCK = "CrawlSpider"


def stock(url=None, settings=None):
    limits = dict.fromkeys(("CONCURRENT_REQUESTS", "CONCURRENT_REQUESTS_PER_DOMAIN"), CONCURRENCY)
    command = [BIN / "scrapy", "runspider", Path(__file__).with_name("stock_spider.py")]
    command += [f"--set={name}={value}" for name, value in (limits | (settings or {})).items()]
    command += ["-a", f"url={url}"] if url else []
    with scratch() as folder:
        return timed(command, folder, {"SCRAPY_SETTINGS_MODULE": "scrapy.settings.default_settings"})


def spider_rs(url):
    folder = WORK / "spider-rs"
    if not (folder / "node_modules").exists():
        folder.mkdir(parents=True, exist_ok=True)
        subprocess.run(
            ["npm", "install", "--silent", "--no-package-lock", "--prefix", folder, SPIDER_RS], check=True
        )
    return timed(["node", "-e", CRAWL_WITH_SPIDER_RS, url], folder)


def wget2(url):
    with scratch() as folder:  # 8 is its status for a 404
        return timed(
            ["wget2", "-q", "-r", "-l", "0", "--max-threads=8", "--delete-after", url], folder, accept=(0, 8)
        )


def pages_served(nginx):
    time.sleep(0.4)  # nginx buffers its log
    paths = {
        path.partition("?")[0].removesuffix("index.html")
        for status, _, path in nginx.take_log()
        if status == 200
    }
    return {path for path in paths if path.endswith((".html", "/"))}


def compare(manual, rounds, with_stock):
    """The server's log says what each contestant fetched. One that missed over 1% of our pages is named."""
    fetched = {}

    def watched(name, contestant):
        timing = contestant(nginx.url)
        fetched[name] = pages_served(nginx)
        timing.pages = len(fetched[name])
        return timing

    contestants = {
        "sitemapcrawl": partial(timed_crawl, concurrency=CONCURRENCY),
        "sitemapcrawl, default options": timed_crawl,
        "sitemapcrawl, workers=2": partial(timed_crawl, concurrency=CONCURRENCY, workers=2),
        "spider-rs": spider_rs,
        "wget2": wget2,
        **({STOCK: stock} if with_stock else {}),
    }
    with served(MANUALS[manual]) as nginx:
        timings = race(
            {name: partial(watched, name, run) for name, run in contestants.items()}, rounds, [STOCK]
        )
    print_table(manual, timings)
    ours = fetched["sitemapcrawl"]
    assert ours == fetched["sitemapcrawl, workers=2"] == fetched["sitemapcrawl, default options"]
    for name, pages in fetched.items():
        if len(ours - pages) > len(ours) / 100:
            print(f"\nNot comparable: {name} missed {len(ours - pages):,} of the {len(ours):,} pages.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--manual", choices=MANUALS, action="append")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--no-stock", action="store_true", help="it takes minutes")
    args = parser.parse_args()
    for manual in args.manual or MANUALS:
        compare(manual, args.rounds, not args.no_stock)


if __name__ == "__main__":
    main()
