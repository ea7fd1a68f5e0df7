import re
import traceback

import pytest

from sitemapcrawl.errors import StoreError
from sitemapcrawl.store.base import SCAN_BATCH, Commit, Counts, Evicted, Unavailable
from sitemapcrawl.store.redis import RedisStore, key_of
from tests.store.members import FOREVER, Member, admit, begin, done, keys, page, scanned, task
from tests.support.needs import free_port, wait_until
from tests.support.redis import RedisServer
from tests.support.signals import stopped

SITE = "example.com"
FEED = f"sitemapcrawl:{SITE}:start_urls"


def connect(server, **settings):
    return RedisStore({"REDIS_URL": server.url} | settings, SITE)


def start(server, **settings):
    store = connect(server, **settings)
    begin(store)
    return Member(store)


def fill(member):
    member(*(Commit(page=page(key)) for key in range(3 * SCAN_BATCH)))


def test_keys_carry_the_format_and_the_site(redis_server):
    start(redis_server)(admit(1), Commit(page=page(1), notes=[page(2)]))
    names = {key.decode() for key in redis_server.command("KEYS", "*")} - {"sitemapcrawl:v1:sites"}
    assert len(names) > 5
    assert all(name.startswith("sitemapcrawl:v1:example.com:") for name in names)


def test_claims_are_pending_entries_of_a_consumer_group(redis_server):
    start(redis_server)(admit(1, 2, 3), claims=2)
    pending = redis_server.client().xpending(key_of(SITE, "ready"), "workers")
    assert pending["consumers"] == [{"name": b"a", "pending": 2}]


def test_scrapy_redis_settings_are_honoured(tmp_path):
    with RedisServer(tmp_path, password="secret") as server:
        settings = {"REDIS_HOST": "127.0.0.1", "REDIS_PORT": str(server.port), "REDIS_DB": "3"}
        settings |= {"REDIS_PARAMS": '{"password": "secret"}', "REDIS_DECODE_RESPONSES": True}
        store = RedisStore(settings, SITE)
        begin(store)
        assert keys(Member(store)(admit(1), claims=1)) == [1]
        assert list(server.client().info("keyspace")) == ["db3"]


@pytest.mark.parametrize(
    ("url", "message"),
    [
        ("redis://:hunter2@127.0.0.1:{closed}", "Cannot reach Redis at 127.0.0.1:{closed}"),
        ("redis://:hunter2@127.0.0.1:{port}", "wants a password, or another one"),
        ("redis://bob:hunter2@127.0.0.1:{port}", "wants a password, or another one"),
        ("redis://127.0.0.1:{port}", "wants a password"),
        ("redis://:hunter2/x@127.0.0.1:{port}", "percent-encoded"),
        ("redis://:hunter2#x@127.0.0.1:{port}", "percent-encoded"),
        ("redis://127.0.0.1:{port}?pasword=hunter2", "settings cannot be used"),
        (":hunter2@127.0.0.1:{port}", "Write REDIS_URL as redis://"),
        ("redis://:right@127.0.0.1:{port}/99", "DB index is out of range"),
    ],
)
def test_a_bad_address_gets_one_message_without_the_password(guarded_redis, url, message):
    ports = {"port": guarded_redis.port, "closed": free_port()}
    with pytest.raises(StoreError, match=re.escape(message.format(**ports))) as caught:
        RedisStore({"REDIS_URL": url.format(**ports)}, SITE)
    assert "hunter2" not in "".join(traceback.format_exception(caught.value))


@pytest.fixture(scope="module")
def guarded_redis(tmp_path_factory):
    with RedisServer(tmp_path_factory.mktemp("redis"), password="right") as server:
        yield server


def test_a_restart_is_waited_out(redis_server):
    member = start(redis_server)
    claims = member(admit(1, 2), claims=1).claims
    redis_server.kill()
    for call in (member, member.store.twin().state, member.store.fed):
        with pytest.raises(Unavailable):
            call()
    redis_server.start()
    assert member(*done(*claims)).counts == Counts(waiting=1, done=1)


def test_a_redis_that_is_loading_is_unavailable(tmp_path):
    slowly = {"key_load_delay": 20_000, "loading_process_events_interval_bytes": 1024, "rdbcompression": "no"}
    with RedisServer(tmp_path, appendonly="no", **slowly) as server:
        server.client().mset({f"filler{number}": "x" * 1024 for number in range(2000)})
        server.command("SAVE")
        server.kill()
        server.start(wait=False)

        def loading():
            try:
                connect(server).state()
            except StoreError:
                return False
            except Unavailable as error:
                return "loading" in str(error)

        wait_until(loading, "Redis to say that it is loading")


