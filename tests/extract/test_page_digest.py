import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.extract.reading import read, reading

FILLER = f"<p>{'Tea is a drink. ' * 40}</p>"
PLAIN, MAIN = f"<body>{FILLER}%s</body>", f"<body><main>{FILLER}%s</main></body>"


def digests(template):
    return {read(template.replace("{}", value)).digest for value in ("1" * 32, "2" * 32)}


@pytest.mark.parametrize("page", [PLAIN, MAIN], ids=["plain", "main"])
@pytest.mark.parametrize(
    "noise",
    [
        '<script nonce="{}">var now = "<p>{}"</script>',
        "<style>.c{} {color: red}</style>",
        "<!-- took {} s <a href=/{}>x</a> -->",
        "<!-- {} -->",
        "<!--[if IE]><p>{}</p><![endif]-->",
        "<template><p>{}</p></template>",
        '<form action="/?t={}"><input type=hidden name=token value="{}"></form>',
        '<p id="p{}" class="c{}" data-x="{}">Same</p>',
        '<p data-action="click->go" data-token="{}">Same</p>',
        "<nav><div><nav>{}</nav></div><a href=/{}>{}</a></nav>",
        '<div role="navigation">{}</div><DIV ROLE=banner>{}</DIV><div role=contentinfo>{}</div>',
        "<footer>© Tea {}</footer>",
        "<header><nav>Home</nav>{} in the basket</header>",
        '<a href="/find;jsessionid={}">x</a><a href="/?a=1&amp;PHPSESSID={}">x</a>',
        '<a href="/a.pdf?v={}">x</a><a href="/a.pdf?{}">x</a><a href="/out?a=1&#038;_wpnonce={}">x</a>',
        '<a href="/a?utm_source={}#{}">x</a><a href="#tab{}">x</a>',
        '<img src="/pixel.gif?visitor={}">',
        '<script type="application/ld+json">{"name": "Tea", "dateModified": "{}"}</script>',
    ],
)
def test_what_does_not_count(page, noise):
    assert len(digests(page % noise)) == 1


@pytest.mark.parametrize(
    "page",
    [
        PLAIN % "<header>{}</header><aside>{}</aside><footer>{}</footer>",
        PLAIN % '<div id="header">{}</div><div id="wiki__footer">{}</div><ul id="mainMenu"><li>{}</ul>',
        PLAIN % '<div class="wide footer">{}</div><div class="sidebar">{}</div>',
        PLAIN % "<article>Same</article><footer>{}</footer>",
        '<head><link rel=stylesheet href="/{}.css"><script src="/{}.js"></script></head>' + PLAIN % "<nav>{}",
        "<div>{}</div><main>Same</main><div>{}</div>",
        "<div>{}</div><div role=main>Same</div>",
    ],
)
def test_the_sites_frame_does_not_count(page):
    assert len(digests(page)) == 1


@pytest.mark.parametrize("page", [PLAIN, MAIN], ids=["plain", "main"])
@pytest.mark.parametrize(
    "edit",
    [
        "<p>{}</p>",
        "<p>1 < {} and 3 > 2</p>",
        "<p>{} > 2</p>",
        '<a href="/{}">Same</a>',
        "<A HREF=/{}>Same</A>",
        '<a href="/?a=1&#038;id={}">Same</a>',
        '<a href="https://video.example/watch?v=x{}">Same</a>',
        "<nav>Same</nav>{}<nav>Same</nav>",
        "<article><header><nav>Home</nav>{}</header></article>",
        "<article><footer>© {}x</footer></article>",
        '<section id="http-header">{}</section>',
        '<script type="application/ld+json">{"offers": {"price": "{}"}}</script>',
        '<meta itemprop="price" content="{}">',
    ],
)
def test_what_counts(page, edit):
    assert len(digests(page % edit)) == 2


@pytest.mark.parametrize(
    "page",
    [
        "<title>{}</title>" + MAIN % "",
        MAIN % "<header><h1>Tea</h1>{}</header>",
        MAIN % "<aside>{}</aside>",
        "<main hidden>Same</main><main>{}</main>",
        '<body><img src="/{}.png"><footer>Same</footer>',
        '<frameset><frame src="/{}"></frameset>',
        "<body><header>All of the page, as the tag is never closed: {}",
        '<body>Skip to content<div id="with-sidebar"><h1>Tea</h1>' + FILLER + "{}</div>",
        "<body><main></main><p>{}",
        "<html><body>Same</body></html><p>{}",
        "{}",
    ],
)
def test_pages_that_differ(page):
    assert len(digests(page)) == 2


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("<p>a b</p><p>c</p>", "<div class=new>\r\n <p>\ta \n b\n</p>\n\n<p>c </p></div>"),
        ("<p>thé &amp; it's a\xa0b</p>", "<p>th&eacute; &#38; it&#x27;s a&nbsp;b</p>"),
        ("<p>© 2019-2026 Tea</p>", "<p>&copy; 2019-2027 Tea</p>"),
        ("<p>Copyright (c) 2026</p>", "<p>Copyright (c) 2027</p>"),
        ("<p>Posted a day ago</p>", "<p>Posted 3 weeks ago</p>"),
        ('<a href="mailto:a@b.c">a@b.c</a>', '<a href="m&#97;ilto:a&#64;b.c">&#97;@b.c</a>'),
        (
            '<script type="application/ld+json">{"a":1,"b":2}</script>',
            '<script type="application/ld+json">{ "b": 2, "a": 1 }</script>',
        ),
    ],
)
def test_two_spellings_of_one_page(one, other):
    assert read(MAIN % one).digest == read(MAIN % other).digest


def test_a_space_between_words_counts():
    assert read(MAIN % "web site").digest != read(MAIN % "website").digest


def test_the_users_own_session_parameter_does_not_count():
    pages = [f'<a href="/?visit={n}">x</a>' for n in (1, 2)]
    assert len({read(page, strip_params=("visit",)).digest for page in pages}) == 1


def test_text_and_title():
    found = reading(
        "<title>\n Tea &amp;\n mugs</title><nav>Home</nav><h1>Tea</h1><p>Hot &lt;b&gt;<script>x</script>"
    )
    assert (found.content.title, found.text) == ("Tea & mugs", "Tea Hot <b>")


def test_a_pdf_counts_by_its_start_and_its_length():
    def digest(body, length, etag):
        return read(body, {"Content-Length": str(length), "ETag": etag}, "pdf").digest

    start = b"%PDF-" + bytes(70_000)
    assert digest(start, 99_000, "a") == digest(start[:66_000], 99_000, "b")
    assert (
        len({digest(start, 99_000, "a"), digest(start, 99_001, "a"), digest(b"x" + start, 99_000, "a")}) == 3
    )


PIECES = "<main>|</main>|<nav>|</nav>|<article>|<header>|</body>|<head>|<script>|</script>|<!--|-->|<a href="
PIECES += (
    "|\"|'|>|<|&#|&amp;|0;|xd800;|\0|\r\n|é|tea |<div role=main>|<template>|<title>|<frameset>|<base href="
)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([piece.encode() for piece in PIECES.split("|")]) | st.binary(max_size=4)))
def test_any_bytes_can_be_read(pieces):
    content = read(b"".join(pieces))
    assert content.digest
    assert not any("#" in href for href in content.hrefs)
