"""Whole crawls of sites with traps in them."""

import re
from collections import Counter

import pytest

from sitemapcrawl.policy.soft404 import PROBE
from tests.support.needs import wait_until
from tests.support.server import Answer, html
from tests.traps import sites
from tests.traps.sites import LOOK_ALIKES, TRAPS, prose, site_of


def check(section, result, server):
    listed = {path for path in result.paths if section.owns(path)}
    assert section.real - listed == set()
    assert len(listed - section.real) <= section.spare, sorted(listed - section.real)
    assert sum(map(section.owns, server.requested)) <= 1000, section.entry


def test_every_trap_ends_on_a_site_whose_look_alikes_stay_whole(serve, crawl):
    sections = [build() for build in (TRAPS | LOOK_ALIKES).values()]
    server = serve(fallback=site_of(*sections))

    result = crawl(server.url)

    for section in sections:
        check(section, result, server)
    cuts = Counter(row["detail"] for row in result.rows.values() if row["reason"] == "trap")
    pattern, count = cuts.most_common(1)[0]
    assert f"{count:,} URLs matching {pattern} " in result.said
    assert all(
        re.search(row["detail"], row["url"]) for row in result.rows.values() if row["reason"] == "trap"
    )


def test_the_rule_in_the_summary_overrides_the_cut(serve, crawl, tmp_path):
    server = serve(fallback=site_of(sites.past_the_end("news", "notice")))
    said = crawl(server.url).said
    (tmp_path / "own.toml").write_text(re.search(r"\[\[rules]]\n.*\n.*\n", said)[0])

    result = crawl(server.url, config="own.toml", max_pages=250)

    assert "/news?page=200" in result.paths
    assert "trap" not in result.reasons.values()


def test_a_second_run_on_304s_lists_the_same_and_goes_no_further(serve, crawl):
    sections = [sites.month_calendar(), sites.past_the_end("feed", "last"), sites.numbered_stories()]
    site = site_of(*sections)

    def answer(hit):
        if hit.headers.get("If-None-Match"):
            return Answer(status=304)
        return (body := site(hit)) and Answer(body, headers={"ETag": '"1"'})

    server = serve(fallback=answer)
    first = crawl(server.url).paths
    server.hits.clear()

    result = crawl(server.url)

    assert result.paths == first
    assert sum(hit.status == 304 for hit in server.hits) > 500
    for section in sections:
        check(section, result, server)


@pytest.mark.parametrize("store", ["sqlite", "redis"])
def test_workers_share_their_findings_and_a_resume_keeps_them(serve, crawl, start_crawl, store, request):
    settings = {"REDIS_URL": request.getfixturevalue("redis_url")} if store == "redis" else {}
    section = sites.month_calendar()
    server = serve(fallback=site_of(section))
    killed = start_crawl(server.url, settings, delay=0.002)
    wait_until(lambda: len(server.hits) > 450, "most of the calendar")
    killed.kill()
    killed.wait()

    check(section, crawl(server.url, settings, workers=2), server)


def test_a_site_that_insists_on_its_session_id_loses_nothing(serve, crawl):
    section = sites.sessions(40)
    site = site_of(section)
    server = serve(
        fallback=lambda hit: site(hit) if "vz=" in hit.path or hit.path in ("/", "/club/0") else None
    )

    paths = crawl(server.url).paths

    assert sorted(path.partition("?")[0] for path in paths) == sorted({"/", *section.real})


def test_session_ids_in_the_path(serve, crawl):
    site = site_of(sites.sessions(40))

    def answer(hit):
        body = site(type("Hit", (), {"path": re.sub(r"^/club/s/[\w-]+", "/club", hit.path)}))
        return body and re.sub(r"/club/(\d+)\?vz=([\w-]+)", r"/club/s/\2/\1", body)

    server = serve(fallback=answer)

    numbers = [path.rpartition("/")[2] for path in crawl(server.url).paths if "/s/" in path]

    assert sorted(map(int, numbers)) == list(range(40))


def test_soft_404s_are_left_out(serve, crawl):
    pages = {
        "/": html("/gone", "/old/story", "/about-404", "/404", "/item?id=9", text="Home"),
        "/about-404": html(head="<title>404 Not Found</title>", text="Page not found: " + prose(1, 60)),
        "/404": html(head="<title>Page 404</title>", text="Page 404"),
        "/item?id=9": html(head="<title>Product not found - Shop</title>", text="Product not found."),
    }
    server = serve(pages, lambda hit: html("/", text=f"We could not find {hit.path} (request {hit.started})"))

    result = crawl(server.url)

    assert result.paths == ["/", "/404", "/about-404"]
    assert result.reasons == dict.fromkeys(["/gone", "/old/story", "/item?id=9"], "soft_404")
    assert server.requested.count(f"/{PROBE}") == 1


def test_a_site_that_answers_every_path_with_its_home_page_keeps_its_real_pages(serve, crawl):
    home = html("/a", "/gone", text="Home")
    server = serve({"/a": html(text="A")}, lambda hit: home)

    result = crawl(server.url)

    assert result.paths == ["/", "/a"]
    assert result.reasons == {"/gone": "soft_404"}


def test_pages_that_are_an_app_shell_or_only_name_their_path_are_no_soft_404s(serve, crawl):
    shell = '<script src="/app.js"></script><div id="app"></div>'
    for fallback in (lambda hit: shell, lambda hit: html(text=f"Page {hit.path}")):
        server = serve({"/": html("/a", "/b")}, fallback)
        assert crawl(server.url).paths == ["/", "/a", "/b"]
