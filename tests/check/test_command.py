import argparse
import gzip
import time
from datetime import UTC, datetime
from itertools import repeat

import pytest

from sitemapcrawl.check import web
from sitemapcrawl.commands import check as command
from sitemapcrawl.errors import SitemapError
from tests.check.samples import SITE, index, link, news, url, urlset
from tests.support.needs import free_port
from tests.support.server import Answer, redirect


@pytest.fixture
def check(capsys, tmp_path, monkeypatch):
    """Writes the files, runs the command, and returns its status and lines."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")

    def run(*words, files=None):
        for name, content in (files or {}).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        parser = argparse.ArgumentParser()
        command.add_arguments(parser)
        return command.run(parser.parse_args(words)), capsys.readouterr().out.splitlines()

    return run


def test_a_local_index_is_checked_with_its_files_and_no_request(check, serve):
    server = serve()
    files = {
        "out/sitemap.xml": index(
            *(server.url + name for name in ("1.xml.gz", "de/sitemap.xml", "a%20b.xml"))
        ),
        "out/1.xml.gz": gzip.compress(urlset(url(server.url), url(server.url + "a")).encode()),
        "out/de/sitemap.xml": urlset(url(server.url + "de/")),
        "out/a b.xml": urlset(url(server.url + "b")),
    }
    assert check("out/sitemap.xml", files=files) == (0, ["No faults in 4 files with 4 URLs."])
    assert check("out")[0] == 0
    assert server.requested == []


def test_faults_between_files(check):
    today = datetime.now(UTC).date().isoformat()
    names = ["1.xml", "2.xml", "news.xml", "gone.xml", "inner.xml", "1.xml", "%2E%2E/outside.xml", "x" * 300]
    files = {
        "out/sitemap.xml": index(*(f"{SITE}/{name}" for name in names)),
        "out/1.xml": urlset(url("/a"), url("/en", link("en", "/en") + link("de", "/de") + link("fr", "/fr"))),
        "out/2.xml": urlset(url("/de"), url("/a"), url("/fr", link("en", "/en") + link("fr", "/fr"))),
        "out/news.xml": urlset(url("/a", news(publication_date=today))),
        "out/inner.xml": index(f"{SITE}/2.xml"),
        "outside.xml": urlset(url("/z")),
    }
    status, lines = check("out/sitemap.xml", files=files)
    assert status == 1
    assert [line.split(";")[0] for line in lines] == [
        f"out/sitemap.xml:8: <loc> is a duplicate of an earlier entry: {SITE}/1.xml",
        f"out/2.xml:4: <loc> is a duplicate of an entry in another file: {SITE}/a (out/1.xml:3)",
        "out/sitemap.xml:6: missing file",
        "out/sitemap.xml:7: nested index",
        "out/sitemap.xml:9: missing file",
        "out/sitemap.xml:10: missing file",
        "out/1.xml:4: the hreflang link is one-way",
        "7 faults in 5 files with 6 URLs.",
    ]


def test_the_index_says_where_its_files_are_served(check):
    files = {"sitemap.xml": index(f"{SITE}/maps/1.xml"), "1.xml": urlset(url("/a"))}
    status, lines = check("sitemap.xml", files=files)
    assert status == 1
    assert lines[0] == f"1.xml:3: <loc> is outside the sitemap's folder, {SITE}/maps/: {SITE}/a"
    assert check("sitemap.xml", "--submitted")[0] == 0
    assert check("1.xml")[0] == 0
    assert "another scheme, host or port" in check("1.xml", "--location", "https://other.example/1.xml")[1][0]


def test_one_kind_of_fault_does_not_drown_the_others(check):
    files = {"s.xml": urlset(*(url(f"page{number}") for number in range(100)), url("/a b"))}
    _, lines = check("s.xml", files=files)
    assert len(lines) == 23
    assert "percent-encoded" in lines[20]
    assert lines[21].startswith("... and 80 more")
    assert len(check("s.xml", "--all")[1]) == 102


def test_a_served_index(check, serve):
    server, other = serve(), serve()
    packed = gzip.compress(urlset(url(server.url + "a")).encode())
    names = ["1.xml.gz", "coded.xml", "gone.xml", "away.xml", "loop.xml", "page.xml"]
    server.pages = {
        "/sitemap.xml": redirect("/thé".encode().decode("latin-1")),
        "/th%C3%A9": redirect("/index.xml"),
        "/index.xml": index(*(server.url + name for name in names), other.url + "s.xml"),
        "/1.xml.gz": Answer(packed, type="application/gzip"),
        "/coded.xml": Answer(
            gzip.compress(urlset(url(server.url)).encode()), headers={"Content-Encoding": "gzip"}
        ),
        "/away.xml": redirect(other.url),
        "/loop.xml": redirect("/loop.xml"),
        "/page.xml": "<!DOCTYPE html><html>",
    }
    status, lines = check(server.url + "sitemap.xml")
    expected = [
        "index.xml:9: <loc> has another scheme, host or port",
        "index.xml:5: missing file; the server answered 404",
        "index.xml:6: missing file; it redirects to",
        "index.xml:7: missing file; it redirects more than 5 times",
        "page.xml:1: this is an HTML page",
        "index.xml:9: missing file; it is on another host, and was not requested",
    ]
    assert [
        line.removeprefix(server.url)[: len(start)] for line, start in zip(lines, expected, strict=False)
    ] == expected
    assert (status, lines[6:]) == (1, ["6 faults in 4 files with 2 URLs."])
    assert other.requested == []


def test_robots_txt_lifts_the_folder_rule(check, serve):
    server = serve()
    server.pages["/maps/s.xml"] = urlset(url(server.url + "a"))
    assert check(server.url + "maps/s.xml")[0] == 1
    server.pages["/robots.txt"] = f"Sitemap: {server.url}maps/s.xml\n"
    assert check(server.url + "maps/s.xml")[0] == 0


def test_a_staging_server_with_the_sitemap_of_production(check, serve):
    server = serve({"/sitemap.xml": index(f"{SITE}/1.xml"), "/1.xml": urlset(url())})
    assert check(server.url + "sitemap.xml", "--location", f"{SITE}/sitemap.xml")[0] == 0
    assert server.requested == ["/sitemap.xml", "/1.xml"]


def test_a_body_without_end_is_cut_off(check, serve):
    server = serve({"/s.xml": Answer(repeat(b" " * (1 << 20)))})
    status, lines = check(server.url + "s.xml")
    assert (status, "no entry ends within" in lines[0]) == (1, True)


def test_a_body_that_drips_is_given_up(check, serve, monkeypatch):
    monkeypatch.setattr(web, "BODY_SECONDS", 0.05)
    server = serve({"/s.xml": Answer(time.sleep(0.01) or b" " for _ in repeat(None))})
    with pytest.raises(SitemapError, match="seconds to download"):
        check(server.url + "s.xml")


def test_nothing_to_check(check, serve):
    for source, cause in {
        "absent.xml": "no such file",
        ".": "no sitemap.xml",
        "http://": "not a valid",
        serve().url: "answered 404",
        f"http://127.0.0.1:{free_port()}/s.xml": "refused",
    }.items():
        with pytest.raises(SitemapError, match=cause):
            check(source)


def test_the_command_reads_a_pipe_and_exits_by_the_result(cli):
    assert cli("check", "/dev/stdin", stdin=urlset(url())).code == 0
    result = cli("check", "/dev/stdin", stdin=urlset(url("a")))
    assert (result.code, result.stderr) == (1, "")
    assert result.stdout.startswith("/dev/stdin:3: <loc> is not an absolute")
