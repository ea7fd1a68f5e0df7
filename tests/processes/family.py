"""Watching the processes that a test has started, and those that they start."""

import sys
import threading
from pathlib import Path

import pytest

from tests.support.needs import wait_until
from tests.support.server import html

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's /proc")


def _state_and_parent(pid):
    try:
        state, parent = Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].split()[:2]
    except OSError:
        return "Z", 0
    return state, int(parent)


def is_alive(pid):
    return _state_and_parent(pid)[0] != "Z"


def children(parent):
    pids = [int(path.name) for path in Path("/proc").glob("[0-9]*")]
    return [pid for pid in pids if _state_and_parent(pid)[1] == parent and is_alive(pid)]


def wait_for_end(pids):
    wait_until(lambda: not any(map(is_alive, pids)), "the children to end")


class HeldSite:
    """A start page that links to pages that wait to answer until `release` is set, or for `seconds`."""

    def __init__(self, serve, pages, seconds):
        self.release = threading.Event()
        self.paths = sorted(["/", *(f"/p{number}" for number in range(pages))])
        self.held = 0
        self._seconds = seconds
        self.server = serve({"/": html(*self.paths)} | dict.fromkeys(self.paths[1:], self._page))
        self.url = self.server.url

    def _page(self, hit):
        self.held += 1
        self.release.wait(self._seconds)
        return html(text=hit.path)

    def wait_until_busy(self):
        wait_until(lambda: self.held, "a request for a page")
