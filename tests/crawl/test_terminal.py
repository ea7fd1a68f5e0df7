"""Progress is one live line on a terminal, and plain lines in a log."""

import os
import pty
import subprocess
from contextlib import suppress

from tests.support import runs
from tests.support.server import html

PAGES = {"/": html(*(f"/p{n}" for n in range(8))), **{f"/p{n}": html(text=n) for n in range(8)}}


def test_a_terminal_gets_one_line_that_is_rewritten(serve, tmp_path):
    ours, theirs = pty.openpty()
    command = runs.crawl_command(serve(PAGES).url, delay=0.1)
    process = subprocess.Popen(command, cwd=tmp_path, env=runs.environment(), stdout=theirs, stderr=theirs)
    os.close(theirs)
    shown = b""
    with suppress(OSError):
        while chunk := os.read(ours, 4096):
            shown += chunk
    os.close(ours)
    assert process.wait() == 0
    progress, _, _ = shown.decode().partition("\r\x1b[KPublished")
    assert progress.count("URLs done") >= 2 and "\n" not in progress


def test_a_log_file_gets_plain_lines_and_the_summary(serve, crawl, tmp_path):
    crawl(serve(PAGES).url, delay=0.1, settings={"LOG_FILE": "log", "SITEMAP_PROGRESS_INTERVAL": 0.2})
    log = (tmp_path / "log").read_text()
    assert log.count("URLs done") >= 2 and "Sitemap: " in log and "\x1b" not in log
