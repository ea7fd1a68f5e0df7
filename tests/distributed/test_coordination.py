import time

from tests.distributed.tree import tree
from tests.support.needs import wait_until
from tests.support.server import html

POISONED = """
import os, signal
from sitemapcrawl.settings import *

class Poison:
    def process_response(self, request, response):
        if request.url.endswith("/p2"):
            os.kill(os.getpid(), signal.SIGKILL)
        return response

DOWNLOADER_MIDDLEWARES = {Poison: 1}
"""


def test_a_shared_run_from_start_to_end(team_on, cli):
    pages = tree(40)
    team = team_on(pages | {"/fed%20one": html("/under-fed"), "/under-fed": html(), "/json": html()})
    team.hold("/p1")
    workers = team.start(2, run="nightly", settings={"SITEMAP_LEASE": 2})
    team.wait_for("/p1", workers=2)
    held_since = time.monotonic()

    (refused,) = team.start(run="nightly", deny="private")
    assert refused.wait(120) == 1
    assert 'deny is [] there and ["private"] here' in refused.log.read_text()

    feed = f"sitemapcrawl:127.0.0.1:{team.site.port}:start_urls"
    pushed = (team.site.url + "fed one#top", f'{{"url": "{team.site.url}json"}}', "{junk", "ftp://127.0.0.1/")
    team.redis.command("LPUSH", feed, *pushed)
    wait_until(lambda: not team.redis.command("EXISTS", feed), "the list to be taken")

    wait_until(
        lambda: team.state().counts.waiting + team.state().counts.claimed == 1, "all but the held page"
    )
    status = cli("status", "-s", f"REDIS_URL={team.redis.url}").stdout
    assert f"Run 1 (nightly) of 127.0.0.1:{team.site.port} is crawling" in status
    assert all(f"pid {worker.pid}: " in status for worker in workers)

    # A slow worker keeps its claim for longer than its lease, and the idle one waits for it.
    wait_until(lambda: time.monotonic() > held_since + 2.5, "a lease to pass")
    assert [worker.poll() for worker in workers] == [None, None]
    said = team.finish(workers)
    assert all("Published the sitemap" in text for text in said)
    assert team.listed() == sorted(team.site.pages)
    assert team.site.requested.count("/p1") == 1

    requests = len(team.site.hits)
    assert "Published the sitemap" in team.finish(team.start(run="nightly"))[0]
    assert len(team.site.hits) == requests
    assert "Sitemap: " in cli("status", env={"SITEMAPCRAWL_REDIS_URL": team.redis.url}).stdout


def test_every_worker_fails_when_the_run_does(team_on):
    team = team_on({"/": html("/a", head='<meta name="robots" content="noindex">'), "/a": lambda hit: None})
    team.hold("/a")
    workers = team.start(2)
    team.wait_for("/a", workers=2)
    assert all("No sitemap was published" in text for text in team.finish(workers, code=1))


def test_a_page_that_kills_every_worker_is_set_aside(team_on, crawl, tmp_path):
    team = team_on(tree(13))
    (tmp_path / "poisoned.py").write_text(POISONED)
    env = {"SCRAPY_SETTINGS_MODULE": "poisoned", "PYTHONPATH": str(tmp_path)}
    results = [crawl(team.site.url, team.settings, env)]
    while results[-1].code == -9 and len(results) < 8:
        results.append(crawl(team.site.url, team.settings, env))
    assert results[-1].paths == sorted(team.site.pages.keys() - {"/p2", "/p7", "/p8", "/p9"})
    assert results[-1].reasons == {"/p2": "crash"}
