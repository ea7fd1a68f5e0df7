"""The report and `explain` after real crawls, on both stores."""

import csv
import threading
from collections import Counter

import pytest

from tests.support.needs import wait_until
from tests.support.runs import path_of
from tests.support.server import Answer, html, redirect


@pytest.fixture(params=["sqlite", "redis"])
def settings(request):
    return {"REDIS_URL": request.getfixturevalue("redis_url")} if request.param == "redis" else {}


@pytest.fixture
def explain(tmp_path, monkeypatch, capsys):
    """Runs the command in this process, as each case would otherwise cost one. Returns one spaced line."""
    from sitemapcrawl.cli import main

    def run(url, settings=None, code=0):
        monkeypatch.chdir(tmp_path)
        flags = [f"-s{name}={value}" for name, value in (settings or {}).items()]
        monkeypatch.setattr("sys.argv", ["sitemapcrawl", "explain", *flags, url])
        assert main() == code
        said = "".join(capsys.readouterr())
        assert said.replace("\n", "").isprintable()
        return " ".join(said.split())

    return run


def sheet(result, name):
    with (result.folder / "sitemap-report" / name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def page(name, *links, head=""):
    return html(*links, head=head, text=f"All about {name}")


MESSY = {
    "/robots.txt": Answer("User-agent: *\nDisallow: /private\n", type="text/plain"),
    "/": page(
        "home", "/a/", "/gone", "/older", "/private/x", "/hidden", "/mug?c=1", "/no", "http://[\x1boops"
    ),
    "/a/": page("a", "/a/thé?x=1&amp;y=2", "/gone", "/moved", "/logo", "https://other.test/"),
    "/a/th%C3%A9?x=1&y=2": Answer(page("tea"), headers={"Last-Modified": "Thu, 02 Jan 2020 03:04:05 GMT"}),
    "/older": redirect("/old"),
    "/old": redirect("/lost"),
    "/moved": redirect("/new"),
    "/new": page("new", head='<link rel="canonical" href="file:///new">'),
    "/hidden": page("hidden", head='<meta name="robots" content="noindex">'),
    "/mug?c=1": page("mug", head='<link rel="canonical" href="/mug">'),
    "/mug": page("mug"),
    "/logo": Answer(b"GIF89a", type="image/gif"),
}


def test_a_messy_site(serve, crawl, cli, explain, settings):
    site = serve(MESSY)
    at, live = site.origin, "https://www.example.com/live"
    result = crawl(site.url, settings, deny="/no$", entry_base=live, max_urls_per_file=2)

    summary, rows = result.summary, sheet(result, "pages.csv")
    assert summary["met"] == len(rows) == len({row["url"] for row in rows}) == 16
    assert summary["met"] == summary["listed"] + sum(summary["left_out"].values())
    assert summary["left_out"] == Counter(row["reason"] for row in rows if row["listed"] == "false")
    assert sorted(row["published_as"] for row in rows if row["listed"] == "true") == sorted(result.urls)
    assert summary["listed"] == len(result.urls) == 5
    assert set(MESSY) - set(result.rows) == {"/robots.txt"}
    assert {
        (path_of(row["page"]), row["link"].removeprefix(at)) for row in sheet(result, "broken-links.csv")
    } == {
        ("/", "/gone"),
        ("/a/", "/gone"),
        ("/", "/older"),
        ("/", r"http://[\x1boops"),
    }
    assert summary["broken_links"] == 3
    assert f"Sitemap: {live}/sitemap.xml" in result.said and "\x1b" not in result.said

    for row in rows:
        if row["listed"] == "true":
            file = explain(row["url"], settings).partition("Listed in ")[2].partition(". ")[0]
            written = (result.folder / "sitemaps" / file).read_text()
            assert f"<loc>{row['published_as'].replace('&', '&amp;')}</loc>" in written
        elif row["reason"] != "invalid_url":
            assert f"Not listed: {row['reason']} (" in explain(row["url"], settings)

    tea = f"{at}/a/th%C3%A9?x=1&y=2"
    expected = {
        "/a/thé?x=1&y=2": f"Reached by {at}/ (the start page) > {at}/a/ > {tea} Last run 1,",
        tea: "Lastmod 2020-01-02T03:04:05Z, from the Last-Modified header",
        f"{at.upper()}/b/../a/th%c3%a9?x=1&utm_source=z&y=2#top": "fragment dropped; utm_source stripped",
        f"{live}/a/thé?y=2&x=1": "moved from entry_base; the same page as the spelling above",
        f"127.0.0.1:{site.port}": f"{at}/ Listed in",
        "www.example.com/live/mug": f"{at}/mug Listed in",
        "/live/mug": f"> {at}/mug?c=1 > {at}/mug (as its canonical)",
        "mug": "Lastmod none: no evidence",
        "/mug?c=1": f"Leads to {at}/mug (listed)",
        "/older": f"Leads to {at}/old (redirect) {at}/lost (not_found)",
        "/new": "Problem canonical:",
        "/private/x": "Because robots.txt line 2: Disallow: /private",
        "/hidden": 'Because <meta name="robots" content="noindex">',
        "/no": "Because deny = /no$",
        "http://[\x1boops": f"{at}/ (the start page) > http://[\\x1boops",
        "/a": f"The options allow it. Link to it from a page that the crawl follows, or name it in seeds "
        f"Did you mean {at}/a/",
        "/private/y": "it would not be requested: robots.txt line 2: Disallow: /private",
        "/x/no": "never met it. Given as /x/no Normalized resolved and escaped as a browser would "
        "The options would leave it out: deny = /no$",
        "other.test": "https://other.test/ Not listed: out_of_scope",
        "mailto:a@b": "Not listed: out_of_scope",
        "http://": "Not listed: invalid_url",
        "\udcff": "never met it",
    }
    for typed, words in expected.items():
        assert words in explain(typed, settings), typed
    assert "Listed in sitemap" in cli("explain", "/", *(f"-s{k}={v}" for k, v in settings.items())).stdout


def test_later_runs(serve, crawl, start_crawl, explain, settings):
    many = [f"/{number}" for number in range(12)]
    site = serve({"/": page("home", "/stray", "/gone", "/slow", *many)}, lambda hit: page(hit.path))
    assert crawl(site.url, settings).summary["first"]

    site.pages |= {"/": page("home", "/gone", "/slow", "/fresh", *many), "/gone": Answer(status=410)}
    second = crawl(site.url, settings)
    assert [(row["change"], path_of(row["url"]), row["reason"]) for row in sheet(second, "changes.csv")] == [
        ("added", "/fresh", ""),
        ("changed", "/", ""),
        ("removed", "/gone", "not_found"),
        ("removed", "/stray", "unlinked"),
    ]
    assert "1 added, 1 changed, 2 removed (1 not_found, 1 unlinked)" in second.said
    stray = explain("/stray", settings)
    assert "Not listed: unlinked" in stray and "Removed by the last run Last met in run 1" in stray
    lastmod = second.field("lastmod")["/"]
    assert f"Lastmod {lastmod}, from the run that saw its content change" in explain("/", settings)

    # The third run is held in the middle, and will be refused.
    release = threading.Event()
    site.pages |= dict.fromkeys(many, Answer(status=403))
    site.pages |= {"/gone": page("back"), "/slow": lambda hit: release.wait(60) and page("/slow")}
    third = start_crawl(site.url, settings)
    try:
        wait_until(lambda: "run 3 has left it out: http_error" in explain("/0", settings), "the third run")
        wait_until(lambda: "run 3 has read it" in explain("/gone", settings), "the third run")
        assert "/0 Listed in sitemap1.xml. " in explain("/0", settings)
        assert "Not listed: not_found" in explain("/gone", settings)
        assert "run 3 has not come to it yet" in explain("/stray", settings)
    finally:
        release.set()
    assert third.wait(60) == 1

    assert (second.summary["published"], second.summary["removed"]) == (False, 12)
    assert len(sheet(second, "pages.csv")) == second.summary["met"] == 16
    assert third.log.read_text().strip().endswith("fix the cause and run again.")
    lost = explain("/0", settings)
    assert (
        "Listed in sitemap1.xml, but the last run, which published nothing, would remove it: http_error"
        in lost
    )
    assert "refused: The sitemap would lose 12 of its 15 URLs" in lost
    assert "the last run would have listed it, but published nothing" in explain("/gone", settings)

    site.pages["/robots.txt"] = Answer(status=503)
    assert "robots.txt" in crawl(site.url, settings).summary["error"]
    assert "Listed in sitemap1.xml. " in explain("/fresh", settings)


def test_a_catalog(tmp_path, crawl, explain):
    assert "No crawl is stored" in explain("/", code=1)
    (tmp_path / "objects.csv").write_text(
        "id,lastmod,archived\ndoi:10.5063/F1,2020-01-02,false\nold one,2020-01-02,true\n"
    )
    view = "https://example.com/view"
    result = crawl(catalog="objects.csv", entry_base=view)
    assert (result.summary["listed"], result.summary["left_out"]) == (1, {"archived": 1})
    for typed in ("doi:10.5063/F1", f"{view}/doi:10.5063/F1", "/view/doi%3a10.5063%2fF1"):
        said = explain(typed)
        assert said.startswith(f"{view}/doi%3A10.5063%2FF1 Listed in sitemap1.xml.")
        assert "Lastmod 2020-01-02, from the catalog's date" in said and "(a row of the catalog)" in said
    assert "Not listed: archived" in explain("old one")
    assert "no row of it gives this URL" in explain(f"{view}/other")


def test_standard_output_and_a_long_chain(serve, crawl, explain):
    site = serve(
        fallback=lambda hit: page(hit.path, f"/{chr(ord(hit.path[1]) + 1)}") if len(hit.path) == 2 else None
    )
    site.pages |= {"/": page("home", "/a"), "/z": page("the end")}
    assert crawl(site.url, output="-").code == 0
    said = explain("/z").replace(site.origin, "")
    assert "Listed in the sitemap on standard output." in said
    assert "Reached by / (the start page) > /a" in said and "> /i ... 7 more > /q" in said


def test_a_first_run_in_progress_beside_another_site(serve, crawl, start_crawl, explain):
    release = threading.Event()
    done = serve({"/": page("done")})
    held = serve({"/": page("held", "/slow"), "/slow": lambda hit: release.wait(60) and page("slow")})
    assert crawl(done.url).code == 0
    start_crawl(held.url, output="other", report="other-report")
    try:
        wait_until(lambda: "/slow" in held.requested, "the second site's crawl")
        said = explain(held.url)
        assert "In no sitemap yet: the first run has not finished." in said and "run 1 has read it" in said
        assert "Listed in sitemap1.xml" in explain(done.url)
        assert "Several sites are stored" in explain("/", code=1)
    finally:
        release.set()
