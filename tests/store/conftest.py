import pytest

from sitemapcrawl.store.redis import RedisStore
from sitemapcrawl.store.sqlite import SqliteStore
from tests.support.redis import RedisServer


@pytest.fixture(scope="module")
def module_redis(tmp_path_factory):
    with RedisServer(tmp_path_factory.mktemp("redis"), appendonly="no") as server:
        yield server


@pytest.fixture(params=["sqlite", "redis"])
def open_site(request, tmp_path):
    """Opens a store on each engine in turn: open_site(name)."""
    stores = []
    if request.param == "redis":
        server = request.getfixturevalue("module_redis")
        server.command("FLUSHALL")

    def open_(site="example.com"):
        if request.param == "redis":
            stores.append(RedisStore({"REDIS_URL": server.url}, site))
        else:
            stores.append(SqliteStore(tmp_path / f"{site}.sqlite", site))
        return stores[-1]

    yield open_
    for store in stores:
        store.close()


@pytest.fixture
def store(open_site):
    return open_site()
