"""Small inputs that break other sitemap generators, each through a real crawl."""

import itertools
import secrets
from email.utils import formatdate

import pytest

from tests.support import runs
from tests.support.needs import assert_schema_valid
from tests.support.server import Answer, Server, html, redirect

IN_2020 = "Wed, 01 Jan 2020 10:00:00 GMT"
HUGE_CHUNKS = 2000


def canonical(href, text):
    return html(head=f'<link rel="canonical" href="{href}">', text=text)


def awkward_site(other, sent):
    def huge(hit):
        def chunks():
            for _ in range(HUGE_CHUNKS):
                sent.append(1)
                yield bytes(1 << 20)

        return Answer(chunks(), type="application/zip")

    def stamped_now(hit):
        now = formatdate(usegmt=True)
        return Answer(html(text="c"), headers={"Date": now, "Last-Modified": now})

    def needs_cookie(hit):
        return html(text="in") if "pass=1" in hit.headers.get("Cookie", "") else redirect("/gate", 302)

    def with_session(hit):
        return html(f"./find;jsessionid={secrets.token_hex(8)}", f"/find?PHPSESSID={secrets.token_hex(8)}")

    linked = {
        "/spaces": '<a href="&#10; /tea ">a</a><a href="/tea#pot">b</a>',
        "/oops": html("/good1", "http://[oops", "/good2"),
        "/script": """<script>f("url(/x)"); g('<a href="/y">')</script><!-- <a href="/z"> --><p>Text</p>""",
        "/utf8": html("/thé", "/th%C3%A9", "/th%c3%a9"),
        "/latin1": Answer(html("/thé", "/s?q=é").encode("latin-1"), type="text/html; charset=iso-8859-1"),
        "/sjis": Answer(
            html("/th&eacute;", "/茶", "/s?q=茶").encode("sjis"), type="text/html; charset=Shift_JIS"
        ),
        "/amp": html("/q?a=1&amp;b=2"),
        "/l?v=2": html("?v=2", "?v=3"),
        "/elsewhere": html(
            other.origin.removeprefix("http:") + "/", "/out", "ftp://127.0.0.1/", "file:///etc/"
        ),
        "/xhtml": Answer(
            '<?xml version="1.0" encoding="UTF-8"?><html xmlns="http://www.w3.org/1999/xhtml"><body>'
            '<a href="/from-xhtml">a</a></body></html>',
            type="application/xhtml+xml",
        ),
        "/holder": html("/missing"),
        "/session1": with_session,
        "/session2": with_session,
        "/meta-noindex": html("/behind-meta", head='<meta name="ROBOTS" content="NoIndex">'),
        "/header-noindex": Answer(html("/behind-header"), headers={"X-Robots-Tag": "noindex"}),
        "/mug?c=1": canonical("/mug", "red"),
        "/mug?c=2": canonical("/mug", "blue"),
        "/mug?c=3": Answer(html(text="green"), headers={"Link": '</mug>; rel="canonical"'}),
        "/file-canonical": canonical("file:///usr/share/doc/a.html", "on file"),
        "/dead?c=1": canonical("/dead", "dead end"),
        "/dead?c=2": canonical("/dead", "dead end"),
        "/ring1": canonical("/ring2", "ring"),
        "/ring2": canonical("/ring1", "ring"),
        "/slash/": canonical("/slash", "slash"),
        "/a": Answer(html(text="a"), headers={"Last-Modified": IN_2020}),
        "/b": html(text="b"),
        "/c": stamped_now,
        "/page.zip": html(text="HTML under a misleading name"),
        "/paper": Answer(b"%PDF-1.4 paper", type="application/pdf"),
        "/picture.html": Answer(b"\x89PNG", type="image/png"),
        "/huge": huge,
        "/moved": redirect("/moved-to"),
        "/raw-location": redirect("/café".encode().decode("latin-1")),
        "/refresh": html(head='<meta http-equiv="refresh" content="0; url=/refreshed">'),
        "/slow-refresh": html(head='<meta http-equiv="refresh" content="30; url=/b">', text="wait"),
        "/loop1": redirect("/loop2"),
        "/dir/": html(text="one folder"),
        "/dir/index.html": html(text="one folder"),
        "/two/": html(text="a listing"),
        "/two/index.html": html(text="not the listing"),
        "/nofollow-link": '<a rel="NoFollow" href="/unfollowed">a</a><a rel="nofollow" href="/b">b</a>',
        "/nofollow-page": html("/unfollowed2", head='<meta name="robots" content="nofollow">'),
        "/members": needs_cookie,
        "/private/page": html(text="private"),
        "/bare?": html(text="only with the mark"),
        "/twin": html(text="twin"),
        "/twin?": html(text="twin"),
        "/Case": html(text="upper"),
        "/case": html(text="lower"),
    }
    plain = (
        "/tea /good1 /good2 /th%C3%A9 /%E8%8C%B6 /s?q=%E9 /s?q=%92%83 /q?a=1&b=2 /l?v=3 /from-xhtml /find "
        "/behind-meta /behind-header /mug /moved-to /caf%C3%A9 /refreshed /unfollowed /unfollowed2"
    )
    return {
        "/robots.txt": Answer("\ufeffUser-agent: *\nDisallow: /private\n", type="text/plain"),
        "/": redirect("/en/"),
        "/en/": html("faq", "/" + "x" * 2048, *linked),
        "/en/faq": html(text="faq"),
        "/out": redirect(other.url),
        "/slash": redirect("/slash/"),
        "/loop2": redirect("/loop1"),
        "/gate": Answer(status=302, headers={"Location": "/members", "Set-Cookie": "pass=1; Path=/"}),
        **linked,
        **{path: html(text=f"About {path}") for path in plain.split()},
    }


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    other, sent = Server(), []
    site = Server(awkward_site(other, sent))
    result = runs.run(runs.crawl_command(site.url), tmp_path_factory.mktemp("cases"))
    result.site, result.other, result.sent = site, other, sent
    yield result
    site.close()
    other.close()


