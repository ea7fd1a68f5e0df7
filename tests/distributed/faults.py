"""Seeded rounds of faults against three workers. benchmarks/faults.py runs many, and the tests a few.

All rounds publish into one folder, and each changes some of the site's pages, so a round cannot pass on the
files of the one before it. The seed decides the faults and the page at which each strikes.
"""

import random
import subprocess
import threading
import time
from collections import Counter
from contextlib import closing, contextmanager

from lxml import etree

from sitemapcrawl.options.model import Options
from sitemapcrawl.store.connect import open_store
from tests.distributed.tree import tree
from tests.support.redis import RedisServer
from tests.support.runs import crawl_command, environment, path_of, read_entries
from tests.support.server import Server
from tests.support.signals import stopped

PAGES = 150
WORKERS = 3
CRAWL_FAULTS = ("kill", "kill all", "stop briefly", "stop until evicted", "restart Redis")
PUBLISHER_FAULTS = ("kill publisher", "stop publisher", "restart Redis under publisher")


def plan(seed):
    dice = random.Random(seed)
    return [*dice.choices(CRAWL_FAULTS, k=dice.randint(1, 3)), dice.choice(PUBLISHER_FAULTS)]


class Reader(threading.Thread):
    """Reads the published files without a break, as a search engine might."""

    def __init__(self, folder):
        super().__init__(daemon=True)
        self.folder, self.reads, self.faults, self.closed = folder, 0, [], threading.Event()

    def run(self):
        index = self.folder / "sitemap.xml"
        while not self.closed.wait(0.01):
            if not self.reads and not index.exists():
                continue
            try:
                before = index.stat().st_ino
                try:
                    read_entries(self.folder)
                except FileNotFoundError:
                    if index.stat().st_ino == before:  # else a newer index no longer names that file
                        raise
            except (OSError, etree.XMLSyntaxError) as error:
                self.faults.append(repr(error))
            self.reads += 1


