import gzip
import io
import random
import subprocess
from copy import deepcopy

import pytest
from lxml import etree

from sitemapcrawl.sitemap.faults import Unreadable
from sitemapcrawl.sitemap.reader import MAX_BYTES, Entry, read_entries, unpack
from sitemapcrawl.sitemap.skim import Skimmer
from tests.check.samples import (
    NAMESPACE,
    NOW,
    SITE,
    faults,
    image,
    index,
    link,
    news,
    tags,
    url,
    urlset,
    video,
)
from tests.support import needs

RICH = url(
    "/a?x=1&amp;y=%C3%A9",
    tags(lastmod="2024-06-01T10:00:00.5+02:00", changefreq="daily", priority="0.5")
    + link("en", "/a?x=1&amp;y=%C3%A9")
    + link("zh-Hant-TW", "https://example.tw/")
    + image()
    + video(player_loc=f"{SITE}/p", duration=28800, rating=4.5, view_count=0, tag="x", live="no")
    + news(),
)


@pytest.mark.parametrize(
    "content",
    [
        urlset(url(), RICH),
        "\ufeff" + urlset(url()).replace("\n", "\r\n"),
        gzip.compress(urlset(url()).encode()),
        urlset(url(f"\n  {SITE}/a\n"), url(f"<![CDATA[{SITE}/b?a=1&b=2]]>"), url(SITE), "<!-- <url/> -->"),
        urlset(url("/a"), url("HTTPS://EXAMPLE.com:443/b"), url("/" + "x" * (2047 - len(SITE) - 1))),
        urlset(url("http://[::1]:8080/a")),
        urlset(url(more=tags(lastmod="2024-06-16"))),  # it is that day already in Kiribati
        urlset(url(more='<m:mobile xmlns:m="http://www.google.com/schemas/sitemap-mobile/1.0"/>')),
        urlset(url(more=news(publication_date="2024-06-13"))),
        f'<s:urlset xmlns:s="{NAMESPACE}"><s:url><s:loc>{SITE}/</s:loc></s:url></s:urlset>',
        index(f"{SITE}/1.xml").replace("<loc>", "<lastmod>2024-01-01</lastmod><loc>"),
    ],
    ids=range(11),
)
def test_valid_files_have_no_fault(content):
    assert faults(content) == []


