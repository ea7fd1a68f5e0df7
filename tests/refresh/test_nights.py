"""Whole crawls of one site, night after night."""

import os
import sys
import time
from datetime import datetime
from email.utils import formatdate
from uuid import uuid4

from sitemapcrawl.policy.lastmod import DAY, KEEP_SECONDS
from tests.refresh.sites import OLD, OLD_LASTMOD, dated, statuses, tagged
from tests.support import runs
from tests.support.nginx import Nginx
from tests.support.server import Answer, html, redirect


def files(folder):
    return {path.name: path.read_bytes() for path in (folder / "sitemaps").iterdir()}


def crawl_later(seconds, url, folder):
    """A crawl whose clock is ahead."""
    shifted = f"import time; real = time.time; time.time = lambda: real() + {seconds}"
    script = f"{shifted}; from scrapy.cmdline import execute; execute()"
    return runs.run([sys.executable, "-c", script, *runs.crawl_command(url)[1:]], folder)


def test_lastmod_moves_with_the_content_and_only_then(serve, crawl, tmp_path):
    def framed(text, head=""):
        def answer(hit):
            noise = uuid4().hex
            return (
                f"<head>{head}<script nonce={noise}>t = '{noise}'</script></head><header>{noise}</header>"
                f"<p>{text}<!-- {noise} --><input type=hidden value={noise}><footer>{noise}</footer>"
            )

        return answer

    def declared(date):
        return f'<script type="application/ld+json">{{"dateModified": "{date}"}}</script>'

    pages = {
        "/noisy": framed("Green tea"),
        "/edited": framed("Black tea"),
        "/declared": framed("White tea", declared("2019-05-06T07:08:09+00:00")),
        "/graph": framed("Red tea", '<meta property="article:modified_time" content="2018-02-03">'),
        "/future": framed("New tea", declared("2999-01-01")),
        "/stamped": lambda hit: Answer("Mint", headers={"Last-Modified": formatdate(usegmt=True)}),
        "/deployed": dated("Chai"),
        "/file": dated("Mate"),
        "/random": lambda hit: Answer(f"Quote: {uuid4()}", headers={"Last-Modified": OLD}),
    }
    server = serve(pages | {"/": html(*pages)})
    first = crawl(server.url).field("lastmod")
    assert first == dict.fromkeys(server.pages) | {
        "/declared": "2019-05-06T07:08:09Z",
        "/graph": "2018-02-03",
        **dict.fromkeys(("/deployed", "/file", "/random"), OLD_LASTMOD),
    }

    server.pages["/edited"] = framed("Black coffee")
    server.pages["/declared"] = framed("White tea", declared("2021-01-01"))
    server.pages["/deployed"] = dated("Chai", "Fri, 01 Jan 2021 00:00:00 GMT")
    server.pages["/file"] = dated("Yerba", "Fri, 01 Jan 2021 00:00:00 GMT")
    started = int(time.time())
    second = crawl(server.url).field("lastmod")
    assert {path for path in first if first[path] != second[path]} == {"/edited", "/file"}
    for path in ("/edited", "/file"):
        assert started <= datetime.fromisoformat(second[path]).timestamp() <= time.time()

    published = files(tmp_path)
    statuses(server)
    assert crawl(server.url).field("lastmod") == second
    assert files(tmp_path) == published
    third = statuses(server)
    assert (third["/deployed"], third["/noisy"], third["/edited"]) == ([304], [200], [200])


def test_a_deploy_to_nginx_moves_only_the_edited_page(crawl, tmp_path):
    root = tmp_path / "site"
    root.mkdir()

    def deploy(when, word):
        pages = {"index.html": html("a.html", "b.html", "c.pdf"), "a.html": "Tea", "b.html": word}
        for name, text in (pages | {"c.pdf": "%PDF-1.7" + " " * 200_000}).items():
            (root / name).write_text(text)
            os.utime(root / name, (when, when))

    with Nginx(root, tmp_path / "nginx") as nginx:
        deploy(1_577_836_800, "Mug")
        first = crawl(nginx.url).field("lastmod")
        deploy(time.time() - 60, "Cup")
        second = crawl(nginx.url).field("lastmod")
    assert first == dict.fromkeys(("/", "/a.html", "/b.html", "/c.pdf"), OLD_LASTMOD)
    assert second.pop("/b.html") > OLD_LASTMOD
    assert set(second.values()) == {OLD_LASTMOD}