@pytest.mark.parametrize("settings", [{}, {"REDIS_PARAMS": {"retry_on_timeout": True}}])
def test_a_lost_reply_is_not_sent_again(redis_server, settings):
    store = start(redis_server, REDIS_URL=f"{redis_server.url}?socket_timeout=0.5", **settings).store
    store.count(1, {"n": 0})
    with stopped(redis_server.process), pytest.raises(Unavailable):
        store.count(1, {"n": 1})
    patient = connect(redis_server)
    assert wait_until(lambda: patient.count(1, {"n": 0})["n"], "the first try to arrive") == 1


def test_an_older_state_evicts_the_workers_and_stops_a_scan(tmp_path):
    with RedisServer(tmp_path, appendonly="no") as server:
        member = start(server)
        claims = member(admit(1), claims=1).claims
        server.command("SAVE")
        assert member(*done(*claims), lead=True).lead
        server.restart()
        for call in (member, lambda: scanned(member.store)):
            with pytest.raises(Evicted):
                call()
        assert not member.store.finish(1, "a", {})


@pytest.mark.parametrize(
    ("mishap", "error"),
    [
        (RedisServer.restart, Unavailable),
        (lambda server: server.command("FLUSHALL"), StoreError),
        (lambda server: server.command("DEL", key_of(SITE, "pages")), StoreError),
    ],
)
def test_a_scan_notices_what_would_make_it_short(redis_server, mishap, error):
    member = start(redis_server)
    fill(member)
    scan = member.store.scan(1)
    next(scan)
    mishap(redis_server)
    with pytest.raises(error):
        list(scan)


@pytest.mark.parametrize("name", ["state", "pages", "notes", "seen", "delayed", "again", "parked", "ready"])
def test_a_lost_key_ends_the_run_and_the_next_begins_afresh(module_redis, name):
    module_redis.command("FLUSHALL")
    member = start(module_redis)
    member(admit(1), Commit(page=page(2), notes=[page(3)], retry=task(4), retry_in=FOREVER))
    assert module_redis.command("DEL", key_of(SITE, name)) == 1
    for _ in range(2):
        with pytest.raises(StoreError, match="lost this crawl's data"):
            member()
    latest = member.store.state().run
    assert latest is None or latest.ended
    run = latest.id + 1 if latest else 1
    begin(member.store, run)
    assert Member(member.store, run=run)(lead=True).lead
    assert scanned(member.store, run) == {}


def test_a_full_redis_applies_a_commit_whole_or_not_at_all(redis_server):
    member = start(redis_server)
    claims = member(admit(-1, -2), claims=2).claims
    redis_server.command(
        "CONFIG", "SET", "maxmemory", redis_server.client().info()["used_memory"] + 2_500_000
    )
    added = 0
    with pytest.raises(StoreError, match=r"is full.*resumes"):
        while True:
            member(admit(*range(added, added + 3000)))
            added += 3000
    redis_server.command("CONFIG", "SET", "maxmemory", 1)
    with pytest.raises(StoreError, match="is full"):
        member(*done(*claims))
    with pytest.raises(StoreError, match="is full"):
        member.store.put_blobs({"robots": b"x"})
    assert member.store.state().counts == Counts(waiting=added, claimed=2)
    member.store.leave(1, "a")
    redis_server.command("CONFIG", "SET", "maxmemory", 0)
    assert len(Member(member.store, "b")(claims=10**6).claims) == added + 2 > 2


def test_a_policy_that_evicts_is_refused(redis_server):
    redis_server.command("CONFIG", "SET", "maxmemory-policy", "volatile-lru")
    store = start(redis_server).store
    redis_server.command("CONFIG", "SET", "maxmemory-policy", "allkeys-lru")
    for call in (lambda: connect(redis_server), lambda: scanned(store)):
        with pytest.raises(StoreError, match=r"allkeys-lru.*Set maxmemory-policy noeviction"):
            call()


def test_a_replica_is_refused(redis_server):
    redis_server.command("REPLICAOF", "127.0.0.1", free_port())
    with pytest.raises(StoreError, match="is a replica"):
        connect(redis_server)


def test_fed_urls_stay_until_they_are_removed(redis_server):
    store = connect(redis_server)
    redis_server.command("LPUSH", FEED, "/a\r\n", '{"url": "/b", "meta": {}}', "/a", b"{\xff", "{}")
    assert store.fed() == store.fed() == ["/a", "/b", "{\ufffd", "{}"]
    redis_server.command("LPUSH", FEED, "/late")
    store.unfeed(["/a", "/b", "{\ufffd"])
    assert store.fed() == ["{}", "/late"]


@pytest.mark.parametrize("push", [("LPUSH", "/a"), ("SADD", "/a"), ("ZADD", 1, "/a")])
def test_the_feed_may_have_another_key_and_type(module_redis, push):
    store = connect(module_redis, REDIS_START_URLS_KEY="%(name)s:%(site)s")
    module_redis.command(push[0], f"site:{SITE}", *push[1:])
    assert store.fed() == ["/a"]
    store.unfeed(["/a"])
    assert store.fed() == []
