"""A Redis that fails gets one clear message, and never a short sitemap."""

import pytest

from tests.distributed.tree import tree
from tests.support.needs import free_port
from tests.support.redis import RedisServer

PASSWORD = "correct-horse"


def flush(redis):
    redis.command("FLUSHALL")


def fill(redis):
    redis.command("CONFIG", "SET", "maxmemory", 1)


def evict(redis):
    redis.command("CONFIG", "SET", "maxmemory-policy", "allkeys-random", "maxmemory", 1)
    redis.command("CONFIG", "SET", "maxmemory", 0)


def mend(redis):
    if redis.process.poll() is not None:
        redis.start()
    redis.command("CONFIG", "SET", "maxmemory-policy", "noeviction", "maxmemory", 0)


@pytest.mark.parametrize(
    ("mishap", "message", "resumes"),
    [
        (flush, "lost this crawl's data", False),
        (evict, "lost this crawl's data", False),
        (fill, "is full", True),
        (RedisServer.kill, "has not answered", True),
    ],
)
def test_trouble_in_mid_run(team_on, tmp_path, mishap, message, resumes):
    with RedisServer(tmp_path / "redis", password=PASSWORD) as redis:
        team = team_on(tree(13), redis)
        team.hold("/p4")
        workers = team.start(settings={"SITEMAP_STORE_PATIENCE": 0.5, "LOG_LEVEL": "DEBUG"})
        team.wait_for("/p4")
        mishap(redis)
        (said,) = team.finish(workers, code=1)
        assert message in said
        assert not (tmp_path / "sitemaps").exists()
        assert PASSWORD not in said + "".join(path.read_text() for path in tmp_path.glob("sitemap-report/*"))

        mend(redis)
        team.finish(team.start())
        assert team.listed() == sorted(team.site.pages)
        assert (team.site.requested.count("/p1") == 1) is resumes


def test_an_unreachable_redis_stops_the_crawl_before_any_request(serve, crawl):
    site, port = serve(tree(1)), free_port()
    result = crawl(site.url, {"REDIS_URL": f"redis://:{PASSWORD}@127.0.0.1:{port}"})
    assert (result.code, site.hits) == (1, [])
    assert f"Cannot reach Redis at 127.0.0.1:{port}" in result.said
    assert PASSWORD not in result.said
    assert "Traceback" not in result.said
