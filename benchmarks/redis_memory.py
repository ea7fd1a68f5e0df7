"""Redis memory and commands a page: python -m benchmarks.redis_memory [--pages 1000000] [--manuals]

The first table drives the store with generated pages, as one of eight workers would. With --manuals, real
crawls show how far real pages are from those.
"""

import argparse
import random
import string
from contextlib import closing

from benchmarks.harness import scratch, served, timed_crawl
from sitemapcrawl.records.content import Content, History
from sitemapcrawl.records.page import Page, Task
from sitemapcrawl.store.base import Admission, Commit, Offer, Run, Worker
from sitemapcrawl.store.redis import KEY_NAMES, RedisStore, key_of
from sitemapcrawl.urls.keys import hash64, pack_keys
from tests.support.nginx import MANUALS
from tests.support.redis import RedisServer

ORIGIN = "https://www.example.com"
NAVIGATION, CHILDREN, OTHERS = 40, 4, 16  # a page's links
OFFERED_OTHERS = 7  # with the children, each URL is offered 8 times: once by each worker
BATCH = 50
NOW = 1.8e9

_dice = random.Random(0)
WORDS = ["".join(_dice.choices(string.ascii_lowercase, k=_dice.randint(4, 9))) for _ in range(4096)]


def path_of(number):
    bits = hash64(str(number))
    a, b, c, d = (WORDS[bits >> shift & 4095] for shift in (0, 12, 24, 36))
    return f"/{WORDS[number % 12]}/{a}-{b}-{c}-{d}-{number}.html"


class Site:
    def __init__(self, size):
        self.paths = [path_of(number) for number in range(size)]
        self.keys = [hash64(ORIGIN + path) for path in self.paths]
        self.dice = random.Random(1)

    def admission(self, number, referrer=""):
        key = self.keys[number]
        return Admission(key, Task(key, ORIGIN + self.paths[number], 5, referrer))

    def commit(self, claim):
        task, size = claim.task, len(self.paths)
        number = int(task.url.removesuffix(".html").rpartition("-")[2])
        children = range(number * CHILDREN + 1, min(size, (number + 1) * CHILDREN + 1))
        others = [self.dice.randrange(size) for _ in range(OTHERS + CHILDREN - len(children))]
        linked = [*range(NAVIGATION), *children, *others]
        digest = hash64(task.url + "#")
        content = Content(
            "html",
            signature="1:0123456789abcdef",
            digest=digest,
            title=" ".join(self.dice.choices(WORDS, k=7)),
            etag=f'"{digest:x}"',
            last_modified="Tue, 05 Jan 2027 08:00:00 GMT",
            header_date=NOW,
            hrefs=[self.paths[each] for each in linked],
        )
        page = Page(
            task.key,
            task.url,
            run=1,
            history=History(NOW, "header", digest, NOW),
            status=200,
            depth=task.depth,
            referrer=task.referrer,
            content=content,
            content_at=NOW + self.dice.random(),
            links=pack_keys([self.keys[each] for each in linked]),
        )
        offered = [*children, *others[:OFFERED_OTHERS]]
        return Commit(claim.id, page, admissions=[self.admission(each, task.url) for each in offered])


def sizes(client, site):
    return {name: client.memory_usage(key_of(site, name), samples=0) or 0 for name in KEY_NAMES}


def commands(client):
    """Those that clients sent, and those that ran inside scripts."""
    calls = {name: stats["calls"] for name, stats in client.info("commandstats").items()}
    sent = calls.get("cmdstat_evalsha", 0) + calls.get("cmdstat_type", 0)
    return sent, sum(calls.values()) - sent


def generated(size):
    site, worker = Site(size), Worker("w", "host", 1, 8, 0.0)
    with scratch() as folder, RedisServer(folder) as server, server.client() as client:
        empty = client.info()["used_memory"]
        with closing(RedisStore({"REDIS_URL": server.url}, "example.com")) as store:
            store.begin(Run(1, "", 0.0, {}))
            grant = store.exchange(1, Offer(worker, 0, 600, [Commit(admissions=[site.admission(0)])], BATCH))
            sequence, task_bytes = 0, None
            while not grant.lead:
                sequence += 1
                commits = [site.commit(claim) for claim in grant.claims]
                grant = store.exchange(1, Offer(worker, sequence, 600, commits, BATCH, lead=True))
                if task_bytes is None and grant.counts.waiting > size // 2:
                    task_bytes = sizes(client, store.site)["ready"] / grant.counts.waiting
            (sent, inner), info, by_key = commands(client), client.info(), sizes(client, store.site)
            assert len({page.key for batch in store.scan(1) for page in batch}) == size

    cpu = info["used_cpu_sys"] + info["used_cpu_user"]
    print(f"\n{size:,} generated pages of {NAVIGATION + CHILDREN + OTHERS} links, {BATCH} an exchange")
    print(f"Redis {info['redis_version']}, append-only\n\n| | A page |\n|---|---|")
    for name, value in {
        "Bytes in use at the end": f"{(info['used_memory'] - empty) / size:,.0f}",
        "Of those, its record": f"{by_key['pages'] / size:,.0f}",
        "Of those, the seen set": f"{by_key['seen'] / size:,.0f}",
        "Bytes at the peak": f"{(info['used_memory_peak'] - empty) / size:,.0f}",
        "Bytes resident at the end": f"{info['used_memory_rss'] / size:,.0f}",
        "Bytes while it waits in the queue": f"{task_bytes:,.0f}",
        "Bytes sent to Redis": f"{info['total_net_input_bytes'] / size:,.0f}",
        "Round trips": f"{sent / size:.3f}",
        "Commands inside scripts": f"{inner / size:.1f}",
        "Microseconds of Redis's CPU": f"{cpu / size * 1e6:.0f}",
    }.items():
        print(f"| {name} | {value} |", flush=True)


def manuals():
    print(
        "\n| Real crawl | Pages | Bytes a page | Round trips a page | Commands a page |\n" + "|---" * 5 + "|"
    )
    for name, root in MANUALS.items():
        with scratch() as folder, RedisServer(folder) as server, served(root) as nginx:
            pages = timed_crawl(nginx.url, settings={"REDIS_URL": server.url}).pages
            client = server.client()
            (sent, inner), by_key = commands(client), sizes(client, f"127.0.0.1:{nginx.port}")
        figures = f"{sum(by_key.values()) / pages:,.0f} | {sent / pages:.2f} | {inner / pages:.1f}"
        print(f"| {name} | {pages:,} | {figures} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=1_000_000, help="at least 1000")
    parser.add_argument("--manuals", action="store_true")
    args = parser.parse_args()
    generated(args.pages)
    if args.manuals:
        manuals()
