import json

import pytest

from sitemapcrawl.errors import SitemapError
from sitemapcrawl.extract.solr import read_reply
from tests.catalog.metacat import EML, ISO, LISTED, ODD_FORMAT, Metacat, document
from tests.catalog.reading import listed, read, reasons
from tests.support.needs import free_port, shared
from tests.support.server import Answer, redirect

paging = pytest.mark.parametrize("cursors", [True, False], ids=["cursor", "offset"])


@pytest.fixture
def listing(serve):
    def run(metacat, path="/metacat", **options):
        return read(metacat=serve(fallback=metacat).origin + path, **options)

    return run


@pytest.mark.parametrize("cursors", [True, False, "refused"])
@pytest.mark.parametrize("most_rows", [1, 3, 1000])
def test_lists_what_metacat_would(listing, cursors, most_rows):
    metacat = Metacat(cursors=cursors, most_rows=most_rows)
    pages = listing(metacat)
    assert listed(pages) == LISTED
    assert len(pages) == len(LISTED), "the server was to leave the others out"
    assert any("start" in query for query in metacat.queries) == (
        cursors == "refused" or (not cursors and most_rows < len(LISTED))
    )


def test_a_server_that_drops_the_filters_leaks_nothing(listing):
    pages = listing(Metacat(filters=False))
    assert listed(pages) == LISTED
    assert {path.rpartition("/")[2]: reason for path, reason in reasons(pages).items()} == {
        "secret-portal": "not_public",
        "secret-dataset": "not_public",
        "portal.1": "obsoleted",
        "old-version": "obsoleted",
        "withdrawn": "archived",
        "table.csv": "format",
        "odd-data": "format",
        "resource-map": "format",
    }


@pytest.mark.parametrize(
    ("formats", "names"),
    [
        ((ISO,), {"urn%3Auuid%3A0a1b"}),
        ((ISO, "text/csv"), {"urn%3Auuid%3A0a1b", "table.csv"}),
        ((ODD_FORMAT,), {"odd-data"}),
        (("text/*",), {"odd-data", "table.csv"}),
        (("https://purl.dataone.org/portals-*",), {"urn%3Auuid%3Aportal", "lone+portal"}),
    ],
)
def test_formats_narrow_or_replace_the_set(listing, formats, names):
    pages = listing(Metacat(), formats=formats)
    assert {page.url.rpartition("/")[2] for page in pages} == names
    assert not reasons(pages)


def test_a_metadata_format_that_only_the_repository_knows_is_listed(listing):
    assert list(listed(listing(Metacat([document("a", "local-format-1")])))) == ["/metacatui/view/a"]


@pytest.mark.parametrize(
    "path", ["/metacat/ ", "/metacat/d1/mn/v2/query/solr/?q=*:*", "/metacat/d1/mn", "/metacat/d1/mn/v2/"]
)
def test_the_member_nodes_address_will_do(listing, path):
    assert listed(listing(Metacat(), path)) == LISTED


def test_bases_are_full_urls_or_paths(listing):
    pages = listing(Metacat(), entry_base="https://data.example/view/", portal_base="/p", deny=("uuid%3A0",))
    urls = {page.url for page in pages if not page.reason}
    assert "https://data.example/view/doi%3A10.5063%2FF1" in urls
    assert "https://data.example/p/lone+portal" in urls
    assert reasons(pages) == {"/view/urn%3Auuid%3A0a1b": "denied"}


def _with(reply, **response):
    return reply | {"response": reply["response"] | response}


