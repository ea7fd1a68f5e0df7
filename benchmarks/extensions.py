"""What images, videos, news and hreflang together add to a crawl of the JDK's API pages."""

import argparse
from functools import partial

from benchmarks.harness import print_table, race, served, timed_crawl

EVERYTHING = {"images": True, "videos": True, "hreflang": True, "news": "Java"}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, help="stop at this many pages (default: all)")
    parser.add_argument("--rounds", type=int, default=9)  # the gap is smaller than a round's noise
    args = parser.parse_args()
    limit = {"max_pages": args.pages} if args.pages else {}
    with served() as nginx:
        crawl = partial(timed_crawl, nginx.url, concurrency=32, **limit)
        timings = race({"no extension": crawl, "all extensions": partial(crawl, **EVERYTHING)}, args.rounds)
    plain, extended = timings.values()
    assert plain.pages == extended.pages, "they listed different numbers of pages"
    print_table("The extensions on the JDK's API pages", timings)
    print(f"\nAll extensions: {extended.wall / plain.wall - 1:+.0%} wall time (target: at most +25%)")


if __name__ == "__main__":
    main()