BAD_ENTRIES = [
    (url("a/b.html"), "not an absolute"),
    ("<url><loc>/a</loc></url>", "not an absolute"),
    ("<url><loc>//example.com/a</loc></url>", "not an absolute"),
    (url("ftp://example.com/a"), "not an absolute"),
    (url("/" + "x" * (2048 - len(SITE) - 1)), "too long"),
    (url("/a b"), "percent-encoded"),
    (url("/thé"), "percent-encoded"),
    (url("/100%"), "percent-encoded"),
    (url("/a?b[]=1"), "percent-encoded"),
    (url("https://example.com:99999/a"), "invalid host or port"),
    (url("https://www.example.com/a"), "another scheme, host or port"),
    (url("http://example.com/a"), "another scheme, host or port"),
    (url("https://example.com.evil.test/a"), "another scheme, host or port"),
    (url("/first"), "duplicate"),
    (url(more=tags(lastmod="2024-01-01T10:00:00")), "without a time zone"),
    (url(more=tags(lastmod="2024-06-15T13:00:00Z")), "in the future"),
    (url(more=tags(lastmod="2024-06-14T23:59:00-14:00")), "in the future"),
    (url(more=tags(lastmod="2024-06-17")), "in the future"),
    (url(more=tags(lastmod="2023-02-29")), "does not exist"),
    (url(more=tags(lastmod="2024-01-01T10:00Z")), "is not a date"),
    (url(more=tags(lastmod="2024-01-01 10:00:00")), "is not a date"),
    (url(more=tags(lastmod="")), "is not a date"),
    (url(more=tags(changefreq="Daily")), "is not one of"),
    (url(more=tags(priority="1.1")), "from 0 to 1"),
    (url(more=tags(priority="0,5")), "from 0 to 1"),
    (url(more=tags(priority="0.5", lastmod="2024-01-01")), "out of order"),
    (url(more=image() + tags(lastmod="2024-01-01")), "out of order"),
    (url(more=tags(loc=f"{SITE}/b")), "more than 1 <loc>"),
    (url(more=tags(title="x")), "unknown element"),
    (url(more="text"), "text outside"),
    ("text", "text outside"),
    (url().replace("<url>", '<url id="1">'), "unknown attribute"),
    ("<url></url>", "lacks <loc>"),
    (f"<sitemap><loc>{SITE}/s.xml</loc></sitemap>", "unknown element"),
    (url(more='<i:image xmlns:i="https://www.google.com/schemas/sitemap-image/1.1"/>'), "wrong namespace"),
    (url(more=image("i.png")), "<image:loc> is not an absolute"),
    (url(more=image(None)), "lacks <image:loc>"),
    (url(more=image() * 1001), "more than 1,000 <image:image>"),
    (url(more=video(thumbnail_loc=None)), "lacks <video:thumbnail_loc>"),
    (url(more=video(title="t" * 101)), "more than 100 characters"),
    (url(more=video(description="d" * 2049)), "more than 2,048 characters"),
    (url(more=video(description=" ")), "is empty"),
    (url(more=video(content_loc=None)), "lacks both"),
    (url(more=video(content_loc=f"{SITE}/a")), "same as the page"),
    (url(more=video(duration=0)), "from 1 to 28,800"),
    (url(more=video(duration="PT1M")), "from 1 to 28,800"),
    (url(more=video(restriction="DE")), "lacks the attribute relationship"),
    (url(more=video(live="no", duration=5)), "out of order"),
    (url(more=news(language="en-US")), "ISO 639"),
    (url(more=news(title=None)), "lacks <news:title>"),
    (url(more=news(publication_date="2024-06-13T11:00:00Z")), "two days old"),
    (url(more=news(publication_date="2024-06-12")), "two days old"),
    (url(more=link("en-UK", "/a")), "United Kingdom is GB"),
    (url(more=link("en", "/a") + link("de", "de/a")), "href of <xhtml:link> is not an absolute"),
    (url(more=link("de", "/de/a")), "do not include the page itself"),
    (url(more=link("en", "/a") + link("EN", "/b")), "given to two URLs"),
    (url(more=link("en", "/a", rel="canonical")), "not alternate"),
]


@pytest.mark.parametrize(("entry", "expected"), BAD_ENTRIES, ids=[words for _, words in BAD_ENTRIES])
def test_each_fault_is_found_once_at_its_line(entry, expected):
    [fault] = faults(urlset(url("/first"), entry, url("/last")))
    assert str(fault).startswith("s.xml:4: ")
    assert expected in fault.message


def test_entries_keep_to_the_folder_of_the_file():
    content = urlset(url("/docs/a"), url("/docs"), url("/docs/../a"), url("/docs/%2e%2E/a"), url("/docs/..a"))
    found = faults(content, location=f"{SITE}/docs/sitemap.xml?from=/x/y")
    assert [(fault.line, "outside" in fault.message) for fault in found] == [(4, True), (5, True), (6, True)]
    assert [fault.line for fault in faults(urlset(url()), location="https://other.example/s.xml")] == [3]


def test_counts_at_and_over_their_limits():
    entries = [url(f"/{number}") for number in range(50_001)]
    assert faults(urlset(*entries[:-1])) == []
    [fault] = faults(urlset(*entries))
    assert (fault.line, "more than 50,000" in fault.message) == (50_003, True)
    [fault] = faults(urlset(*(url(f"/{number}", news()) for number in range(1002))))
    assert (fault.line, "more than 1,000" in fault.message) == (1003, True)


