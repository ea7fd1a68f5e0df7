"""IndexNow, against a mock on loopback."""

import json

import pytest
from msgspec.structs import replace

from sitemapcrawl.options.model import Options
from sitemapcrawl.publish import indexnow
from tests.publish.rig import ROOT, SITE, pages
from tests.support.needs import free_port
from tests.support.runs import path_of
from tests.support.server import Answer, html

KEY = "a-key-for-tests"


def announced(engine):
    return [path_of(url) for hit in engine.hits for url in json.loads(hit.body)["urlList"]]


@pytest.fixture
def engine(rig, serve):
    server = serve({"/indexnow": Answer()})
    rig.options |= {"indexnow_key": KEY, "indexnow_url": server.url + "indexnow"}
    return server


def night(rig, rows, **options):
    rig.notices = rig.publish(rows, **options).notices
    with rig.store() as store:
        return indexnow.announce(store, Options(**rig.options | options), rig.site)


@pytest.mark.parametrize("status", [200, 202])
def test_only_the_diff_is_announced_and_only_once(rig, engine, status):
    engine.pages["/indexnow"] = Answer(status=status)
    assert night(rig, ["/same", "/edited", "/gone"]) == ""
    today = ["/same", "/new", {"path": "/edited", "lastmod": "2023-11-15"}]
    assert night(rig, today) == "Announced 3 URLs through IndexNow."
    assert night(rig, today) == ""
    (hit,) = engine.hits
    assert (hit.method, hit.headers["Content-Type"]) == ("POST", "application/json; charset=utf-8")
    assert json.loads(hit.body) == {
        "host": "example.com",
        "key": KEY,
        "keyLocation": f"{ROOT}{KEY}.txt",
        "urlList": [ROOT + "new", ROOT + "edited", ROOT + "gone"],
    }


@pytest.mark.parametrize(
    ("status", "words"),
    [(400, "malformed"), (403, "KEY.txt"), (422, "do not belong"), (429, "too many"), (500, ""), (302, "")],
)
def test_what_is_not_received_is_kept_for_the_next_run(rig, engine, status, words):
    engine.pages["/indexnow"] = Answer(status=status, headers={"Location": "/elsewhere"})
    night(rig, ["/"])
    said = night(rig, ["/", "/a"])
    assert f"answered {status}" in said and words in said and "kept 1 for the next run" in said
    assert KEY not in said and len(engine.hits) == 1
    assert rig.listed() == ["/", "/a"]
    engine.hits.clear()
    engine.pages["/indexnow"] = Answer()
    night(rig, ["/", "/a", "/b"])
    assert sorted(announced(engine)) == ["/a", "/b"]


def test_a_dead_endpoint_loses_nothing(rig, engine):
    night(rig, ["/"])
    assert "could not be reached" in night(rig, ["/", "/a"], indexnow_url=f"http://127.0.0.1:{free_port()}/")
    assert night(rig, ["/", "/a"]) == "Announced 1 URL through IndexNow."


def test_batches_hold_10000_and_a_received_one_is_not_sent_again(rig, engine):
    engine.pages["/indexnow"] = lambda hit: Answer(status=429 if len(engine.hits) == 2 else 200)
    night(rig, ["/"])
    assert "Announced 10,000 URLs; kept 5 " in night(rig, ["/", *pages(10_005)])
    night(rig, ["/", *pages(10_005)])
    assert [len(json.loads(hit.body)["urlList"]) for hit in engine.hits] == [10_000, 5, 5]
    assert set(announced(engine)) == set(pages(10_005))


def test_the_backlog_is_bounded_and_keeps_the_newest(rig, engine, monkeypatch):
    monkeypatch.setattr(indexnow, "BACKLOG", 3)
    rig.publish(["/"])
    rig.publish(["/", "/a", "/b"])
    night(rig, ["/", "/a", "/b", "/c", "/d"])
    assert announced(engine) == ["/c", "/d", "/a"]
    assert "so 1 are left" in rig.notices[0]


def test_neither_a_refused_run_nor_another_host_is_announced(rig, engine):
    night(rig, pages(30))
    assert night(rig, ["/x"]) == ""
    rig.site = replace(SITE, entry_root="https://www.example.com/")
    night(rig, ["https://www.example.com/moved"], force=True)
    assert announced(engine) == ["/moved"]


def test_a_crawl_announces_and_a_refusal_does_not_undo_its_publish(serve, crawl):
    site = serve({"/": html("/a"), "/a": html(text="a"), "/b": html(text="b")})
    engine = serve({"/": Answer(status=403)})
    options = {"indexnow_key": KEY, "indexnow_url": engine.url}
    assert crawl(site.url, **options).paths == ["/", "/a"]
    assert not engine.hits
    site.pages["/"] = html("/b")
    second = crawl(site.url, **options)
    assert second.paths == ["/", "/b"]
    assert "answered 403" in second.said
    assert sorted(announced(engine)) == ["/", "/a", "/b"]
