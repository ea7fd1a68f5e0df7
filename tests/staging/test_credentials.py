from types import SimpleNamespace

import pytest
from scrapy import Request
from scrapy.exceptions import NotConfigured
from scrapy.settings import Settings

from sitemapcrawl.errors import OptionError
from sitemapcrawl.middlewares.credentials import CredentialsMiddleware, conceal_credentials
from sitemapcrawl.options.model import Options


def middleware(typed="example.com", origin="https://example.com", **given):
    settings = Settings(given)
    conceal_credentials(settings)
    spider = SimpleNamespace(options=Options(url=typed), site=SimpleNamespace(origin=origin))
    return CredentialsMiddleware.from_crawler(SimpleNamespace(settings=settings, spider=spider))


def sent(middleware, url, headers=None):
    request = Request(url, headers=headers)
    middleware.process_request(request)
    return dict(request.headers.to_tuple_list())


@pytest.mark.parametrize(
    "url",
    [
        "http://example.com/",
        "https://example.com:8443/",
        "https://cdn.example.com/",
        "https://example.com.other.test/",
        "https://example.com@other.test/",
    ],
)
def test_other_origins_get_nothing(url):
    guard = middleware(SITEMAP_COOKIE="a=1")
    assert sent(guard, "https://example.com/") == {"Cookie": "a=1"}
    assert sent(guard, url) == sent(guard, url, {"Cookie": "a=1"}) == {}


@pytest.mark.parametrize(
    ("typed", "origin", "trusted"),
    [
        ("https://example.com", "http://example.com", False),
        ("example.com", "http://example.com", False),
        ("http://example.com", "http://example.com", True),
        ("http://example.com", "https://www.example.com", True),
    ],
)
def test_no_downgrade(typed, origin, trusted):
    assert bool(sent(middleware(typed, origin, SITEMAP_COOKIE="a=1"), origin + "/")) is trusted


def test_headers_as_a_file_holds_them():
    guard = middleware(SITEMAP_HEADERS="x-one:1\r\n\r\n X-Two : a:b \r\n")
    assert sent(guard, "https://example.com/") == {"X-One": "1", "X-Two": "a:b"}


@pytest.mark.parametrize(
    "given",
    [
        {"SITEMAP_HEADERS": "hunter2"},
        {"SITEMAP_HEADERS": "Bearer hunter2:x"},
        {"SITEMAP_COOKIE": "a=hunter2\r\nX-Other: 1"},
        {"DEFAULT_REQUEST_HEADERS": {"X-Token": "hunter2\0"}},
    ],
)
def test_bad_header_is_refused_without_showing_it(given):
    with pytest.raises(OptionError) as caught:
        middleware(**given)
    assert next(iter(given)) in str(caught.value) and "hunter2" not in str(caught.value)


def test_off_without_credentials():
    with pytest.raises(NotConfigured):
        middleware()
