import threading

from sitemapcrawl.commands.status import status_text
from sitemapcrawl.records.summary import Summary
from sitemapcrawl.store.base import Counts, Run, State, Worker
from tests.support.needs import wait_until
from tests.support.server import html

LAST = Summary(
    published=False, error="It was empty.", site="https://example.com/", run=1, finished="yesterday"
)


def state(*workers, ended=False, run=2, leader=None):
    return State(1000.0, Run(run, "", 900.0, {}, ended), list(workers), Counts(12_345, 8, 678), 940.0, leader)


def worker(host, heard, rate):
    return Worker(host, host, 7, 8, 0.0, done=339, rate=rate, heard=heard)


def test_a_running_crawl():
    text = status_text("example.com", state(worker("a", 999.5, 20.25), worker("b\x1b[2J", 940, 99)), LAST)
    assert text.splitlines() == [
        "Run 2 of example.com is crawling, and began 1 min 40 s ago.",
        "",
        "  Done          678",
        "  Waiting       12,345",
        "  Claimed       8",
        "  Rate          20.2 pages a second",
        "  Workers       a, pid 7: 339 pages, 20.2 a second, last heard 0.5 s ago",
        "                b\\x1b[2J, pid 7: 339 pages, silent, last heard 1 min 0 s ago",
    ]
    assert "is publishing" in status_text("example.com", state(worker("a", 999, 0), leader="a"), None)


def test_an_interrupted_crawl_shows_the_last_result_too():
    text = status_text("example.com", state(worker("a", 940, 5)), LAST)
    assert "has had no worker for 1 min 0 s. The same command resumes it." in text
    assert text.endswith("No sitemap was published. It was empty.")


def test_an_ended_run_shows_only_its_result():
    assert status_text("example.com", state(ended=True, run=1), LAST).startswith(
        "The last run ended at yesterday."
    )
    assert status_text("example.com", state(ended=True), LAST).startswith("Run 2 of example.com was given up")


def test_with_nothing_stored(cli, tmp_path):
    result = cli("status")
    assert (result.code, list(tmp_path.iterdir())) == (1, [])
    assert result.stderr.startswith("No crawl is stored in")


def test_a_killed_crawl_is_not_shown_as_running(serve, start_crawl, cli):
    released = threading.Event()
    site = serve({"/": html("/held"), "/held": lambda hit: released.wait(60) and html()})
    process = start_crawl(site.url)
    wait_until(lambda: "/held" in site.requested, "the held page")
    assert "is crawling" in cli("status", site.url).stdout
    process.kill()
    process.wait()
    released.set()
    assert "The same command resumes it." in cli("status").stdout
