import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sitemapcrawl.options.load import load_options
from sitemapcrawl.records.reasons import Reason
from sitemapcrawl.urls.keys import hash64, pack_keys, unpack_keys, url_key
from sitemapcrawl.urls.resolver import LinkResolver
from sitemapcrawl.urls.scope import Scope
from sitemapcrawl.urls.site import build_site, is_variant, site_name

ROOT = "https://example.com/"
RFC_3986 = re.compile(r"https://example\.com/(?:[\w.~!$&'()*+,;=:@/?-]|%[0-9A-F]{2})*", re.ASCII)
seeded = settings(derandomize=True, max_examples=400, deadline=None, database=None)
pieces = st.sampled_from(
    [*"/?&=#%;.:@[]|\\ ^{}`+é茶\t\na", "..", "%2e", "%2F", "%7e", "%zz", "utm_x=1", "//"]
)
hrefs = st.lists(pieces | st.characters(), max_size=10).map("".join)


def scope_of(**options):
    loaded = load_options({"url": ROOT} | options)
    return Scope(loaded, build_site(loaded))


SCOPE = scope_of()


@pytest.mark.parametrize(
    ("href", "expected"),
    [
        ("HTTPS://EXAMPLE.com:443/a/./b/../c#x", "a/c"),
        ("\\a\\b", "a/b"),
        ("/a b|c[1]^", "a%20b%7Cc%5B1%5D%5E"),
        ("/100%", "100%25"),
        ("/%7e%41%2f%c3%a9", "~A%2F%C3%A9"),
        ("/?q={a}`\\", "?q=%7Ba%7D%60%5C"),
        ("/?flag&b=&a=1", "?flag&b=&a=1"),
        ("/?UTM_Source=x&id=1&gclid=2", "?id=1"),
        ("/a?fbclid=1", "a"),
        ("/a;JSESSIONID=12.node1?b=1", "a?b=1"),
        ("/(X(1)S(lit3py55t21z5v55vlm25s55))/a.aspx", "a.aspx"),
        ("/?sid=42", "?sid=42"),
        ("/?sid=" + "0f" * 16, ""),
        ("https://user:secret@example.com/a@b", "a@b"),
        ("http://www.example.com/old", "old"),
    ],
)
def test_spelling(href, expected):
    assert SCOPE.judge(href)[1:3] == (ROOT + expected, None)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("/a", "/a/"),
        ("/a", "/A"),
        ("/a/b", "/a%2Fb"),
        ("/a/b", "/a//b"),
        ("/?a", "/?a="),
        ("/a", "/a?"),
        ("/?a=b+c", "/?a=b%2Bc"),
        ("/?a=1&a=2", "/?a=2&a=1"),
        ("/", "/index.html"),
    ],
)
def test_what_a_server_may_tell_apart_stays_apart(one, other):
    assert SCOPE.judge(one).key != SCOPE.judge(other).key


def test_the_order_of_parameters_is_kept_but_makes_no_new_page():
    one, other = SCOPE.judge("/?b=1&a=2"), SCOPE.judge("/?a=2&b=1")
    assert one.key == other.key and one.url.endswith("?b=1&a=2")


@pytest.mark.parametrize(
    "href",
    [
        "https://example.com:8443/",
        "https://sub.example.com/",
        "https://example.com.evil.test/",
        "https://example.com@evil.test/",
        "javascript:void(0)",
        "ftp://example.com/",
    ],
)
def test_outside_the_site(href):
    assert SCOPE.judge(href).reason is Reason.OUT_OF_SCOPE


def test_length_is_that_of_the_published_url():
    href = "/" + "a" * (2047 - len(ROOT))
    assert SCOPE.judge(href).reason is None
    assert SCOPE.judge(href + "a").reason is scope_of(entry_base="/x").judge(href).reason is Reason.TOO_LONG


def test_parameter_names_with_brackets_and_wildcards():
    scope = scope_of(strip_params="filter[*],ref", keep_params="filter[id]")
    assert (
        scope.judge("/?filter[size]=1&filter%5Bid%5D=2&ref=3&refs=4").url == ROOT + "?filter%5Bid%5D=2&refs=4"
    )


def test_sites_and_their_variants():
    names = {
        site_name(load_options({"url": url})) for url in ("example.com", "http://www.example.com/a.html")
    }
    assert names == {"example.com"}
    assert site_name(load_options({"url": "localhost:8000/docs/"})) == "localhost:8000/docs/"
    assert is_variant("http://example.com", "https://www.example.com")
    assert not is_variant("http://example.com", "http://example.com:81")


def test_keys_are_part_of_the_stored_format():
    assert url_key(ROOT) == hash64(ROOT) == -3700610646551638805


@seeded
@given(hrefs, st.sampled_from(["UTF-8", "windows-1252", "Shift_JIS"]))
def test_a_normalized_url_is_rfc_3986_and_normalizes_to_itself(href, encoding):
    link = SCOPE.judge(href, ROOT + "a/b?c", encoding)
    if link.reason is None:
        assert RFC_3986.fullmatch(link.url)
        assert SCOPE.judge(link.url) == link


@seeded
@given(st.lists(hrefs, max_size=5))
def test_the_cache_changes_no_link(some):
    resolver = LinkResolver(SCOPE)
    for base in (ROOT + "a/one?x=/1", ROOT + "a/two", ROOT + "b/", "http://other.test/a/one"):
        assert resolver.links(base, some) == [SCOPE.judge(href, base) for href in some]


@seeded
@given(st.lists(st.lists(st.sampled_from(["../", "./", "/", "a/", "b", "?", ":", " ", "\\"]), max_size=4)))
def test_a_url_met_from_another_folder_is_the_same_link(spellings):
    resolver = LinkResolver(SCOPE)
    some = ["".join(pieces) for pieces in spellings]
    for base in (ROOT + path for path in ("", "a/", "a/a/b", "a//a/", "a/b#a/", "a/b?a/")):
        assert resolver.links(base, some) == [SCOPE.judge(href, base) for href in some]


@seeded
@given(st.lists(st.integers(-(2**63), 2**63 - 1)))
def test_keys_pack_and_unpack(keys):
    assert list(unpack_keys(pack_keys(keys))) == keys
