"""The connection to Redis, made from scrapy-redis's settings, and its failures in the user's words."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlsplit

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from sitemapcrawl.errors import StoreError
from sitemapcrawl.store.base import FORMAT_VERSION, Evicted, Unavailable

PREFIX = f"sitemapcrawl:v{FORMAT_VERSION}"
SITES_KEY = f"{PREFIX}:sites"

_DEFAULTS = {"socket_connect_timeout": 5, "socket_timeout": 10}
_FIXED: dict[str, Any] = {
    # A silent second try would apply a script twice. The worker decides what follows a lost reply.
    "retry": Retry(NoBackoff(), 0),
    "retry_on_timeout": False,
    "decode_responses": False,
    "encoding": "utf-8",
    "protocol": 2,
}
_PASSING = {"BUSY", "MASTERDOWN", "NOREPLICAS", "READONLY", "TRYAGAIN"}


class Link:
    def __init__(self, settings: Mapping[str, Any]) -> None:
        """Prepare a client. It connects on first use, and again after a failure."""
        try:
            self.client: Any = _client(settings)
            given = self.client.get_connection_kwargs()
            self.client.connection_pool.connection_class(**given)  # redis-py checks parameters only here
        except (TypeError, ValueError):
            # Their text may quote a part of the password.
            raise StoreError(
                "The REDIS_* settings cannot be used. Write REDIS_URL as "
                "redis://[:password@]host[:port][/db], with any of / ? # @ % in the password percent-encoded."
            ) from None
        self._password = str(given.get("password") or "")
        address = given.get("path") or f"{given.get('host', 'localhost')}:{given.get('port', 6379)}"
        self.name = f"Redis at {address}" + (f"/{given['db']}" if given.get("db") else "")

    def check(self) -> None:
        """Refuse a Redis that cannot be reached, or trusted with a crawl."""
        with self.explained():
            try:
                info = self.client.info()
            except (redis.AuthenticationError, redis.BusyLoadingError):
                raise
            except (redis.ConnectionError, redis.TimeoutError) as error:
                raise StoreError(
                    f"Cannot reach {self.name}: {self._said(error)}. Start it, or correct REDIS_URL."
                ) from None
        self.check_policy(info)
        if info.get("role") == "slave" or info.get("cluster_enabled"):
            raise StoreError(f"{self.name} is a replica or a cluster node. Point REDIS_URL at a primary.")

    def check_policy(self, info: Mapping[str, Any]) -> None:
        # The volatile-* policies evict only keys with an expiry, and ours have none.
        if (policy := info.get("maxmemory_policy", "")).startswith("allkeys"):
            raise StoreError(
                f"{self.name} is set to evict keys (maxmemory-policy {policy}), which would lose pages. "
                "Set maxmemory-policy noeviction."
            )

    def sites(self) -> list[str]:
        self.check()
        with self.explained():
            return [name.decode() for name in self.client.smembers(SITES_KEY)]

    def close(self) -> None:
        self.client.close()

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except redis.RedisError as error:
            raise self._explain(error) from None

    def _explain(self, error: redis.RedisError) -> Exception:
        code, said = error.status_code, self._said(error)
        if code == "EVICTED":
            return Evicted()
        if code == "EMPTIED":
            return StoreError(
                f"{self.name} lost this crawl's data in mid-run: it was flushed, evicted keys, or restarted "
                "without persistence. Set appendonly yes and maxmemory-policy noeviction, and start again."
            )
        if code == "OOM" or "OOM command not allowed" in said:
            return StoreError(
                f"{self.name} is full. Raise its maxmemory, or free some memory. "
                "The same command then resumes the crawl."
            )
        if isinstance(error, redis.AuthenticationError) or code == "WRONGPASS":
            return StoreError(f"{self.name} wants a password, or another one. Put it in REDIS_URL.")
        if isinstance(error, redis.ConnectionError | redis.TimeoutError) or code in _PASSING:
            self.client.connection_pool.disconnect()  # after a failover, the name may lead elsewhere
            return Unavailable(f"{self.name} does not answer: {said}")
        return StoreError(f"{self.name} refused a command: {said}. Check REDIS_URL and the server's log.")

    def _said(self, error: Exception) -> str:
        text = str(error).rstrip(".")
        return text.replace(self._password, "***") if self._password else text


def _client(settings: Mapping[str, Any]) -> Any:
    parts = urlsplit(settings.get("REDIS_URL") or "")
    if "@" in parts.path + parts.query + parts.fragment:
        raise ValueError("a part of the password would be taken for the address")
    if settings.keys() == {"REDIS_URL"}:
        # Importing Scrapy would be most of the time of `explain` and `status`.
        return redis.Redis.from_url(settings["REDIS_URL"], **_DEFAULTS | _FIXED)
    from scrapy.settings import BaseSettings
    from scrapy_redis import get_redis_from_settings

    own = BaseSettings(dict(settings))
    own["REDIS_PARAMS"] = _DEFAULTS | own.getdict("REDIS_PARAMS") | _FIXED
    own["REDIS_DECODE_RESPONSES"] = own["REDIS_ENCODING"] = None
    return get_redis_from_settings(own)
