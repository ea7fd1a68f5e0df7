import pytest

from sitemapcrawl.extract.headers import content_kind
from tests.extract.reading import read, reading


@pytest.mark.parametrize(
    ("markup", "hrefs"),
    [
        ('<a href="/a#1">x</a><a href="/a#2">x</a><a href="#top">x</a><a href="">x</a><a name=b>', ["/a"]),
        ("<A HREF=/a>x</A><a href='/b'>x</a>", ["/a", "/b"]),
        ('<a href="/q?a=1&amp;b=2&copy=3">', ["/q?a=1&b=2&copy=3"]),
        ('<map><area href="/a"></map><iframe src="/b"></iframe>', ["/a", "/b"]),
        ('<frameset><frame src="/a"><frame src="/b"></frameset>', ["/a", "/b"]),
        ('<link rel=NEXT href=/a><link rel="prev x" href=/b><link rel=stylesheet href=/c>', ["/a", "/b"]),
        ("<script>f('<a href=\"/a\">')</script><!-- <a href=/b> --><textarea><a href=/c></textarea>", []),
        ("<template><a href=/a>x</a><iframe src=/b></iframe><a href=/c>x</a></template><a href=/c>", ["/c"]),
        ("<div><template shadowrootmode=open><a href=/a>x</a></template></div>", ["/a"]),
        ("<noscript><a href=/a>x</a></noscript><nav><a href=/b>x</a></nav>", ["/a", "/b"]),
        ("<html><body></body></html><a href=/late>x</a>", ["/late"]),
        ('<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml"><a href="/a"/></html>', ["/a"]),
        ("<meta itemprop=x content=/a><img src=/b><form action=/c>", []),
        ("", []),
    ],
)
def test_links(markup, hrefs):
    assert read(markup).hrefs == hrefs


def test_a_url_is_followed_if_any_link_to_it_is():
    content = read(
        '<a rel="NoFollow" href=/a>x</a><a rel="noopener nofollow" href=/b#1>x</a><a href=/b>x</a>'
        "<area rel=nofollow href=/c>"
    )
    assert (content.hrefs, content.nofollow_hrefs) == (["/b"], ["/a", "/c"])


def test_base():
    assert read("<p>x").base == ""
    assert read('<base target=x><base href="../en/"><base href="/no/">').base == "https://example.com/en/"


@pytest.mark.parametrize(
    ("body", "content_type", "encoding"),
    [
        ("<a href=/thé>".encode("latin-1"), "text/html; charset=ISO-8859-1", "windows-1252"),
        ("<meta charset=latin1><a href=/thé>".encode("latin-1"), "text/html", "windows-1252"),
        ("<meta charset=latin1><a href=/thé>".encode(), 'text/html;Charset="UTF-8"', "UTF-8"),
        ("<a href=/thé>".encode("utf-8-sig"), "text/html; charset=latin1", "UTF-8"),
        ("<a href=/thé>".encode(), "text/html; charset=nonsense", "UTF-8"),
        ("<a href=/thé>".encode("utf-16"), "text/html", "UTF-16LE"),
    ],
)
def test_encodings(body, content_type, encoding):
    content = read(body, {"Content-Type": content_type})
    assert (content.hrefs, content.encoding) == (["/thé"], encoding)


@pytest.mark.parametrize(
    ("content_type", "body", "kind"),
    [
        ("Text/HTML; charset=utf-8", b"%PDF-", "html"),
        ("application/xhtml+xml", b"", "html"),
        ("text/plain, text/html", b"", "html"),
        ("application/pdf", b"<html>", "pdf"),
        ("text/plain", b"<html>", None),
        ("application/octet-stream", b"%PDF-1.7", None),
        ("", b"\n <!DOCTYPE HTML>", "html"),
        ("", b"%PDF-1.7", "pdf"),
        ("", b"<svg>", None),
    ],
)
def test_kind(content_type, body, kind):
    assert content_kind(content_type, body) == kind


def test_a_hundred_thousand_links():
    content = read("<ul>" + "".join(f'<li><a href="/{n}">{n}</a><br>' for n in range(100_000)))
    assert content.hrefs == [f"/{n}" for n in range(100_000)]


@pytest.mark.parametrize("tag", ["div", "nav", "main", "template", "x-{}"])
@pytest.mark.parametrize("closed", [True, False])
def test_markup_nested_too_deep_loses_only_its_nesting(tag, closed):
    names = [tag.format(n) for n in range(30_000)]
    ends = "".join(f"</{name}>" for name in reversed(names)) if closed else ""
    found = reading(f"<a href=/a>tea</a>{''.join(f'<{name}>' for name in names)}<a href=/b>mug</a>{ends}")
    assert found.content.hrefs == (["/a"] if tag == "template" else ["/a", "/b"])
    assert found.text == {"nav": "tea", "template": "tea", "main": "mug"}.get(tag, "tea mug")


@pytest.mark.parametrize(
    "piece", ["<a ", "<!--", "<", '<p a="', "&", "'>", '"', " ", "href=", "<p>© ", "<aside>x</aside>", "?0"]
)
def test_no_pattern_takes_quadratic_time(piece):
    """A quadratic one would not end."""
    assert read(f"<a href=/a>x</a><p>'> {piece * 100_000}").hrefs == ["/a"]


@pytest.mark.parametrize(
    ("body", "shell"),
    [
        ('<div id=root></div><script src="/app.js"></script>', True),
        (f"<noscript>{'Enable JavaScript. ' * 9}</noscript><div>Loading</div><script>go()</script>", True),
        (
            "<nav><a href=/a>a</a><a href=/b>b</a><a href=/c>c</a></nav><main></main><script>go()</script>",
            True,
        ),
        ("<h1>The tea shop</h1><p>Leaves from all the world<app-root></app-root><script>go()</script>", True),
        ("<h1>The tea shop</h1><p>Loading our teas, please wait<script>go()</script>", True),
        ("<h1>The tea shop</h1><p>We are closed on Sundays<script>go()</script>", False),
        ("<div id=root></div>", False),
        ('<p>Short</p><script type="application/ld+json">{}</script>', False),
        (f"<p>{'Words. ' * 20}</p><script>go()</script>", False),
        ("<a href=/a>a</a><a href=/b>b</a><a href=/c>c</a><script>go()</script>", False),
    ],
)
def test_shell(body, shell):
    assert read(f"<title>App</title><body>{body}").shell is shell
