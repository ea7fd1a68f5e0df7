"""A refresh of an unchanged manual against its first crawl: time, and bytes sent by nginx."""

import argparse
import statistics
import time
from collections import Counter

from benchmarks.harness import print_table, race, scratch, served, timed_crawl
from tests.support.nginx import MANUALS

MOST_BYTES, MOST_TIME = 0.03, 0.60


def published(folder):
    return {path.name: path.read_bytes() for path in (folder / "sitemaps").iterdir()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--manual", choices=MANUALS, default="openjdk-17-doc")
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()

    sent = {"first crawl": [], "refresh": []}
    statuses = {}
    with served(MANUALS[args.manual]) as nginx, scratch() as work:

        def crawl(name):
            folder = work / str(len(sent[name]))  # a round's two crawls share one
            folder.mkdir(exist_ok=True)
            before = published(folder) if name == "refresh" else None
            timing = timed_crawl(nginx.url, folder)
            assert before in (None, published(folder)), "the refresh changed the sitemap"
            time.sleep(0.5)  # nginx buffers its log
            log = nginx.take_log()
            sent[name].append(sum(size for _, size, _ in log))
            statuses[name] = dict(Counter(status for status, _, _ in log))
            return timing

        timings = race({name: lambda name=name: crawl(name) for name in sent}, args.rounds)

    print_table(f"Refresh of {args.manual}", timings)
    first, refresh = (statistics.median(sizes) for sizes in sent.values())
    print(f"\nStatuses: {statuses}")
    print(f"Bytes sent: {refresh:,.0f} of {first:,.0f}, {refresh / first:.2%} (at most {MOST_BYTES:.0%})")
    print(f"Time: {timings['refresh'].wall / timings['first crawl'].wall:.0%} (at most {MOST_TIME:.0%})")


if __name__ == "__main__":
    main()
