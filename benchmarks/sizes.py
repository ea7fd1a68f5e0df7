"""A site of 20 pages, a slow site, and a million pages on each store."""

from functools import partial

from benchmarks.harness import print_table, race, run_parts, scratch, served, timed_crawl
from benchmarks.peers import stock
from benchmarks.synthetic import page, slow_tree, tree_by_nginx
from tests.support.redis import RedisServer


def small():
    with scratch() as root:
        (root / "index.html").write_text("".join(f'<a href="{n}.html">Page</a>' for n in range(19)))
        for number in range(19):
            (root / f"{number}.html").write_text(page(number, False).replace("/p/", "#"))
        with served(root) as nginx:
            timings = race(
                {"an empty Scrapy spider": stock, "sitemapcrawl": partial(timed_crawl, nginx.url)}, 9
            )
    assert timings["sitemapcrawl"].pages == 20
    print_table("A site of 20 pages", timings)


def latency():
    for digits, rounds in ((4, 3), (5, 1)):
        at_latency(digits, rounds)


def at_latency(digits, rounds, seconds=0.05, concurrency=64):
    with slow_tree(digits, seconds) as url:
        timings = race({"sitemapcrawl": partial(timed_crawl, url, concurrency=concurrency)}, rounds)
    ours = timings["sitemapcrawl"]
    assert ours.pages == 10**digits
    print_table(f"{seconds * 1000:.0f} ms latency, concurrency={concurrency}", timings)
    print(
        f"\nThe whole process ran at {ours.pages * seconds / concurrency / ours.wall:.0%} of the possible rate."
    )


def million(store, digits=6):
    timings = {}
    for size in (digits - 1, digits):
        with tree_by_nginx(size) as nginx, scratch() as folder, RedisServer(folder / "redis") as redis:
            settings = {"REDIS_URL": redis.url} if store == "redis" else {}
            timing = timings[f"{10**size:,} pages"] = timed_crawl(nginx.url, folder, settings, concurrency=32)
        assert timing.pages == 10**size
    print_table(f"Scale on {store}", timings)
    fewer, more = (timing.wall / timing.pages for timing in timings.values())
    print(f"\nTime a page: {fewer * 1e6:.0f} and {more * 1e6:.0f} microseconds, {more / fewer:.2f}x.")


PARTS = {"small": small, "latency": latency, **{name: partial(million, name) for name in ("sqlite", "redis")}}


if __name__ == "__main__":
    run_parts(__doc__, PARTS)
