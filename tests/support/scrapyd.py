"""A real scrapyd on loopback, and this project's egg."""

import json
import shutil
import subprocess
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

from tests.support import runs
from tests.support.needs import free_port, wait_for_port, wait_until

ROOT = Path(__file__).parents[2]


@contextmanager
def running_scrapyd(folder, **variables):
    """Yields its address. It runs in the folder, on the shipped configuration but for the port."""
    port = free_port()
    config = (ROOT / "deploy/scrapyd.conf").read_text().replace("6800", str(port))
    (folder / "scrapyd.conf").write_text(config + "max_proc = 3\n")
    env = runs.environment(**variables)
    del env["SCRAPY_SETTINGS_MODULE"]
    with (folder / "scrapyd.log").open("w") as log:
        process = subprocess.Popen([runs.BIN / "scrapyd", "--pidfile="], cwd=folder, env=env, stdout=log)
    try:
        wait_for_port(port)
        yield f"http://127.0.0.1:{port}/"
    finally:
        process.terminate()
        process.wait()


def api(address, path, **form):
    with build_opener(ProxyHandler({})).open(address + path, urlencode(form).encode() or None) as reply:
        answer = json.load(reply)
    assert answer["status"] == "ok", answer
    return answer


def deploy_egg(address, source):
    """From a copy with a version of its own, by which the site can tell that the egg's code is running."""
    shutil.copytree(
        ROOT / "sitemapcrawl", source / "sitemapcrawl", ignore=shutil.ignore_patterns("__pycache__")
    )
    for name in ("pyproject.toml", "setup.py", "README.md"):
        shutil.copy(ROOT / name, source)
    (source / "scrapy.cfg").write_text(
        (ROOT / "scrapy.cfg").read_text().replace("http://127.0.0.1:6800/", address)
    )
    with (source / "sitemapcrawl/__init__.py").open("a") as file:
        file.write('__version__ = "9.9.9"\n')
    result = runs.run([runs.BIN / "scrapyd-deploy"], source)
    assert '"spiders": 1' in result.stdout, result.said
    shutil.rmtree(source)


def run_job(address, **options):
    """Seconds from the job's start to its end."""
    api(address, "schedule.json", project="sitemapcrawl", spider="site", **options)
    (job,) = wait_until(lambda: api(address, "listjobs.json")["finished"], "the job to end")
    return (
        datetime.fromisoformat(job["end_time"]) - datetime.fromisoformat(job["start_time"])
    ).total_seconds()
