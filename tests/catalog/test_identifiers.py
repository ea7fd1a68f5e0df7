import random
import subprocess
from contextlib import nullcontext

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from sitemapcrawl.errors import OptionError
from sitemapcrawl.options.model import Options
from sitemapcrawl.policy.entries import CatalogEntries
from sitemapcrawl.policy.objects import Formats
from sitemapcrawl.records.objects import Objects
from sitemapcrawl.urls.identifiers import check_bases, escape_identifiers
from sitemapcrawl.urls.scope import Scope
from sitemapcrawl.urls.site import build_site
from tests.support.needs import program, shared

OPTIONS = Options(url="https://example.com", catalog="objects.csv", entry_base="/a")
SITE = build_site(OPTIONS)
SCOPE = Scope(OPTIONS, SITE)
ENTRIES = CatalogEntries(OPTIONS, SITE, SCOPE)

JAVA = """
public class Encode {
    public static void main(String[] args) throws Exception {
        for (String each : new String(System.in.readAllBytes(), "UTF-8").split("\\uFFFF"))
            System.out.println(java.net.URLEncoder.encode(each, "UTF-8"));
    }
}
"""


def test_identifiers_are_escaped_as_java_does(tmp_path):
    java = program("java")
    program("javac")  # a runtime alone cannot run a source file
    alphabet = [*map(chr, range(0x180)), *"日本🦉%%++  "]
    choose = random.Random(1).choices
    identifiers = alphabet + ["".join(choose(alphabet, k=12)) for _ in range(500)]
    (tmp_path / "Encode.java").write_text(JAVA)
    done = subprocess.run(
        [java, tmp_path / "Encode.java"],
        input="\uffff".join(identifiers).encode(),
        capture_output=True,
        check=True,
    )
    assert escape_identifiers(identifiers) == done.stdout.decode().splitlines()


@pytest.mark.parametrize(
    ("identifier", "href"),
    [
        ("doi:10.5063/F1", "/a/doi:10.5063/F1"),
        ("doi:10.5063/F1", "/a/doi%3a10.5063%2fF1"),
        ("a b", "/a/a%20b"),
        ("a b", "/a/a+b"),
        ("a+b", "/a/a%2Bb"),
        ("~x*", "/a/~x%2A"),
        ("thé", "/a/thé"),
    ],
)
def test_a_link_to_an_object_has_its_key(identifier, href):
    (page,) = ENTRIES.pages(Objects(identifiers=[identifier]))
    assert SCOPE.judge(href).key == page.key
    assert SCOPE.judge(href + "x").key != page.key


PIECES = [*"/aZ0._~:+-;?&=%(é ", "..", "/a/", "%2F", "%2f", "%3A", "%20", "%2E", "%7E", "/__ac1", ".uP"]


@settings(derandomize=True, max_examples=600, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=7))
def test_a_rows_url_is_read_as_the_crawl_reads_it(pieces):
    url = "https://example.com/" + "".join(pieces)
    (page,) = ENTRIES.pages(Objects(urls=[url]))
    assert (page.key, page.url, page.reason) == SCOPE.judge(url)[:3]


def test_the_default_formats_are_dataones_metadata_formats():
    formats = list(etree.parse(shared("metacat/objectFormatList_v2_0.xml")).iter("objectFormat"))
    assert len(formats) > 100
    lists = Formats(()).lists
    for each in formats:
        assert lists(each.findtext("formatId"), "") == (each.findtext("formatType") == "METADATA")


@pytest.mark.parametrize(
    ("values", "refusal"),
    [
        ({"portal_base": "https://other.example/p"}, "portal_base is not on https://example.com"),
        (
            {"url": "example.com", "entry_base": "https://data.example/view"},
            "objects on https://data.example",
        ),
        ({"url": "example.com", "metacat": "data.example/metacat"}, "objects on https://data.example"),
        ({"url": "example.com", "metacat": "data.example/metacat", "entry_base": "/view"}, None),
        ({"entry_base": "https://data.example/view", "portal_base": "https://data.example/p"}, None),
    ],
)
def test_entries_on_two_hosts_are_refused_before_any_request(values, refusal):
    options = Options(**{"metacat": "https://example.com/metacat"} | values)
    with pytest.raises(OptionError, match=refusal) if refusal else nullcontext():
        check_bases(options, "https://example.com")
