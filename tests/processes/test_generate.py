import asyncio
import os
import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import sitemapcrawl
from sitemapcrawl import OptionError, SitemapError, Summary, generate
from tests.processes.family import children, linux_only, wait_for_end
from tests.support import runs
from tests.support.server import Answer, html


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SCRAPY_SETTINGS_MODULE", raising=False)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")


class Stamp:
    def process_item(self, item):
        Path("stamped").touch()
        return item


def test_it_can_be_called_again_in_a_loop_and_in_a_thread(serve, tmp_path):
    pages = [f"/p{number}" for number in range(20)]
    server = serve({"/": html(*pages, "/cart")} | {path: html(text=path) for path in pages})
    options = {"output": tmp_path / "public", "deny": ["cart"], "rules": [{"match": "p1$", "list": False}]}

    async def as_in_a_notebook():
        settings = {"USER_AGENT": "own bot", "ITEM_PIPELINES": {Stamp: 500}}
        return generate(server.url, settings=settings, **options)

    summary = asyncio.run(as_in_a_notebook())
    assert isinstance(summary, Summary)
    assert summary.listed == len(runs.read_entries(tmp_path / "public")) == 20
    assert {hit.headers["User-Agent"] for hit in server.hits} == {"own bot"}
    assert (tmp_path / "stamped").exists()

    server.pages |= dict.fromkeys(pages, Answer(status=404))
    with ThreadPoolExecutor() as pool, pytest.raises(SitemapError, match="force") as refusal:
        pool.submit(generate, server.url, **options).result()
    assert (refusal.value.summary.published, refusal.value.summary.listed) == (False, 1)


def test_errors_name_their_cause(serve):
    server = serve({"/robots.txt": "User-agent: *\nDisallow: /"})
    for arguments, cause in [
        ({"gzipp": True}, "Did you mean 'gzip'"),
        ({"every": "1h"}, "one run"),
        ({"seeds": Path("absent.txt")}, "no file absent.txt"),
        ({"settings": {"PATTERN": re.compile("x")}}, "setting PATTERN"),
        ({"settings": {"LOG_FILE": Path("absent/log")}}, "LOG_FILE: cannot write"),
        ({"settings": {"HOOK": lambda: 0}}, "cannot be imported"),
    ]:
        with pytest.raises(OptionError, match=cause):
            generate(server.url, **arguments)
    assert server.requested == []
    with pytest.raises(SitemapError, match=r"robots\.txt"):
        generate(server.url)


@linux_only
@pytest.mark.parametrize("victim", ["interrupted", "killed", "child"])
def test_the_crawl_and_its_caller_end_together(slow, tmp_path, victim):
    script = tmp_path / "script.py"
    script.write_text(
        "import signal, sitemapcrawl\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        f"sitemapcrawl.generate({slow.url!r}, settings={{'HTTPAUTH_USER': 'me', 'HTTPAUTH_PASS': 'hunter2'}})"
    )
    with subprocess.Popen([sys.executable, script], stderr=subprocess.PIPE, text=True) as caller:
        slow.wait_until_busy()
        [child] = children(caller.pid)
        assert b"hunter2" not in b"".join(
            Path(f"/proc/{child}/{name}").read_bytes() for name in ("cmdline", "environ")
        )
        os.kill(
            child if victim == "child" else caller.pid,
            signal.SIGINT if victim == "interrupted" else signal.SIGKILL,
        )
        wait_for_end([child])
        said = caller.communicate()[1]
    assert {"interrupted": "KeyboardInterrupt", "killed": "", "child": "was killed by signal 9"}[
        victim
    ] in said
    assert not (tmp_path / "sitemaps/sitemap.xml").exists()


def test_importing_the_package_imports_nothing_else(tmp_path):
    code = "import sys, sitemapcrawl; print([m for m in sys.modules if 'crawl.' in m or m == 'scrapy'])"
    assert runs.run([sys.executable, "-c", code], tmp_path).stdout == "[]\n"
    assert set(sitemapcrawl.__all__) <= set(dir(sitemapcrawl))