pytestmark = pytest.mark.xdist_group("cases")

# What the case is, a pattern of paths, and exactly which of those are listed.
LISTED = [
    ("white space and fragments", "/tea", ["/tea"]),
    ("a bad link between good ones", "/good", ["/good1", "/good2"]),
    ("one entry for every spelling of a path", "/th%", ["/th%C3%A9"]),
    ("a path on a Shift_JIS page", "/%", ["/%E8%8C%B6"]),
    ("a query in the page's encoding", "/s?", ["/s?q=%92%83", "/s?q=%E9"]),
    ("an entity in a link", "/q?", ["/q?a=1&b=2"]),
    ("query-only links", "/l?", ["/l?v=2", "/l?v=3"]),
    ("links are relative to where a redirect ends", "/en", ["/en/", "/en/faq"]),
    ("XHTML", "/from-xhtml", ["/from-xhtml"]),
    ("session ids", "/find", ["/find"]),
    ("links of noindex pages", "/behind", ["/behind-header", "/behind-meta"]),
    ("a canonical that nothing links to", "/mug", ["/mug"]),
    ("a file: canonical", "/file-", ["/file-canonical"]),
    ("a canonical that is a 404", "/dead", ["/dead?c=1"]),
    ("a loop of canonicals", "/ring", ["/ring1"]),
    ("a canonical that redirects back", "/slash", ["/slash/"]),
    ("the content type decides", "/pa", ["/page.zip", "/paper"]),
    ("a redirect", "/moved", ["/moved-to"]),
    ("a Location in raw UTF-8", "/caf", ["/caf%C3%A9"]),
    ("an immediate meta refresh", "/refresh", ["/refreshed"]),
    ("a late meta refresh", "/slow-", ["/slow-refresh"]),
    ("a folder and its index file", "/dir/", ["/dir/"]),
    ("an index file with other content", "/two/", ["/two/", "/two/index.html"]),
    ("a detour that sets a cookie", "/members", ["/members"]),
    ("a bare question mark that matters", "/bare", ["/bare?"]),
    ("a bare question mark that does not", "/twin", ["/twin"]),
    ("letter case", "/Case", ["/Case"]),
]


