"""scrapy-redis's start_urls list, through which others add URLs to a running crawl."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec

from sitemapcrawl.errors import StoreError
from sitemapcrawl.store.redis_link import Link

DEFAULT_KEY = "sitemapcrawl:%(site)s:start_urls"
_BATCH = 1000


class _Entry(msgspec.Struct):
    url: str


class Feed:
    """Entries are read and removed in two steps, so that a worker's death between them loses none."""

    def __init__(self, link: Link, settings: Mapping[str, Any], site: str) -> None:
        self._link = link
        self._read: dict[str, list[bytes]] = {}
        self._kind = b"none"
        template = settings.get("REDIS_START_URLS_KEY") or DEFAULT_KEY
        try:
            self.key = template % {"site": site, "name": "site"}
        except (KeyError, TypeError, ValueError):
            raise StoreError(
                f"REDIS_START_URLS_KEY is {template!r}. It may hold only %(site)s, %(name)s and %%."
            ) from None

    def read(self) -> list[str]:
        client = self._link.client
        with self._link.explained():
            # The key's type says what REDIS_START_URLS_AS_SET and _AS_ZSET would.
            self._kind = client.type(self.key)
            match self._kind:
                case b"list":
                    entries = client.lrange(self.key, -_BATCH, -1)[::-1]
                case b"set":
                    entries = client.srandmember(self.key, _BATCH)
                case b"zset":
                    entries = client.zrevrange(self.key, 0, _BATCH - 1)
                case _:
                    entries = []
        self._read = {}
        for entry in entries:
            self._read.setdefault(_url_of(entry), []).append(entry)
        return list(self._read)

    def remove(self, urls: Sequence[str]) -> None:
        with self._link.explained(), self._link.client.pipeline(transaction=False) as batch:
            for entry in (entry for url in urls for entry in self._read.get(url, ())):
                match self._kind:
                    case b"list":
                        batch.lrem(self.key, -1, entry)
                    case b"set":
                        batch.srem(self.key, entry)
                    case _:
                        batch.zrem(self.key, entry)
            batch.execute()


def _url_of(entry: bytes) -> str:
    """A plain URL, or scrapy-redis's JSON object. Anything else comes as it is, to be judged invalid."""
    text = entry.decode("utf-8-sig", "replace").strip()
    try:
        return msgspec.json.decode(text, type=_Entry).url
    except msgspec.DecodeError:
        return text