def test_a_refresh_lists_what_a_first_crawl_would(serve, crawl):
    leaving = {"/404": "not_found", "/410": "not_found", "/hidden": "noindex", "/barred": "robots"}
    leaving |= {"/moved": "redirect", "/tagged": "noindex"}
    server = serve(
        {
            "/": tagged(html("/hub", "/list", "/freed", *leaving)),
            "/hub": dated(html("deep", head='<base href="/sub/">')),
            "/sub/deep": tagged(html("/new")),
            "/list": tagged(html("/unlinked")),
            "/freed": tagged("Freed", {"X-Robots-Tag": "noindex"}),
            **{path: tagged(path) for path in ("/unlinked", "/target", *leaving)},
        }
    )
    assert crawl(server.url).paths == sorted(server.pages.keys() - {"/freed", "/target"})

    server.pages |= {
        "/404": None,
        "/410": Answer(status=410),
        "/hidden": tagged("<meta name=robots content=noindex>"),
        "/tagged": Answer(status=304, headers={"X-Robots-Tag": "noindex"}),
        "/robots.txt": Answer("User-agent: *\nDisallow: /barred", type="text/plain"),
        "/moved": redirect("/target"),
        "/list": tagged(html()),
        "/freed": tagged("Freed"),
        "/new": tagged("New"),
    }
    statuses(server)
    result = crawl(server.url)
    assert result.paths == ["/", "/freed", "/hub", "/list", "/new", "/sub/deep", "/target"]
    assert leaving.items() <= result.reasons.items()
    asked = statuses(server)
    assert asked["/hub"] == asked["/sub/deep"] == [304]
    assert not {"/barred", "/unlinked"} & asked.keys()


def test_a_change_of_options_takes_effect_on_unchanged_pages(serve, crawl):
    server = serve(
        {
            "/": tagged(html("/hub")),
            "/hub": tagged(html("/a", "/b", "/c?view=1") + "<img src=/tea.png>", {"Last-Modified": OLD}),
            **{path: tagged(path) for path in ("/a", "/b", "/c", "/c?view=1")},
        }
    )
    assert crawl(server.url, deny="/a$").paths == ["/", "/b", "/c?view=1", "/hub"]
    statuses(server)
    result = crawl(server.url, deny="/b$", entry_base="https://example.com/")
    assert result.urls == [f"https://example.com{path}" for path in ("/", "/a", "/hub", "/c?view=1")]
    assert statuses(server)["/hub"] == [304]

    result = crawl(server.url, strip_params="view", images="true")
    assert result.paths == ["/", "/a", "/b", "/c", "/hub"]
    assert result.field("lastmod")["/hub"] == OLD_LASTMOD
    assert [loc.text for entry in result.entries for loc in entry.iterfind("{*}image/{*}loc")] == [
        server.url + "tea.png"
    ]


def test_a_passing_error_keeps_the_entry_and_its_subtree_for_a_week(serve, crawl, tmp_path):
    failing = {
        "/500": Answer(status=500),
        "/503": Answer(status=503),
        "/429": Answer(status=429),
        "/cut": Answer("Half", headers={"Content-Length": "99", "Connection": "close"}),
    }
    steady = [f"/{n}" for n in range(8)]
    server = serve({"/": html(*failing, *steady)}, lambda hit: dated(hit.path)(hit))
    healthy = {path: dated(html(f"{path}/child")) for path in failing}
    server.pages |= healthy | {"/robots.txt": None}
    first = crawl(server.url)
    assert len(first.paths) == 17
    published = files(tmp_path)

    server.pages |= failing
    result = crawl_later(KEEP_SECONDS - DAY, server.url, tmp_path)
    assert (result.code, files(tmp_path)) == (0, published), result.said
    assert crawl_later(KEEP_SECONDS + DAY, server.url, tmp_path).paths == ["/", *steady]

    server.pages |= healthy
    lastmods = crawl_later(KEEP_SECONDS + 2 * DAY, server.url, tmp_path).field("lastmod")
    assert len(lastmods) == 17
    assert {lastmods[path] for path in failing} == {OLD_LASTMOD}


def test_a_time_out_passes_but_a_night_of_failures_is_no_success(serve, crawl, tmp_path):
    paths = [f"/{n}" for n in range(6)]
    server = serve({"/": html(*paths), "/0": html("/child"), "/robots.txt": None}, lambda hit: hit.path)
    listed = crawl(server.url).paths
    published = files(tmp_path)

    server.pages["/0"] = lambda hit: time.sleep(30)
    assert crawl(server.url, {"DOWNLOAD_TIMEOUT": 2, "RETRY_TIMES": 0}).paths == listed

    server.pages |= dict.fromkeys(paths, Answer(status=500))
    result = crawl(server.url)
    assert result.code != 0
    assert "Traceback" not in result.said
    assert files(tmp_path) == published


def test_automatic_hints_and_the_rules_that_override_them(serve, crawl, tmp_path):
    leaves = [f"/leaf{n}" for n in range(20)]
    server = serve(
        {"/": html("/hub"), "/hub": dated(html("/news", "/ruled", *leaves)), "/robots.txt": None},
        lambda hit: hit.path,
    )
    rules = '[[rules]]\nmatch = "ruled"\npriority = 0.1\nchangefreq = "never"\n'
    (tmp_path / "site.toml").write_text('changefreq = "auto"\npriority = "auto"\n' + rules)
    crawl(server.url, config="site.toml")
    server.pages["/news"] = "Fresh"
    result = crawl(server.url, config="site.toml")
    frequencies = {"/hub": "yearly", "/news": "weekly", "/ruled": "never"}
    assert result.field("changefreq") == dict.fromkeys(result.paths) | frequencies
    priorities = {"/": "1.0", "/hub": "0.7", "/ruled": "0.1"}
    assert result.field("priority") == dict.fromkeys(result.paths, "0.5") | priorities
