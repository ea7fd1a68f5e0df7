"""Requests spent on each kind of trap, pages kept of their look-alikes, and what the watch costs on the JDK."""

import argparse
import sys
import time

from benchmarks.harness import scratch, served
from tests.support.runs import crawl_command, run
from tests.support.server import Server
from tests.traps.sites import LOOK_ALIKES, TRAPS, site_of


def print_sections(title, builders, only):
    print(f"\n| {title} | Real pages | Lost | Others listed | Requests |\n" + "|---" * 5 + "|")
    for name, build in builders.items():
        if only not in name:
            continue
        section = build()
        server = Server(fallback=site_of(section))
        with scratch() as folder:
            listed = set(run(crawl_command(server.url), folder).paths) - {"/"}
        server.close()
        lost, others = len(section.real - listed), len(listed - section.real)
        print(f"| {name} | {len(section.real)} | {lost} | {others} | {len(server.hits)} |", flush=True)


def crawl_with_a_clock(arguments):
    """`scrapy`, adding up the CPU time spent on traps. Two whole crawls differ by more than that in noise."""
    from scrapy.cmdline import execute

    from sitemapcrawl.crawl.traps import TrapWatch
    from sitemapcrawl.ledger import build

    spent = 0.0

    def clocked(function):
        def call(*args):
            nonlocal spent
            started = time.thread_time()
            result = function(*args)
            spent += time.thread_time() - started
            return result

        return call

    for name in ("observe", "sync", "verdict"):
        setattr(TrapWatch, name, clocked(getattr(TrapWatch, name)))
    build.settle_traps = clocked(build.settle_traps)
    try:
        execute(["scrapy", *arguments])
    finally:
        print(f"clock {spent} {time.process_time()}")


def print_jdk_cost(pages):
    with served() as nginx, scratch() as folder:
        command = crawl_command(nginx.url, **{"max_pages": pages} if pages else {})
        code = "import sys, benchmarks.traps as traps; traps.crawl_with_a_clock(sys.argv[1:])"
        result = run(
            [sys.executable, "-c", code, *command[1:]], folder, {"PYTHONPATH": sys.path[0]}, timeout=900
        )
        listed = len(result.paths)
        assert not {"trap", "soft_404"} & set(result.reasons.values())
    spent, whole = map(float, result.stdout.rpartition("clock ")[2].split())
    print(
        f"\nJDK, {listed:,} pages: {spent:.2f} of {whole:.2f} CPU seconds went to traps, "
        f"{spent / listed * 1e6:.0f} microseconds a page, which slows the crawl by {spent / (whole - spent):.1%}."
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="only the sections whose name has this in it, or JDK")
    parser.add_argument("--pages", type=int, help="stop the JDK crawl at this many pages")
    args = parser.parse_args()
    print_sections("Trap", TRAPS, args.only)
    print_sections("Look-alike", LOOK_ALIKES, args.only)
    if args.only in "JDK":
        print_jdk_cost(args.pages)


if __name__ == "__main__":
    main()
