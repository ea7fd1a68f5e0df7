"""The manual's commands run, against loopback, and its links lead somewhere."""

import os
import re
from pathlib import Path

import pytest

from tests.support import runs
from tests.support.needs import program
from tests.support.server import html

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.DOTALL | re.MULTILINE)

# Commands that install or set up a machine. tests/distributed runs what deploy.md describes.
SETUP = re.compile(r"^(?:pip install \S+ && (?=scrapy)|(?:pip|sudo|python -m benchmarks).*)", re.MULTILINE)
# These need a server of their own, which tests/catalog and tests/staging give them.
RUN_ELSEWHERE = re.compile(r"metacat|_proxy=")


def script_of(page):
    blocks = [text for kind, text in BLOCK.findall(page.read_text()) if kind == "sh"]
    return "".join(SETUP.sub("", text) for text in blocks if not RUN_ELSEWHERE.search(text)).strip()


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if script_of(page) and page.name != "deploy.md"],
    ids=lambda page: page.name,
)
def test_the_commands_run(page, serve, tmp_path, request):
    paths = ["/docs/", "/landing/spring", "/landing/autumn"]
    site = serve({"/": html("/docs/", text="Home"), **{path: html(text=path) for path in paths}})

    def on_loopback(text):
        text = re.sub(r"https://(?:staging\.)?example\.com", site.origin, text)
        text = text.replace("example.com", site.origin.removeprefix("http://"))
        if "redis" in text:
            url = request.getfixturevalue("redis_url")
            text = text.replace("redis://127.0.0.1:6379", url).replace("redis-cli", f"redis-cli -u {url}")
        assert set(re.findall(r"://([\w.-]+)", text)) <= {"127.0.0.1"}
        return text

    for _, text in BLOCK.findall(page.read_text()):
        if named := re.match(r"# (\w+\.\w+)\n", text):
            (tmp_path / named[1]).write_text(on_loopback(text))
    script = on_loopback(script_of(page))
    if "--render" in script:
        program("chromium")
    env = {"PATH": f"{runs.BIN}{os.pathsep}{os.environ['PATH']}"}
    result = runs.run(
        [program("bash"), "-euo", "pipefail", "-c", script], tmp_path, env, stdin="a password\n"
    )
    assert result.code == 0, result.said
    assert "Traceback" not in result.said and "WARNING" not in result.said


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", BLOCK.sub("", page.read_text()))
    assert [target for target in targets if not (page.parent / target).exists()] == []
