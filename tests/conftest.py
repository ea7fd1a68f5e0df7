import os
import subprocess

import pytest

from tests.support import runs
from tests.support.redis import redis_server, redis_url  # noqa: F401
from tests.support.server import Server


@pytest.fixture
def serve():
    """Starts loopback servers: serve(pages, fallback)."""
    servers = []

    def start(*args, **kwargs):
        servers.append(Server(*args, **kwargs))
        return servers[-1]

    yield start
    for server in servers:
        server.close()


@pytest.fixture
def crawl(tmp_path):
    """Runs `scrapy crawl site` in the test's folder: crawl(url, settings={...}, env={...}, **options)."""

    def run(url=None, settings=None, env=None, **options):
        env = {
            "SSL_CERT_FILE": os.devnull,
            **(env or {}),
        }  # loading the public CAs is slow, and of no use here
        result = runs.run(runs.crawl_command(url, settings, **options), tmp_path, env)
        result.index_name = options.get(
            "index_name", "sitemap_index.xml" if "metacat" in options else "sitemap.xml"
        )
        return result

    return run


@pytest.fixture
def start_crawl(tmp_path):
    """Like `crawl`, but returns the running process. What it says goes to `process.log`."""
    processes = []

    def start(url=None, settings=None, env=None, **options):
        log = tmp_path / f"process{len(processes)}.log"
        with log.open("w") as file:
            process = subprocess.Popen(
                runs.crawl_command(url, settings, **options),
                cwd=tmp_path,
                env=runs.environment(**env or {}),
                stdin=subprocess.DEVNULL,
                stdout=file,
                stderr=file,
            )
        process.log = log
        processes.append(process)
        return process

    yield start
    for process in processes:
        process.kill()
        process.wait()


@pytest.fixture
def cli(tmp_path):
    """Runs `sitemapcrawl ARGS` in the test's folder."""

    def run(*args, stdin=None, env=None):
        return runs.run([str(runs.BIN / "sitemapcrawl"), *map(str, args)], tmp_path, env, stdin)

    return run


def pytest_terminal_summary(terminalreporter):
    if os.environ.get("SITEMAPCRAWL_NO_SKIPS") and terminalreporter.stats.get("skipped"):
        terminalreporter.write_line("A test skipped, and SITEMAPCRAWL_NO_SKIPS forbids that.", red=True)


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("SITEMAPCRAWL_NO_SKIPS") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