def test_bytes_at_and_over_their_limit():
    content = urlset(*(url(f"/{number:05}{'x' * 1990}") for number in range(25_000))).encode()
    assert faults(content.ljust(MAX_BYTES)) == []
    [fault] = faults(content.ljust(MAX_BYTES + 1))
    assert "more than 52,428,800 bytes" in fault.message


LAUGHS = '<!DOCTYPE urlset [<!ENTITY a0 "ha">' + "".join(
    f'<!ENTITY a{n + 1} "{f"&a{n};" * 10}">' for n in range(9)
)
HEAD = f'<urlset xmlns="{NAMESPACE}">'
WHOLE_FILES = [
    ("", 1, "empty"),
    (urlset(), 2, "<urlset> is empty"),
    (index(), 2, "<sitemapindex> is empty"),
    (urlset(url()).replace("http://www.sitemaps", "https://www.sitemaps"), 2, "namespace must be"),
    (f"<urlset>{url()}</urlset>", 1, "namespace must be"),
    (urlset(url()).replace("UTF-8", "ISO-8859-1"), 1, "must be UTF-8"),
    (urlset(url()).replace("UTF-8", "Shift_JIS"), 1, "must be UTF-8"),
    (urlset(url()).replace("UTF-8", "nonsense"), 1, "must be UTF-8"),
    (f"{HEAD}{url()}</urlset>".encode("utf-16"), 1, "must be UTF-8"),
    (urlset(url("/thé")).encode("latin-1"), 3, "malformed XML"),
    (urlset(url(), url("/b?a=1&b=2")), 4, "malformed XML"),
    (urlset(url(), url("/b&nbsp;")), 4, "malformed XML"),
    (urlset(url(), url("/b"))[:-20], 4, "malformed XML"),
    ("\n" + urlset(url()), 2, "malformed XML"),
    (urlset(url()) + "<urlset/>", 5, "malformed XML"),
    ("<!DOCTYPE html>\n<html></html>", 1, "HTML page"),
    ("<rss/>", 1, "neither <urlset> nor <sitemapindex>"),
    (f"{LAUGHS}]>{HEAD}{url('/&a9;')}</urlset>", 1, "DOCTYPE is refused"),
    (HEAD + "<url>" * 100_000, 1, "nested more than"),
    (HEAD + "<url>" + "<a/>" * 100_000, 1, "elements"),
    (gzip.compress(urlset(url()).encode())[:-12], 1, "gzip data is damaged"),
]


@pytest.mark.parametrize(("content", "line", "expected"), WHOLE_FILES, ids=[case[2] for case in WHOLE_FILES])
def test_faults_of_the_whole_file(content, line, expected):
    [fault] = faults(content)
    assert expected in fault.message
    assert fault.line == line


def test_an_external_entity_is_neither_read_nor_requested(tmp_path, serve):
    server = serve()
    (tmp_path / "secret").write_text("hunter2")
    entity = f'<!ENTITY e SYSTEM "{(tmp_path / "secret").as_uri()}">'
    [fault] = faults(f'<!DOCTYPE urlset SYSTEM "{server.url}dtd" [{entity}]>{HEAD}{url("&e;")}</urlset>')
    assert "DOCTYPE is refused" in str(fault)
    assert server.requested == []


@pytest.mark.parametrize("opening", ["", "<!--", "<url><loc>", '<url a="'])
def test_a_gzip_bomb_is_refused_long_before_its_end(opening):
    bomb = io.BytesIO(gzip.compress((HEAD + opening).encode()) + gzip.compress(b" " * (1 << 20)) * 2000)
    with pytest.raises(Unreadable, match="no entry ends within 8 MiB"):
        list(read_entries(unpack(bomb, "bomb.gz"), "bomb.gz"))
    assert bomb.tell() < len(bomb.getvalue()) / 10


def test_faults_before_a_malformed_line_are_kept():
    assert [fault.line for fault in faults(urlset(url("a"), url("/b&c")))] == [3, 4]


