"""Timing whole processes, and printing their ratios."""

import argparse
import compileall
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.support.nginx import MANUALS, Nginx
from tests.support.runs import crawl_command, environment, read_entries

JDK = MANUALS["openjdk-17-doc"]
WORK = Path(__file__).parent / ".work"  # installed peers and generated inputs

# As pip does for the peers. Under PYTHONDONTWRITEBYTECODE, each timed process would compile the checkout.
compileall.compile_dir(Path(__file__).parents[1] / "sitemapcrawl", quiet=1)


@dataclass
class Timing:
    wall: float
    cpu: float  # with the children that it waited for
    megabytes: float  # peak resident memory of its largest process
    output: str = ""
    pages: int = 0


@contextmanager
def scratch():
    with tempfile.TemporaryDirectory(prefix="sitemapcrawl-") as folder:
        yield Path(folder)


@contextmanager
def served(root=JDK, **kwargs):
    with scratch() as folder, Nginx(root, folder, **kwargs) as nginx:
        yield nginx


def timed(command, folder, env=None, accept=(0,)):
    """Runs the command to its end. GNU time reads the memory, as a fork of this process would inflate it."""
    with tempfile.NamedTemporaryFile("r") as usage:
        started = time.perf_counter()
        done = subprocess.run(
            ["/usr/bin/time", "-o", usage.name, "-f", "%U %S %M", *map(os.fspath, command)],
            cwd=folder,
            env=environment(**env or {}),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        wall = time.perf_counter() - started
        user, system, kilobytes = map(float, usage.read().splitlines()[-1].split())
    assert done.returncode in accept, f"{command} exited with {done.returncode}:\n{done.stderr[-2000:]}"
    return Timing(wall, user + system, kilobytes / 1024, done.stdout + done.stderr)


def timed_crawl(url, folder=None, settings=None, env=None, **options):
    """`scrapy crawl site`, in `folder` or else from nothing. `pages` is what its sitemap lists."""
    with scratch() as fresh:
        folder = folder or fresh
        timing = timed(crawl_command(url, settings, **options), folder, env)
        timing.pages = len(read_entries(folder / "sitemaps"))
    return timing


def race(contestants: dict[str, Callable[[], Timing]], rounds=3, once=()):
    """Runs each in turn, `rounds` times (those in `once` only once), and returns each one's medians."""
    runs = {name: [] for name in contestants}
    for number in range(rounds):
        for name, contestant in contestants.items():
            if number == 0 or name not in once:
                runs[name].append(contestant())
    return {
        name: Timing(
            *(statistics.median(getattr(one, part) for one in all_) for part in ("wall", "cpu", "megabytes")),
            pages=min(one.pages for one in all_),
        )
        for name, all_ in runs.items()
    }


def print_table(title, timings, against=None):
    """Each ratio is the row's figure over that of `against`, by default the first row."""
    base = timings[against or next(iter(timings))]
    print(f"\n{title}\n\n| | Pages | Wall s | CPU s | MB | Wall ratio | CPU ratio | Memory ratio |")
    print("|---" * 8 + "|")
    for name, one in timings.items():
        print(
            f"| {name} | {one.pages:,} | {one.wall:.2f} | {one.cpu:.2f} | {one.megabytes:.0f} "
            f"| {one.wall / base.wall:.2f} | {one.cpu / base.cpu:.2f} | {one.megabytes / base.megabytes:.2f} |",
            flush=True,
        )


def run_parts(description, parts):
    """Runs those that the command line names, or else all."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("parts", nargs="*", metavar="|".join(parts))
    for name in parser.parse_args().parts or parts:
        parts[name]()
