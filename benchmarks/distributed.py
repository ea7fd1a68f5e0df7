"""One worker on Redis against scrapy-redis, and the cost of coordinating eight.

python -m benchmarks.distributed [speed] [scaling] [--site NAME] [--pages 15000] [--latency 0.25]
"""

import argparse
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial

from benchmarks.harness import Timing, print_table, race, scratch, served, timed, timed_crawl
from benchmarks.peers import CONCURRENCY, pages_served, stock
from tests.distributed.tree import tree
from tests.support.nginx import MANUALS
from tests.support.redis import RedisServer
from tests.support.runs import crawl_command, path_of, read_entries
from tests.support.server import Server

STOCK = "CrawlSpider + scrapy-redis"
SCRAPY_REDIS = {  # as its README sets it up
    "SCHEDULER": "scrapy_redis.scheduler.Scheduler",
    "DUPEFILTER_CLASS": "scrapy_redis.dupefilter.RFPDupeFilter",
}
SLOTS_A_WORKER = 8


@contextmanager
def fresh_redis():
    with scratch() as folder, RedisServer(folder / "redis") as server:
        yield folder, {"REDIS_URL": server.url}


def listed(folder):
    return {path_of(entry.findtext("{*}loc")) for entry in read_entries(folder / "sitemaps")}


def speed(site):
    fetched = {}

    def on_redis(name, contestant):
        with fresh_redis() as (_, settings):
            timing = contestant(settings)
        fetched[name] = pages_served(nginx)
        timing.pages = len(fetched[name])
        return timing

    contestants = {
        "sitemapcrawl on Redis": lambda redis: timed_crawl(
            nginx.url, settings=redis, concurrency=CONCURRENCY
        ),
        STOCK: lambda redis: stock(nginx.url, redis | SCRAPY_REDIS),
    }
    with served(MANUALS[site]) as nginx:
        timings = race(
            {name: partial(on_redis, name, run) for name, run in contestants.items()}, once=[STOCK]
        )
    ours, theirs = fetched.values()
    assert len(ours ^ theirs) <= 5, ours ^ theirs
    print_table(f"{site}, {CONCURRENCY} requests in flight. CPU is the crawler's, without Redis's.", timings)


def team(workers, pages, latency):
    """Separate commands, started together. Also gives the rate without the first and last tenth."""
    with closing(Server(tree(pages, latency, fanout=10))) as site, fresh_redis() as (folder, settings):
        command = crawl_command(site.url, settings, run="timed", concurrency=workers * SLOTS_A_WORKER)
        with ThreadPoolExecutor(workers) as pool:
            each = list(pool.map(lambda _: timed(command, folder), range(workers)))
        assert listed(folder) == site.pages.keys()
    assert max(hit.in_flight for hit in site.hits) <= workers * SLOTS_A_WORKER
    middle = site.hits[pages // 10 : -pages // 10]
    whole = Timing(
        max(one.wall for one in each), sum(one.cpu for one in each), max(one.megabytes for one in each)
    )
    whole.pages = pages
    return whole, (len(middle) - 1) / (middle[-1].started - middle[0].started)


def scaling(pages, latency):
    (eight, eight_rate), (one, one_rate) = (team(workers, pages, latency) for workers in (8, 1))
    title = f"The cost of coordination: {latency} s a page, {SLOTS_A_WORKER} requests in flight a worker"
    print_table(title, {"8 workers": eight, "1 worker": one})
    print(f"\nPages a second in mid-crawl: {eight_rate:.1f} and {one_rate:.1f}, {eight_rate / one_rate:.2f}x")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["speed", "scaling"])
    parser.add_argument("--site", choices=MANUALS, default="openjdk-17-doc")
    parser.add_argument("--pages", type=int, default=10_000)
    parser.add_argument("--latency", type=float, default=0.25)
    args = parser.parse_args()
    if "speed" in args.parts:
        speed(args.site)
    if "scaling" in args.parts:
        scaling(args.pages, args.latency)