def test_a_fault_prints_as_one_short_harmless_line():
    [fault] = faults(urlset(url("/a&#x9b;2J\u202e\n" + "x" * 1000)))
    assert str(fault).isprintable()
    assert len(str(fault)) < 300


def test_the_reader_yields_entries_of_both_kinds():
    def read(content):
        return list(read_entries(unpack(io.BytesIO(gzip.compress(content.encode())), "s.xml"), "s.xml"))

    assert read(urlset(url(" x?a&amp;b ", tags(lastmod="2020-01-01") + image()), "<url/>", url())) == [
        Entry("x?a&b", "2020-01-01", 3, False),
        Entry(f"{SITE}/a", None, 5, False),
    ]
    assert read(index(f"{SITE}/1.xml")) == [Entry(f"{SITE}/1.xml", None, 3, True)]


def test_the_short_cut_passes_over_every_plain_entry():
    more = tags(lastmod="2024-06-15T11:00:00Z", changefreq="daily", priority="0.5")
    content = urlset(*(url(f"/{number}?a=%20&amp;b", more) for number in range(5000)))
    content = content.replace("<urlset", "<!-- made by us -->\n<urlset")
    skimmer = Skimmer(None, NOW, 50_000)
    assert b"<url>" not in b"".join(skimmer.skim(unpack(io.BytesIO(content.encode()), "s.xml")))
    assert len(skimmer.seen) == 5000


def test_the_short_cut_and_the_parser_find_the_same():
    """A visitor turns the short cut off."""
    chance = random.Random(1)
    pieces = [*"<>&%/. \n\r#:-+0129TZ'é\0", "&amp;", "../", "<!--", "-->", "]]>", "</url>", url("/docs/1")]
    more = tags(lastmod="2024-06-15T11:00:00+01:00", changefreq="daily", priority="0.5")
    short = urlset(*(url(f"/docs/{number}?a&amp;b", more) for number in range(3)))
    long = urlset(*(url(f"/docs/{number}/{'x' * 1900}", more) for number in range(300)))
    contents = [
        long.replace("</urlset>", entry + "</urlset>") for entry in (url("/docs/0/" + "x" * 1900), url())
    ]
    for sample in [short] * 3000 + [long] * 15:
        at = chance.randrange(len(sample))
        contents.append(sample[:at] + chance.choice(pieces) + sample[at + chance.randrange(2) :])
    for content in contents:
        location = chance.choice([None, f"{SITE}/docs/s.xml"])
        quick, slow = (faults(content, location=location, visit=visit) for visit in (None, lambda *_: ()))
        assert [fault[:3] for fault in quick] == [fault[:3] for fault in slow], content[:2000]


def test_what_the_official_schemas_reject_is_a_fault(tmp_path):
    chance = random.Random(2)
    sample = etree.fromstring(urlset(RICH).encode())
    for number in range(600):
        root = deepcopy(sample)
        element, other = chance.sample(list(root.iterdescendants()), 2)
        match chance.randrange(6):
            case 0:
                element.getparent().remove(element)
            case 1:
                element.addnext(deepcopy(element))
            case 2:
                element.getparent().insert(0, element)
            case 3:
                element.text = chance.choice(["", "x", "-1", "6", "2024", " daily", "x" * 3000])
            case 4:
                element.set("extra", "1")
            case 5:
                element.append(deepcopy(other))
        (tmp_path / f"{number}.xml").write_bytes(etree.tostring(root))
    command = [needs.program("xmllint"), "--nonet", "--noout", "--schema", needs.shared("xsd") / "all.xsd"]
    said = subprocess.run([*command, *tmp_path.iterdir()], capture_output=True, text=True).stderr
    rejected = [path for path in tmp_path.iterdir() if f"{path} fails to validate" in said]
    assert 300 < len(rejected) < 600
    assert [path.read_text() for path in rejected if not faults(path.read_bytes())] == []
