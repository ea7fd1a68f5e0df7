"""The files in deploy/, with the programs that read them. No container is built or started."""

from pathlib import Path

import pytest

from tests.distributed.tree import tree
from tests.support import runs
from tests.support.needs import assert_schema_valid, program, wait_until
from tests.support.redis import RedisServer
from tests.support.scrapyd import api, deploy_egg, running_scrapyd

ROOT = Path(__file__).parents[2]
DEPLOY = ROOT / "deploy"
PASSWORD = "correct-horse"


@pytest.fixture
def shipped_redis(tmp_path):
    with RedisServer(tmp_path / "redis", PASSWORD, conf=DEPLOY / "redis.conf") as server:
        yield server


@pytest.fixture
def scrapyd(tmp_path, shipped_redis):
    with running_scrapyd(tmp_path, SITEMAPCRAWL_REDIS_URL=shipped_redis.url) as address:
        yield address


def test_scrapyd_jobs_write_one_sitemap(team_on, shipped_redis, scrapyd, tmp_path):
    team = team_on(tree(120, latency=0.01), shipped_redis)
    team.hold("/p1")
    deploy_egg(scrapyd, tmp_path / "source")
    for _ in range(3):
        job = {"url": team.site.url, "run": "r1", "max_urls_per_file": 50}
        api(scrapyd, "schedule.json", project="sitemapcrawl", spider="site", **job)
    team.wait_for("/p1", workers=3)
    team.released.set()
    wait_until(lambda: api(scrapyd, "daemonstatus.json")["finished"] == 3, "the jobs to end")

    logs = [path.read_text() for path in tmp_path.glob("logs/sitemapcrawl/site/*.log")]
    assert ["Published the sitemap" in log for log in logs] == [True] * 3, logs
    assert all("9.9.9" in hit.headers["User-Agent"] for hit in team.site.hits)
    assert team.listed() == sorted(team.site.pages)
    assert "<html" in (tmp_path / "sitemap-report/index.html").read_text()
    assert PASSWORD not in "".join(logs) + (tmp_path / "scrapyd.log").read_text()
    assert_schema_valid(tmp_path / "sitemaps")


def test_the_shipped_redis_keeps_everything(shipped_redis):
    shipped_redis.command("SET", "key", "value")
    shipped_redis.restart()
    assert shipped_redis.command("GET", "key") == b"value"
    assert shipped_redis.client().info()["maxmemory_policy"] == "noeviction"


def test_systemd_accepts_the_units(tmp_path):
    for unit in [*DEPLOY.glob("*.service"), *DEPLOY.glob("*.timer")]:
        (tmp_path / unit.name).write_text(unit.read_text().replace("/opt/sitemapcrawl/bin", str(runs.BIN)))
    names = ("sitemapcrawl@example.service", "sitemapcrawl@example.timer", "scrapyd.service")
    result = runs.run([program("systemd-analyze"), "verify", *(tmp_path / name for name in names)], tmp_path)
    assert (result.code, result.said) == (0, "")


def test_compose_accepts_its_file(tmp_path):
    command = [program("docker-compose"), "-f", DEPLOY / "compose.yaml", "config"]
    env = {"SITE_URL": "https://example.com", "RUN": "r1", "REDIS_PASSWORD": PASSWORD}
    result = runs.run(command, tmp_path, env)
    assert result.code == 0, result.said
    assert f"redis://:{PASSWORD}@redis" in result.stdout
    assert "set REDIS_PASSWORD" in runs.run(command, tmp_path, env | {"REDIS_PASSWORD": ""}).stderr
