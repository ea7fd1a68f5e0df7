"""Over random edits, removals and passing errors, a refresh lists the same URLs as a first crawl."""

import random

import pytest

from tests.refresh.sites import tagged
from tests.support import runs
from tests.support.redis import RedisServer
from tests.support.server import Answer, html, redirect

SECTIONS, PAGES = 12, 14  # many small sites under one root, so that one crawl tries them all


class RandomSite:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.paths = [f"/{section}/{page}" for section in range(SECTIONS) for page in range(PAGES)]
        self.pages = {path: self._page(path) for path in self.paths}
        self.failing = set()
        self.barred = []

    def change(self):
        for path in self.random.sample(self.paths, len(self.paths) // 4):
            self.pages[path] = self._page(path)
        self.barred = self.random.sample(self.paths, 5)

    def fail(self):
        self.failing = set(self.random.sample(self.paths, len(self.paths) // 10))

    def __call__(self, hit):
        if hit.path == "/":
            return tagged(html(*(f"/{section}/{page}" for section in range(SECTIONS) for page in (0, 1))))(
                hit
            )
        if hit.path == "/robots.txt":
            return Answer("User-agent: *\n" + "".join(f"Disallow: {path}$\n" for path in self.barred))
        if hit.path in self.failing:
            return Answer(status=500)
        page = self.pages[hit.path]
        return page(hit) if callable(page) else page

    def _page(self, path):
        def other():
            return str(self.random.randrange(PAGES))

        def page(head="", headers=None, **kwargs):
            links = [other() for _ in range(self.random.randint(1, 4))]
            return tagged(html(*links, head=head, text=f"{path} {self.random.random()}"), headers, **kwargs)

        odd = [
            lambda: Answer(status=self.random.choice((403, 404, 410))),
            lambda: redirect(other()),
            lambda: page(f'<meta http-equiv=refresh content="0; url={other()}">'),
            lambda: page(f"<link rel=canonical href={other()}>"),
            lambda: page(f"<meta name=robots content={self.random.choice(('noindex', 'nofollow'))}>"),
            lambda: page(headers={"X-Robots-Tag": "noindex"}),
            lambda: page(type="text/plain"),
        ]
        return self.random.choice(odd)() if self.random.random() < 0.35 else page()


@pytest.mark.parametrize(("store", "seed"), [("sqlite", 1), ("redis", 2)])
def test_a_refresh_equals_a_first_crawl(store, seed, serve, crawl, tmp_path, request):
    settings = {"RETRY_TIMES": 0}
    if store == "redis":
        redis = RedisServer(tmp_path / "redis").start()
        request.addfinalizer(redis.kill)
        settings["REDIS_URL"] = redis.url
    site = RandomSite(seed)
    server = serve(fallback=site)
    crawl(server.url, settings)

    site.change()
    site.fail()
    assert crawl(server.url, settings, force="true").code == 0
    site.failing = set()
    site.change()
    server.hits.clear()
    refreshed = crawl(server.url, settings, force="true")
    assert refreshed.code == 0, refreshed.said
    assert sum(hit.status == 304 for hit in server.hits) > 20

    folder = tmp_path / "first"
    folder.mkdir()
    first = runs.run(runs.crawl_command(server.url), folder)
    assert len(first.paths) > 40
    assert refreshed.paths == first.paths
    assert first.reasons.items() <= refreshed.reasons.items()

    site.fail()
    assert crawl(server.url, settings).paths == first.paths
