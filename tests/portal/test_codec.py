import csv
import re
import string
import zlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sitemapcrawl.records.reasons import Reason
from sitemapcrawl.urls.portal import codec
from sitemapcrawl.urls.portal.codec import Node, Undecodable, decode_state, encode_state, to_base64
from sitemapcrawl.urls.portal.document import selected_page
from sitemapcrawl.urls.portal.names import to_document, to_tree
from sitemapcrawl.urls.portal.reducer import Portal
from sitemapcrawl.urls.portal.websphere import read
from tests.support.needs import shared

seeded = settings(derandomize=True, max_examples=100, deadline=None, database=None)
codes = st.sampled_from("ZXYWVSJUN") | st.sampled_from(string.ascii_letters)
values = st.text(st.characters(codec="utf-8"), max_size=8).filter(lambda text: "%0" not in text)
attributes = st.lists(st.tuples(codes, values), max_size=2)
trees = st.recursive(
    st.builds(Node, codes, values, attributes, st.just([])),
    lambda inner: st.builds(Node, codes, values, attributes, st.lists(inner, max_size=3)),
    max_leaves=8,
)


def packed(text):
    data = text.encode("utf-8", "surrogateescape")
    return to_base64(zlib.compress(data, 9, -15) + zlib.crc32(data).to_bytes(4, "little"))


@pytest.fixture
def real_urls():
    with shared("portal/urls.tsv").open(newline="") as file:
        return [(row["url"], row["page"]) for row in csv.DictReader(file, delimiter="\t")]


def test_real_states_encode_again_to_the_same_bytes_by_way_of_xml(real_urls):
    decodable = [re.search(r"ut/p/(\w+)/([^/?]+)", url).groups() for url, page in real_urls if page != "-"]
    assert {name for name, _ in decodable} == {"z1", "z0", "a1", "b1", "c5", "kcxml"}
    for name, state in decodable:
        assert encode_state(decode_state(state)) == state
        assert encode_state(to_tree(to_document(decode_state(state), name), name)) == state


@pytest.mark.parametrize("sheet", ["min", "max"])
def test_real_urls_select_the_same_page_after_reduction(real_urls, sheet):
    portal = Portal(sheet)
    for url, page in real_urls:
        link = portal.reduce(url)
        assert (link.reason is Reason.PORTAL_UNDECODABLE) == (page == "-")
        if page != "-":
            assert f'selection-node="{page}"' in portal.states(url)[1]
        if not link.reason:
            assert selected_page(read(link.url).document) == page
            assert portal.reduce(link.url) == link._replace(original="")


@seeded
@given(trees)
def test_any_tree_comes_back_as_it_was(tree):
    assert decode_state(encode_state(tree)) == tree


@seeded
@given(st.lists(trees, max_size=4), st.sampled_from(["z1", "b1"]))
def test_a_reduced_url_reduces_to_itself(states, name):
    root = Node("Z", children=[Node("X", "", [("Z", "navigational")], states)])
    portal = Portal("max")
    link = portal.reduce(f"https://portal.example/!ut/p/{name}/{encode_state(root)}/")
    assert portal.reduce(link.url) == link._replace(original="")


@seeded
@given(st.lists(st.text("ZX/%0", max_size=3), max_size=6), st.binary(max_size=3))
def test_any_text_decodes_or_is_refused(tokens, shape):
    try:
        tree = decode_state(packed("/".join(["", *tokens, to_base64(shape)])))
    except Undecodable:
        return
    assert decode_state(encode_state(tree)) == tree


@pytest.mark.parametrize(
    ("state", "cause"),
    [
        ("drug-search", "inflate"),
        ("not base64", "base64"),
        (packed("/Z/X/oA!!")[:-6] + "AAAA", "checksum"),
        (packed("/Z" + "a" * codec.MAX_INFLATED + "/gA!!"), "more than 65,536 bytes"),
        (packed("/Z" * 40 + "/" + to_base64(b"\xaa" * 10)), "nested more than 32"),
        (packed("/Z/X/gA!!"), "leaves the tree"),
        (packed("/Z/qg!!"), "more moves"),
        (packed("/Z\udcff/gA!!"), "UTF-8"),
        (packed("/Z\x01/gA!!"), "XML"),
        (packed("/Z/gA!!"), "no navigational state"),
    ],
    ids=lambda value: value[:20],
)
def test_a_state_that_does_not_decode_is_reported(state, cause):
    link = Portal("min").reduce(f"https://portal.example/!ut/p/z1/{state}/", allow_opaque=True)
    assert link.reason is Reason.PORTAL_UNDECODABLE
    assert cause in link.detail
