import threading
from contextlib import closing

import pytest

from sitemapcrawl.options.model import Options
from sitemapcrawl.store.connect import open_store
from tests.support.needs import wait_until
from tests.support.runs import path_of, read_entries


class Team:
    """Workers that share a Redis and a folder. A page that is held keeps their run open."""

    def __init__(self, site, redis, start_crawl, folder):
        self.site, self.redis, self.folder = site, redis, folder
        self.settings = {"REDIS_URL": redis.url}
        self.released = threading.Event()
        self._start_crawl = start_crawl

    def hold(self, path):
        answer = self.site.pages[path]
        self.site.pages[path] = lambda hit: self.released.wait(120) and answer(hit)

    def start(self, count=1, settings=None, **options):
        settings = self.settings | (settings or {})
        return [self._start_crawl(self.site.url, settings, **options) for _ in range(count)]

    def state(self):
        with closing(open_store(Options(url=self.site.url), self.settings)) as store:
            return store.state()

    def wait_for(self, path, workers=1):
        wait_until(lambda: path in self.site.requested, f"a request for {path}")
        wait_until(lambda: len(self.state().workers) >= workers, f"{workers} workers")

    def finish(self, workers, code=0):
        """Release the held pages, and return what each worker said."""
        self.released.set()
        codes = [worker.wait(120) for worker in workers]
        said = [worker.log.read_text() for worker in workers]
        assert codes == [code] * len(workers), said
        assert "Traceback" not in "".join(said)
        return said

    def listed(self):
        return sorted(path_of(entry.findtext("{*}loc")) for entry in read_entries(self.folder / "sitemaps"))


@pytest.fixture
def team_on(serve, redis_server, start_crawl, tmp_path):
    teams = []

    def make(pages, redis=redis_server):
        teams.append(Team(serve(pages), redis, start_crawl, tmp_path))
        return teams[-1]

    yield make
    for team in teams:
        team.released.set()
