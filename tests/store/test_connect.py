import subprocess
import sys

import msgspec
import pytest
from scrapy import Request
from scrapy.settings import Settings
from scrapy.utils.request import RequestFingerprinter

from sitemapcrawl.errors import StoreError
from sitemapcrawl.options.model import Options
from sitemapcrawl.store.connect import find_store, open_store
from sitemapcrawl.store.dupefilter import request_filter
from sitemapcrawl.urls.site import build_site
from tests.store.members import Member, admit, begin, keys


@pytest.fixture(params=["sqlite", "redis"])
def settings(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Settings({"REDIS_URL": request.getfixturevalue("redis_url")} if request.param == "redis" else {})


def crawl_of(settings, url, **options):
    options = Options(url=url, **options)
    store = open_store(options, settings)
    begin(store)
    store.put_blobs({"site": msgspec.json.encode(build_site(options))})


def test_finding_a_store(settings, tmp_path):
    def found(url=""):
        return find_store(Options(), settings, url).site

    with pytest.raises(StoreError, match="No crawl is stored in"):
        found()
    assert not list(tmp_path.iterdir())
    crawl_of(settings, "https://example.com")
    assert found() == found("/any/path") == "example.com"

    crawl_of(settings, "https://example.com/docs/")
    crawl_of(settings, "staging.example", entry_base="https://live.example/")
    assert find_store(Options(url="http://www.example.com/docs/"), settings).site == "example.com/docs/"
    assert found("https://WWW.example.com/docs/a.html") == "example.com/docs/"
    assert found("example.com/docs2") == "example.com"
    assert found("https://live.example/a") == "staging.example"
    for url in ("", "https://example.community/"):
        with pytest.raises(
            StoreError, match=r"Several .*: example\.com, example\.com/docs/, staging\.example"
        ):
            found(url)
    with pytest.raises(StoreError, match=r"No crawl of other\.example .* holds: example\.com"):
        find_store(Options(url="other.example"), settings)


def test_the_environment_can_name_redis(redis_url, monkeypatch):
    monkeypatch.setenv("SITEMAPCRAWL_REDIS_URL", redis_url)
    assert open_store(Options(url="example.com"), {}).shared


def test_the_embedded_store_imports_no_redis(tmp_path):
    code = """import sys
from sitemapcrawl.store.connect import Options, open_store
open_store(Options(url="example.com"), {})
assert not {"redis", "scrapy"} & sys.modules.keys()"""
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)


def test_a_redis_url_alone_imports_no_scrapy(redis_url):
    code = """import sys
from sitemapcrawl.store.connect import Options, open_store
open_store(Options(url="example.com"), {"REDIS_URL": sys.argv[1]}).state()
assert "scrapy" not in sys.modules"""
    subprocess.run([sys.executable, "-c", code, redis_url], check=True)


def test_workers_filter_each_others_own_requests_for_one_run(store):
    class Crawler:
        request_fingerprinter = RequestFingerprinter()

    begin(store)
    one, other = (request_filter(each, 1, Crawler) for each in (store, store.twin()))
    assert not one.request_seen(Request("https://example.com/1"))
    one.close("finished")
    assert other.request_seen(Request("https://example.com/1"))
    assert not other.request_seen(Request("https://example.com/1", method="POST"))
    assert keys(Member(store)(admit(1), claims=1)) == [1]
    begin(store, 2)
    assert not request_filter(store, 2, Crawler).request_seen(Request("https://example.com/1"))
