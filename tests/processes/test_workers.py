import json
import os
import signal
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from lxml import etree

from sitemapcrawl.errors import OptionError
from sitemapcrawl.processes.workers import REPLACEMENTS_PER_WORKER, feed_of_worker
from tests.processes.family import children, is_alive, linux_only, wait_for_end
from tests.support import runs
from tests.support.needs import wait_until
from tests.support.server import html

pytestmark = linux_only

SPIDER = """
import os, pathlib, threading, time
from sitemapcrawl.spiders.site import SiteSpider

if os.environ.get("WITH_A_THREAD"):
    threading.Thread(target=time.sleep, args=(600,), daemon=True).start()

class Own(SiteSpider):
    name = "own"
    colour = ""

    async def start(self):
        is_new = b"processes.child" in pathlib.Path("/proc/self/cmdline").read_bytes()
        said = f"{self.colour} {self.settings['FROM_MODULE']} {self.settings['FROM_FLAG']} {is_new}"
        pathlib.Path(f"{os.getpid()}.started").write_text(said)
        async for request in super().start():
            yield request
"""
# Like scrapyd's runner, it puts the egg on the import path from inside the process.
RUNNER = "import sys; sys.path.insert(0, 'own.egg'); from scrapy.cmdline import execute; execute()"


def listed(folder):
    return runs.Result(folder, 0, "", "").paths


@pytest.mark.parametrize("thread", ["", "1"], ids=["forked", "spawned"])
def test_children_run_the_users_spider_and_keep_off_each_others_files(held, tmp_path, thread):
    with zipfile.ZipFile(tmp_path / "own.egg", "w") as egg:
        egg.writestr("own_spider.py", SPIDER)
        egg.writestr(
            "own_settings.py",
            "import re\nfrom sitemapcrawl.settings import *\n"
            "SPIDER_MODULES = ['own_spider']\nFROM_MODULE = 1\nNO_PLAIN_DATA = re.compile('x')",
        )
    words = [
        "crawl",
        "own",
        "-a",
        f"url={held.url}",
        "-a",
        "workers=3",
        "-a",
        "colour=red",
        "-O",
        "pages.jsonl",
    ]
    words += ["-s", "FROM_FLAG=2", "-s", "LOG_FILE=log", "-s", "LOG_FILE_APPEND=0", "-L", "INFO"]
    environment = {"SCRAPY_SETTINGS_MODULE": "own_settings", "WITH_A_THREAD": thread}
    with ThreadPoolExecutor() as pool:
        command = pool.submit(runs.run, [sys.executable, "-c", RUNNER, *words], tmp_path, environment)
        wait_until(lambda: len(list(tmp_path.glob("*.started"))) == 3 or command.done(), "three workers")
        held.release.set()
    result = command.result()
    assert result.paths == held.paths
    started = {int(path.stem): path.read_text() for path in tmp_path.glob("*.started")}
    assert sorted(started.values()) == ["red 1 2 False", *[f"red 1 2 {bool(thread)}"] * 2]
    assert not any(map(is_alive, started))
    feeds = sorted(tmp_path.glob("pages*.jsonl"))
    assert [path.name for path in feeds] == ["pages.jsonl", "pages.worker2.jsonl", "pages.worker3.jsonl"]
    items = [json.loads(line)["url"] for path in feeds for line in path.read_text().splitlines()]
    assert sorted(map(runs.path_of, items)) == held.paths
    assert (tmp_path / "log").read_text().count("Spider opened") == 3
    assert result.stdout.count("Sitemap:") == 1


def test_a_dead_child_is_replaced_but_not_for_ever(held, start_crawl, tmp_path):
    process = start_crawl(held.url, {"SITEMAP_LEASE": 2}, workers=2)
    held.wait_until_busy()
    for _ in range(1 + REPLACEMENTS_PER_WORKER):
        [child] = wait_until(lambda: children(process.pid), "a child")
        os.kill(child, signal.SIGKILL)
        wait_for_end([child])
    wait_until(lambda: "Too many have died" in process.log.read_text(), "the last warning")
    assert children(process.pid) == []
    held.release.set()
    assert process.wait(60) == 0
    assert listed(tmp_path) == held.paths


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGTERM])
def test_children_end_with_their_parent(slow, start_crawl, stop):
    process = start_crawl(slow.url, workers=3)
    slow.wait_until_busy()
    workers = children(process.pid)
    assert len(workers) == 2
    process.send_signal(stop)
    wait_for_end(workers)
    assert process.wait(60) != 0
    assert "Traceback" not in process.log.read_text()


def test_standard_output_gets_one_urlset(serve, cli):
    server = serve({"/": html("/a"), "/a": html(text="a")})
    result = cli("crawl", server.url, "--workers", 3, "--output", "-")
    assert result.code == 0, result.said
    assert len(etree.fromstring(result.stdout.encode())) == 2


def test_a_run_that_cannot_begin_says_so_once(serve, crawl):
    result = crawl(serve({"/robots.txt": "User-agent: *\nDisallow: /"}).url, workers=3)
    assert result.code == 1
    assert result.said.count("Disallow: /") == 1, result.said


def test_feed_names():
    assert feed_of_worker("s3://b.c/%(name)s/p.csv.gz", 2) == "s3://b.c/%(name)s/p.worker2.csv.gz"
    with pytest.raises(OptionError, match="standard output"):
        feed_of_worker("stdout:", 2)