class Rig:
    def __init__(self, folder, server, redis, store, reader, lease):
        self.folder, self.server, self.redis, self.store = folder, server, redis, store
        self.reader, self.lease = reader, lease
        self.struck = Counter()
        self.rounds = 0

    def play(self, seed, faults):
        """Asserts that the round ends with the exact set of pages, and that every survivor exits with 0."""
        self.rounds += 1
        self.dice, self.name = random.Random(seed), f"round{self.rounds}"
        self.workers, self.killed, self.joined = [], [], set()
        self.server.pages = tree(
            PAGES + self.dice.randrange(-6, 7),
            latency=0.03,
            name=lambda number: f"/p{number}" if number % 25 != 24 else f"/{self.name}/p{number}",
        )
        self.server.hits.clear()
        try:
            for _ in range(WORKERS):
                self.spawn()
            moments = sorted(self.dice.sample(range(1, PAGES - 10), len(faults)))
            for fault, moment in zip(faults, moments, strict=True):
                if "Redis" in fault:
                    # A worker that cannot reach Redis as it starts is right to give up, so let all arrive.
                    self.wait(lambda: self.ended() or self.all_joined(), "the workers to join")
                    if not self.all_joined():
                        break
                if fault in CRAWL_FAULTS:
                    self.wait(lambda moment=moment: len(self.server.hits) >= moment, "the crawl")
                    self.strike_crawl(fault)
                else:
                    self.strike_publisher(fault)
            codes = [worker.wait(120) for worker in self.workers]
            assert codes == [0] * WORKERS, f"exit statuses {codes}"
            entries = read_entries(self.reader.folder)
            listed = sorted(path_of(entry.findtext("{*}loc")) for entry in entries)
            assert listed == sorted(self.server.pages), f"differ: {set(listed) ^ self.server.pages.keys()}"
            assert not self.reader.faults, f"a reader met {self.reader.faults[0]}"
        except (AssertionError, subprocess.TimeoutExpired) as error:
            logs = "\n".join(path.read_text() for path in sorted(self.folder.glob(f"{self.name}-*.log")))
            raise AssertionError(f"seed {seed}, {faults}: {error}\n{logs}") from None
        finally:
            for worker in self.workers + self.killed:
                worker.kill()
                worker.wait()

    def strike_crawl(self, fault):
        pids = {worker.pid for worker in self.store.state().workers}
        victim = self.dice.choice([worker for worker in self.workers if worker.pid in pids] or self.workers)
        self.struck[fault] += not self.ended()
        if fault == "restart Redis":
            self.restart_redis()
        elif fault.startswith("kill"):
            for worker in list(self.workers) if fault == "kill all" else [victim]:
                self.replace(worker)
        else:
            with stopped(victim):
                if fault == "stop briefly":
                    time.sleep(self.dice.uniform(0.2, 1.2) * self.lease)
                else:
                    self.wait(
                        lambda: self.ended() or victim.pid not in self.members().values(), "an eviction"
                    )

    def strike_publisher(self, fault):
        self.wait(lambda: self.ended() or len(self.server.hits) >= PAGES - 10, "the crawl to near its end")
        # Publishing takes only moments, so from here on it polls fast.
        publisher = self.wait(lambda: self.publisher() or self.ended(), "a publisher", 0.003)
        if publisher is True:
            return
        # Either as soon as it leads, or once it has begun to write into the published folder.
        if self.dice.random() < 0.6:
            before = self.published()
            self.wait(lambda: self.published() != before or self.ended(), "the files to change", 0.002)
            time.sleep(self.dice.uniform(0, 0.01))
        with stopped(publisher):
            time.sleep(0.01)  # for a command that it had already sent
            self.struck[fault] += not self.ended()
            if fault == "kill publisher":
                self.replace(publisher)
            elif fault == "stop publisher":
                self.wait(lambda: self.ended() or self.publisher() not in (None, publisher), "a takeover")
                time.sleep(self.dice.uniform(0, 0.2))
            else:
                self.restart_redis()

    def spawn(self):
        settings = {"REDIS_URL": self.redis.url, "SITEMAP_LEASE": self.lease}
        command = crawl_command(self.server.url, settings, run=self.name, concurrency=6, max_urls_per_file=25)
        with (self.folder / f"{self.name}-{len(self.workers) + len(self.killed)}.log").open("w") as log:
            streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            self.workers.append(subprocess.Popen(command, cwd=self.folder, env=environment(), **streams))

    def replace(self, worker):
        worker.kill()
        # Until it is reaped, the others cannot tell it from a worker elsewhere, and wait out its lease.
        if self.dice.random() < 0.5:
            worker.wait()
        self.workers.remove(worker)
        self.killed.append(worker)
        self.spawn()

    def restart_redis(self):
        self.redis.kill()
        time.sleep(self.dice.uniform(0, 1.5) * self.lease)
        self.redis.start()

    def all_joined(self):
        return {worker.pid for worker in self.workers} <= self.joined

    def members(self):
        return {worker.id: worker.pid for worker in self.store.state().workers}

    def publisher(self):
        pid = self.members().get(self.store.state().leader)
        return None if self.ended() else next((each for each in self.workers if each.pid == pid), None)

    def ended(self):
        run = self.store.state().run
        return run is not None and run.name == self.name and run.ended

    def published(self):
        folder = self.reader.folder
        return folder.exists() and folder.stat().st_mtime_ns

    def wait(self, condition, what, every=0.03):
        deadline = time.monotonic() + 90
        while True:
            self.joined |= set(self.members().values())
            if result := condition():
                return result
            assert not any(worker.poll() for worker in self.workers), "a worker failed"
            assert time.monotonic() < deadline, f"timed out waiting for {what}"
            time.sleep(every)


@contextmanager
def rig(folder, lease=1.0):
    reader = Reader(folder / "sitemaps")
    with closing(Server()) as server, RedisServer(folder / "redis") as redis:
        store = open_store(Options(url=server.url), {"REDIS_URL": redis.url})
        reader.start()
        try:
            yield Rig(folder, server, redis, store, reader, lease)
        finally:
            reader.closed.set()
            store.close()