@pytest.mark.parametrize(("prefix", "expected"), [pytest.param(*case, id=name) for name, *case in LISTED])
def test_listed(crawled, prefix, expected):
    assert [path for path in crawled.paths if path.startswith(prefix)] == expected


@pytest.mark.parametrize(
    ("path", "reason", "referrer"),
    [
        ("/", "redirect", ""),
        ("/out", "redirect", "/elsewhere"),
        ("/missing", "not_found", "/holder"),
        ("/private/page", "robots", "/en/"),
        ("/meta-noindex", "noindex", "/en/"),
        ("/header-noindex", "noindex", "/en/"),
        ("/mug?c=1", "canonical", "/en/"),
        ("/mug?c=3", "canonical", "/en/"),
        ("/picture.html", "content_type", "/en/"),
        ("/huge", "content_type", "/en/"),
        ("/dir/index.html", "duplicate", "/en/"),
        ("/unfollowed", "nofollow", "/nofollow-link"),
        ("/unfollowed2", "nofollow", "/nofollow-page"),
        ("http://[oops", "invalid_url", "/oops"),
    ],
)
def test_left_out_with_reason_and_referrer(crawled, path, reason, referrer):
    row = crawled.rows[path]
    assert path not in crawled.paths
    assert (row["listed"], row["reason"], runs.path_of(row["referrer"])) == ("false", reason, referrer)


def test_loops_and_overlong_urls(crawled):
    assert crawled.reasons["/loop1"] == crawled.reasons["/loop2"] == "redirect_loop"
    assert [reason for path, reason in crawled.reasons.items() if "xxxx" in path] == ["too_long"]


def test_what_is_never_requested(crawled):
    assert not {"/x", "/y", "/z", "/private/page", "/unfollowed", "/unfollowed2"} & set(
        crawled.site.requested
    )
    assert not [
        path for path in crawled.site.requested if "%25" in path or "sess" in path.partition("find")[2]
    ]
    assert crawled.other.hits == []


def test_each_page_is_requested_once(crawled):
    repeated = {
        path for path, hits in itertools.groupby(sorted(crawled.site.requested)) if len(list(hits)) > 1
    }
    assert repeated == {"/loop1", "/loop2", "/members"}


def test_a_large_body_that_is_not_parsed_is_not_downloaded(crawled):
    assert len(crawled.sent) < HUGE_CHUNKS / 20


def test_lastmod_comes_from_evidence(crawled):
    lastmods = crawled.field("lastmod")
    assert lastmods["/a"].startswith("2020-01-01T10:00:00")
    assert lastmods["/b"] is lastmods["/c"] is None


def test_an_ampersand_is_escaped_once(crawled):
    assert "/q?a=1&amp;b=2<" in (crawled.folder / "sitemaps/sitemap1.xml").read_text()


def test_ignored_canonicals_are_reported(crawled):
    report = (crawled.folder / "sitemap-report/index.html").read_text()
    assert all(text in report for text in ("file:///usr/share/doc/a.html", "part of a loop", "answered 404"))


def test_the_files_pass_the_schemas(crawled):
    assert_schema_valid(crawled.folder / "sitemaps")


def test_the_user_agent_names_the_product_as_a_bot(crawled):
    (agent,) = {hit.headers["User-Agent"] for hit in crawled.site.hits}
    assert "sitemapcrawl" in agent and "bot" in agent


def test_the_summary_is_short_and_says_what_to_do_next(crawled):
    assert f"Sitemap: {crawled.site.url}sitemap.xml" in crawled.stdout
    assert "/missing" in crawled.stdout
    assert len(crawled.stdout.splitlines()) < 40
    assert "WARNING" not in crawled.stderr and "ERROR" not in crawled.stderr