FIRST_PAGE = [document("a b+c*d~e")]
FAULTS = {
    "server error": (lambda reply: Answer("down", 503), "answered 503"),
    "lost access": (lambda reply: Answer("no", 403), "answered 403 in mid-listing"),
    "a login page": (lambda reply: Answer("<html>Sign in</html>"), "other than a Solr reply"),
    "other JSON": (lambda reply: {"error": {"msg": "no core"}}, "other than a Solr reply"),
    "deep JSON": (lambda reply: Answer('{"a":' + "[" * 100_000), "other than a Solr reply"),
    "cut JSON": (lambda reply: Answer(json.dumps(reply)[:-40]), "other than a Solr reply"),
    "cut connection": (
        lambda reply: Answer(iter([b"{"]), headers={"Content-Length": "900"}),
        "no complete reply",
    ),
    "partial": (lambda reply: reply | {"responseHeader": {"partialResults": True}}, "partial"),
    "no ids": (lambda reply: _with(reply, docs=[{"formatId": EML}]), "without an id"),
    "no more rows": (lambda reply: _with(reply, docs=[]), "broke off"),
    "an emptied index": (lambda reply: _with(reply, docs=[], numFound=0), "broke off"),
    "the first page again": (lambda reply: _with(reply, docs=FIRST_PAGE), "repeated itself"),
}


@paging
@pytest.mark.parametrize("fault", FAULTS)
def test_a_passing_fault_in_mid_listing_costs_nothing(listing, cursors, fault):
    metacat = Metacat(cursors=cursors, tamper=lambda number, reply: number == 2 and FAULTS[fault][0](reply))
    pages = listing(metacat)
    assert listed(pages) == LISTED
    assert len(pages) == len(LISTED)


@paging
@pytest.mark.parametrize("fault", FAULTS)
def test_a_lasting_fault_yields_nothing(listing, cursors, fault):
    spoil, words = FAULTS[fault]

    def tamper(number, reply):
        return metacat.queries[-1].get("cursorMark") != ["*"] and spoil(reply)

    metacat, yielded = Metacat(cursors=cursors, tamper=tamper), []
    with pytest.raises(SitemapError, match=words):
        listing(metacat, into=yielded)
    assert not yielded
    assert len(metacat.queries) > 4


def test_a_cursor_that_skips_rows_fails(listing):
    metacat = Metacat(tamper=lambda number, reply: _with(reply, docs=reply["response"]["docs"][:2]))
    with pytest.raises(SitemapError, match=r"counts 8 objects, .* only 6"):
        listing(metacat)


def test_an_endless_listing_fails(listing):
    def endless(number, reply):
        docs = [document(f"{number}.{each}") for each in range(500)]
        return _with(reply, docs=docs, numFound=500 * number + 1)

    with pytest.raises(SitemapError, match="twice as many"):
        listing(Metacat(cursors=False, tamper=endless))


@paging
@pytest.mark.parametrize("change", ["removal", "addition"])
def test_a_change_while_paging_hides_no_other_object(listing, cursors, change):
    def tamper(number, reply):
        if number == 1 and change == "removal":
            del metacat.documents[0]
        elif change == "addition":
            metacat.documents.append(document(f"a{number}"))

    metacat = Metacat([document(f"m{number}") for number in range(9)], cursors, tamper=tamper)
    assert set(listed(listing(metacat))) >= {f"/metacatui/view/m{number}" for number in range(1, 9)}


@pytest.mark.parametrize(
    ("answer", "words"),
    [(None, "answered 404. Set `metacat`"), (redirect("https://example.com/m?q"), "'https://example.com/m'")],
)
def test_a_wrong_address_is_named_at_once(serve, answer, words):
    server = serve(fallback=answer)
    with pytest.raises(SitemapError, match=words):
        read(metacat=server.url)
    assert len(server.hits) == 1


def test_a_server_that_is_down():
    with pytest.raises(SitemapError, match="ConnectionRefused"):
        read(metacat=f"http://127.0.0.1:{free_port()}/metacat")


@pytest.mark.parametrize("name", ["solr_mn_dataone_integration_0.json", "solr_mn_test_cn_switch_1.json"])
def test_recorded_replies_parse(name):
    body = shared(f"metacat/{name}").read_bytes()
    reply, recorded = read_reply(body), json.loads(body)["response"]
    assert reply.response.num_found == recorded["numFound"] > 0
    assert [each.format_id for each in reply.response.docs] == [each["formatId"] for each in recorded["docs"]]
    assert reply.next_cursor_mark is None
