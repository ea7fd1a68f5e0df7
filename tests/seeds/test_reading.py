import asyncio
import gzip

import pytest

from sitemapcrawl.errors import LeftOut, OptionError, SitemapError
from sitemapcrawl.records.reasons import Reason
from sitemapcrawl.records.reply import Reply
from sitemapcrawl.sources.seeds import check_seeds, read_seeds
from tests.check.samples import NAMESPACE, SITE, image, index, url, urlset

A, B = f"{SITE}/a", f"{SITE}/b?x=1"


def read(location, replies=None):
    """`replies` maps a URL to a body, or to a status and a Location. Any other URL gets no reply."""

    async def fetch(address):
        reply = (replies or {}).get(address)
        if reply is None:
            raise LeftOut(Reason.NETWORK_ERROR, "refused")
        if isinstance(reply, tuple):
            return Reply(address, reply[0], {b"Location": [reply[1].encode()]}, b"")
        return Reply(address, 200, {}, reply.encode() if isinstance(reply, str) else reply)

    async def gather():
        batches = read_seeds(str(location), fetch, host="example.com", retry_wait=0)
        return [seed async for batch in batches for seed in batch]

    return asyncio.run(gather())


@pytest.fixture
def save(tmp_path):
    def write(content, name="seeds.txt"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


SAVED = {
    "plain.txt": f"{A}\n{B}",
    "windows.txt": f"\ufeff{A}\r\n{B}\r\n",
    "old-mac.txt": f"{A}\r{B}\r",
    "loose.txt": f"# orphans, see https://wiki.example/x\n\n  {A}  # the first\n \t\n\u00a0{B}\t\n#{A}/no\n",
    "heading.txt": f"Pages that nothing links to\nURL\n{A}\n{B}\n",
    "quoted.txt": f"\"{A}\"\n'{B}'\n",
    "columns.csv": f'url,title\n{A},"Tea, green\nand black"\n"{B}",Mugs\n,\n',
    "total.csv": f"url,title\n{A},Green\ttea\n{B},Mugs\nTotal,2\n",
    "no-heading.csv": f"{A},200\n{B},200\n",
    "no-heading.txt": f"{A},Green tea\n{B},Mugs\n",
    "semicolons.csv": f"sep=;\n31.05.2024;;\n;;\nAdresse;Titel;Wert\n{A};Tee, grün;0,5\n{B};Becher;1,0\n",
    "second-column.csv": f"version,address\n1.5,{A}\n2.0,{B}\n",
    "trailing.txt": f"{A},\n{B},\n",
    "tabs.txt": f"Address\tTitle\n{A}\tTea, green\n{B}\t\n",
    "packed.txt.gz": gzip.compress(f"{A}\n{B}\n".encode()),
    "sitemap.xml": urlset(url(f" {A}\n", image()), url(B)),
    "sloppy.xml": "\ufeff\n" + urlset(url(A), "<url/>", url(B)).replace(f' xmlns="{NAMESPACE}"', ""),
    "misnamed.txt": gzip.compress(urlset(url(A), url(B)).encode()),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_file_as_people_save_it(save, name):
    path = save(SAVED[name], name)
    check_seeds(str(path))
    assert read(path) == [A, B]


@pytest.mark.parametrize(
    "seeds",
    [
        [f"{SITE}/news,12,3.html", f"{SITE}/map;zoom=2,4"],
        ["about", "docs/a b.html", "/thé#top", "/a,b"],
        [f"{SITE}/{number}/é" for number in range(30_000)],
        [],
    ],
    ids=["separators", "paths", "many", "none"],
)
def test_lines_come_as_written(save, seeds):
    assert read(save("".join(seed + "\n" for seed in seeds))) == seeds


def test_a_host_with_no_scheme_is_not_taken_for_a_path(save):
    path = save("example.com/a\nwww.example.com\nexample.com.html\n")
    assert read(path) == ["//example.com/a", "//www.example.com", "example.com.html"]


def test_a_local_index_prefers_the_files_beside_it(save):
    save(gzip.compress(urlset(url(A)).encode()), "1.xml.gz")
    path = save(index(f"{SITE}/maps/1.xml.gz", f"{SITE}/de/sitemap.xml"), "sitemap.xml")
    assert read(path, {f"{SITE}/de/sitemap.xml": urlset(url(B))}) == [A, B]


def test_a_served_index_with_a_redirect_and_a_cycle():
    replies = {
        f"{SITE}/s.xml": (301, "/maps/index.xml"),
        f"{SITE}/maps/index.xml": index("1.xml", f"{SITE}/s.xml", f"{SITE}/inner.xml"),
        f"{SITE}/maps/1.xml": gzip.compress(urlset(url(A)).encode()),
        f"{SITE}/inner.xml": index(f"{SITE}/maps/1.xml", f"{SITE}/list.txt"),
        f"{SITE}/list.txt": B,
    }
    assert read(f"{SITE}/s.xml", replies) == [A, B]


FAILURES = {
    "answered 404": (404, ""),
    "answered 503": (503, ""),
    "no complete reply": None,
    "redirects more than": (302, "/s.xml"),
    "not an http": index("file:///no/such/file"),
    "s.xml:3: malformed XML": urlset(url("/a&b")),
    "HTML page": "<!doctype html><html>",
    "DOCTYPE is refused": '<!DOCTYPE urlset [<!ENTITY a "b">]><urlset/>',
    "not UTF-8": A.encode("utf-16"),
    "a line has more than": "x" * 1_000_000,
    "bytes uncompressed": gzip.compress(b"/a\n" * (1 << 20)) * 1000,
}


@pytest.mark.parametrize("cause", FAILURES)
def test_a_failure_names_its_cause(cause):
    with pytest.raises(SitemapError, match=f"Cannot read the seeds: .*{cause}"):
        read(f"{SITE}/s.xml", {f"{SITE}/s.xml": FAILURES[cause]})


def test_indexes_without_end():
    with pytest.raises(SitemapError, match="nested more than 3 deep"):
        read(f"{SITE}/0", {f"{SITE}/{number}": index(f"{SITE}/{number + 1}") for number in range(9)})


def test_a_bad_file_is_found_before_the_crawl(save, tmp_path):
    for location, cause in {
        tmp_path / "absent.txt": "there is no file",
        tmp_path: "there is no file",
        save(b"PK\x03\x04\0\0", "book.xlsx"): "not UTF-8",
        save("<html>", "page.html"): "HTML page",
        "https://[oops": "not a valid URL",
    }.items():
        with pytest.raises(OptionError, match=f"Option seeds: .*{cause}"):
            check_seeds(str(location))
