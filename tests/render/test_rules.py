import json

import pytest

from sitemapcrawl.options.model import Options
from sitemapcrawl.policy.browser import is_graphql_query, is_needed, may_reach, refusal
from sitemapcrawl.urls.scope import Scope
from sitemapcrawl.urls.site import build_site

SITE = "https://example.com"
ACTION = "/wps/portal/home/!ut/p/z1/x/p0/IZ7_1=CZ6_1=LA0=/"


@pytest.mark.parametrize(
    ("kind", "url", "needed"),
    [
        ("script", "https://cdn.test/vue.js", True),
        ("fetch", SITE + "/api?picture=a.png", True),
        ("fetch", SITE + "/film.m3u8?t=1", False),
        ("script", "https://www.googletagmanager.com/gtm.js", False),
        *((kind, SITE + "/x", False) for kind in ("image", "font", "media", "ping", "eventsource")),
    ],
)
def test_needed(kind, url, needed):
    assert is_needed(kind, url) is needed


@pytest.mark.parametrize(
    ("kind", "method", "path", "refused"),
    [
        ("fetch", "GET", "/api/teas", False),
        ("script", "GET", "/app.js?v=1", False),
        ("fetch", "GET", "/api/logout?now", True),
        ("fetch", "POST", "/api/teas", True),
        ("fetch", "DELETE", "/api/teas", True),
        ("fetch", "GET", ACTION, True),
        ("script", "GET", "/shop" + ACTION, True),
    ],
)
def test_refusal(kind, method, path, refused):
    options = Options(url=SITE + "/shop/", allow=("/shop/teas",), deny=(r"\?",))
    assert bool(refusal(Scope(options, build_site(options)), kind, method, SITE + path, b"")) is refused


@pytest.mark.parametrize(
    ("sent", "reads"),
    [
        ({"query": "# teas\n{ teas { name } }"}, True),
        ([{"query": "query A { a }"}, {"query": "fragment F on T { a } query B { ...F }"}], True),
        ({"query": "query A { a } mutation B { buy }"}, False),
        ([{"query": "{ a }"}, {"query": "mutation { buy }"}], False),
        ({"query": "DROP TABLE teas"}, False),
        ({"id": "persisted"}, False),
        ([], False),
    ],
)
def test_graphql(sent, reads):
    assert is_graphql_query(json.dumps(sent).encode()) is reads


@pytest.mark.parametrize(
    ("site", "host", "allowed"),
    [
        (["93.184.215.14"], ["93.184.215.15"], True),
        (["93.184.215.14"], ["93.184.215.15", "10.0.0.1"], False),
        (["93.184.215.14"], ["::ffff:127.0.0.1"], False),
        ([], ["127.0.0.1"], False),
        (["10.0.0.1"], ["10.0.0.2", "93.184.215.15"], True),
        (["10.0.0.1"], ["169.254.0.1"], False),
    ],
)
def test_private_addresses(site, host, allowed):
    assert may_reach(site, host) is allowed
