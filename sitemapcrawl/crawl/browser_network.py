"""The browser's only way out: the crawl's own requests, with its pacing, robots rules and credentials."""

import asyncio
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Mapping
from socket import SOCK_STREAM
from typing import Any, Generic, NamedTuple, TypeVar
from urllib.parse import urlsplit

from sitemapcrawl.errors import LeftOut
from sitemapcrawl.policy.browser import may_reach, refusal
from sitemapcrawl.policy.outcome import is_passing, redirect_target
from sitemapcrawl.policy.robots import MAX_REDIRECTS, Robots, robots_text
from sitemapcrawl.records.reasons import Reason
from sitemapcrawl.records.reply import Reply
from sitemapcrawl.urls.normalize import origin_of, resolve

_SCRIPT_CACHE_BYTES = 32 << 20
_REMEMBERED_HOSTS = 200

T = TypeVar("T")


class Wish(NamedTuple):
    """A request that a page makes."""

    kind: str  # Playwright's resource type
    url: str
    method: str = "GET"
    headers: Mapping[str, str] = {}
    body: bytes = b""


class BrowserNetwork:
    def __init__(self, spider: Any, retry_wait: float) -> None:
        self._spider = spider
        self._retry_wait = retry_wait
        self._scripts: _Shared[Reply] = _Shared(_SCRIPT_CACHE_BYTES, lambda reply: len(reply.body) + 1000)
        self._hosts: _Shared[Robots] = _Shared(_REMEMBERED_HOSTS, lambda robots: 1)

    async def get(self, wish: Wish) -> Reply:
        """The reply after any redirects. Raises LeftOut where it is refused, or keeps failing."""
        if wish.kind == "script":
            return await self._scripts.get(wish.url, lambda: self._follow(wish, self._checked))
        return await self._follow(wish, self._checked)

    def close(self) -> None:
        self._scripts.close()
        self._hosts.close()

    async def _follow(self, wish: Wish, send: Callable[[Wish], Awaitable[Reply]]) -> Reply:
        for _ in range(MAX_REDIRECTS + 1):
            reply = await send(wish)
            if not (target := redirect_target(reply)):
                return reply
            try:
                url = resolve(wish.url, target)
            except ValueError:
                raise LeftOut(Reason.INVALID_URL, "it redirects to an invalid URL") from None
            if origin_of(url) != origin_of(wish.url):
                wish = wish._replace(headers={})  # they may hold the page's key for the first host
            if reply.status < 307:
                wish = wish._replace(method="GET", body=b"")
            wish = wish._replace(url=url)
        raise LeftOut(Reason.REDIRECT_LOOP, Reason.REDIRECT_LOOP.meaning)

    async def _checked(self, wish: Wish) -> Reply:
        if why := refusal(self._spider.scope, wish.kind, wish.method, wish.url, wish.body):
            raise LeftOut(Reason.DENIED, why)
        origin = origin_of(wish.url)
        if origin != self._spider.site.origin:
            robots = await self._hosts.get(origin, lambda: self._meet(origin))
            if line := robots.forbids(wish.url):
                raise LeftOut(Reason.ROBOTS, f"its host's {line}")
        return await self._send(wish)

    async def _meet(self, origin: str) -> Robots:
        """Another host's rules. A CDN or an API has the same right to them as the site."""

        async def send(wish: Wish) -> Reply:
            await self._check_address(wish.url)
            return await self._send(wish)

        if self._spider.options.ignore_robots:
            await self._check_address(origin)
            return Robots()
        reply = await self._follow(Wish("other", origin + "/robots.txt"), send)
        return Robots(robots_text(reply.body) if reply.status == 200 else "")

    async def _check_address(self, url: str) -> None:
        if not url.startswith(("http://", "https://")):
            raise LeftOut(Reason.INVALID_URL, "it is not a web address")
        if not may_reach(await _addresses(self._spider.site.origin), await _addresses(url)):
            raise LeftOut(Reason.DENIED, "its host has a private address")

    async def _send(self, wish: Wish) -> Reply:
        for wait in (0, self._retry_wait, 2 * self._retry_wait):
            await asyncio.sleep(wait)
            reply: Reply = await self._spider.fetch(
                wish.url, method=wish.method, headers=wish.headers, body=wish.body
            )
            if not is_passing(reply.status):
                return reply
        raise LeftOut(Reason.SERVER_ERROR, f"it kept answering {reply.status}")


async def _addresses(url: str) -> list[str]:
    try:
        found = await asyncio.get_running_loop().getaddrinfo(urlsplit(url).hostname, None, type=SOCK_STREAM)
    except (OSError, UnicodeError):
        return []  # behind a proxy, only the proxy can resolve it
    return [str(address[4][0]) for address in found]


class _Shared(Generic[T]):
    """Results that pages share, also while they are being fetched. Failures are not kept."""

    def __init__(self, capacity: int, weigh: Callable[[T], int]) -> None:
        self._room = capacity
        self._weigh = weigh
        self._done: OrderedDict[str, T] = OrderedDict()
        self._running: dict[str, asyncio.Future[T]] = {}

    async def get(self, key: str, make: Callable[[], Awaitable[T]]) -> T:
        if key in self._done:
            self._done.move_to_end(key)
            return self._done[key]
        if key not in self._running:
            self._running[key] = asyncio.ensure_future(make())
            self._running[key].add_done_callback(lambda _: self._keep(key))
        return await asyncio.shield(self._running[key])

    def close(self) -> None:
        for future in self._running.values():
            future.cancel()

    def _keep(self, key: str) -> None:
        future = self._running.pop(key)
        if future.cancelled() or future.exception():
            return
        self._done[key] = future.result()
        self._room -= self._weigh(future.result())
        while self._room < 0:
            self._room += self._weigh(self._done.popitem(last=False)[1])
