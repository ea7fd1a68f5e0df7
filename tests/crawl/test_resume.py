"""After Ctrl-C or SIGKILL, the same command loses no page."""

import signal
import threading
import time

import pytest

from tests.support.needs import wait_until
from tests.support.server import Answer, html

PAGES = 300


def tree(hit):
    """Each page has one inbound link, so a lost page takes its subtree with it."""
    if not (hit.path == "/" or hit.path.removeprefix("/p").isdecimal()):
        return None
    number = int(hit.path[2:] or 0)
    time.sleep(0.01)
    return html(*(f"/p{child}" for child in (2 * number + 1, 2 * number + 2) if child < PAGES), text=hit.path)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_the_same_command_resumes(serve, crawl, start_crawl, tmp_path, stop):
    site = serve(fallback=tree)
    process = start_crawl(site.url, concurrency=2)
    wait_until(lambda: len(site.hits) > 120, "a part of the crawl")
    process.send_signal(stop)
    assert process.wait(60) != 0
    assert not (tmp_path / "sitemaps").exists()
    if stop == signal.SIGINT:
        assert process.log.read_text().splitlines()[-1].endswith("The same command resumes the crawl.")
        assert "Traceback" not in process.log.read_text()

    result = crawl(site.url, concurrency=8)
    assert result.paths == sorted(["/", *(f"/p{n}" for n in range(1, PAGES))])
    assert "Resuming" in result.stderr
    assert len(site.hits) < PAGES + 60


def test_ctrl_c_does_not_wait_out_a_pause(serve, start_crawl):
    site = serve({"/": html("/a"), "/a": Answer(status=503, headers={"Retry-After": "3000"})})
    process = start_crawl(site.url, settings={"SITEMAP_PROGRESS_INTERVAL": 0.05})
    wait_until(lambda: "Retry-After" in process.log.read_text(), "the progress line to tell of the pause")
    process.send_signal(signal.SIGINT)
    assert process.wait(60) == 1


def test_other_options_start_a_new_run(serve, crawl, start_crawl):
    site = serve(fallback=tree)
    process = start_crawl(site.url, concurrency=1)
    wait_until(lambda: len(site.hits) > 20, "a part of the crawl")
    process.kill()
    process.wait()
    assert crawl(site.url, max_depth=1).paths == ["/", "/p1", "/p2"]


def test_sigterm_does_not_wait_for_a_page_that_hangs(serve, crawl, start_crawl):
    released = threading.Event()
    site = serve({"/": html("/hangs"), "/hangs": lambda hit: released.wait(100) and html(text="at last")})
    process = start_crawl(site.url, settings={"DOWNLOAD_TIMEOUT": 600})
    wait_until(lambda: "/hangs" in site.requested, "the request")
    process.terminate()
    assert process.wait(60) == 1
    released.set()
    assert "Traceback" not in process.log.read_text()
    assert crawl(site.url).paths == ["/", "/hangs"]
