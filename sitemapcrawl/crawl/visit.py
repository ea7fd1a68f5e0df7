"""One page in the browser: its requests are answered by the crawl, until it has nothing more to do."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from importlib.resources import files
from time import monotonic

from playwright.async_api import BrowserContext, Error, Page, Request, Route

from sitemapcrawl.crawl.browser_network import BrowserNetwork, Wish
from sitemapcrawl.errors import LeftOut
from sitemapcrawl.policy.browser import is_needed
from sitemapcrawl.records.reasons import PASSING, Reason
from sitemapcrawl.records.reply import Reply
from sitemapcrawl.urls.normalize import origin_of, resolve

MAX_REQUESTS = 500  # from one page
OPENING_PATIENCE = 120.0  # seconds for an empty tab, which a busy machine is slow to open
_PAUSE = 0.2  # seconds without a change, after which a page counts as drawn
_RESTLESS = 4.0  # seconds for a page that never comes to rest, or stays blank; fetching does not count
_WATCHER = files("sitemapcrawl.crawl").joinpath("watch.js").read_text("utf-8")
# The crawl's HTTP client sets these itself, or has already undone them.
_OWN_REQUEST_HEADERS = ("accept-encoding", "content-length", "cookie", "host", "if-", "sec-", "user-agent")
_OWN_REPLY_HEADERS = (b"Content-Encoding", b"Content-Length", b"Transfer-Encoding", b"Set-Cookie", b"Refresh")


class Visit:
    def __init__(
        self, plain: Reply, network: BrowserNetwork, timeout: float, warn: Callable[[str], None]
    ) -> None:
        self._plain = plain
        self._network = network
        self._timeout = timeout
        self._warn = warn
        self._page: Page
        self._opened = False
        self._moved_to = ""
        self._asked = 0
        self._paths: set[str] = set()
        self._began = monotonic()
        self._fetching: set[asyncio.Future[Reply]] = set()
        self._missing = ""  # the first thing that it asked for in vain
        self._lost = ""  # a script that may be back tomorrow

    async def draw(self, context: BrowserContext) -> Reply:
        """Raises TimeoutError for a page that hangs, and Playwright's Error for one that crashes."""
        try:
            async with asyncio.timeout(OPENING_PATIENCE):
                await context.add_init_script(_WATCHER)
                await context.route("**/*", self._answer)
                self._page = await context.new_page()
            async with asyncio.timeout(self._timeout) as deadline:
                await self._page.goto(self._plain.url, wait_until="commit", timeout=0)
                blank = await self._settle(deadline)
                html = await self._page.evaluate("__sitemapcrawl.html()")
        except Error:
            if not self._moved_to:
                raise
        finally:
            for future in self._fetching:
                future.cancel()
        if self._moved_to:
            return self._reply(self._moved_to, "")
        if self._lost or (blank and self._missing):
            raise LeftOut(Reason.RENDER_FAILED, self._lost or f"it stayed blank without {self._missing}")
        return self._reply(self._page.url, html)

    async def _settle(self, deadline: asyncio.Timeout) -> bool:
        """Wait for the page to be drawn. Returns whether it is blank."""
        restless = 0.0
        while True:
            started, asked, fetching = monotonic(), self._asked, bool(self._fetching)
            state = await self._page.evaluate("pause => __sitemapcrawl.watch(pause)", _PAUSE * 1000)
            # It still answers, so it does not hang. Waiting for the crawl's pace is not its fault.
            deadline.reschedule(asyncio.get_running_loop().time() + self._timeout)
            if not self._fetching:
                restless += min(monotonic() - started, 2 * _PAUSE)
            active = fetching or self._fetching or self._asked > asked or state["busy"] or state["blank"]
            if self._moved_to or not active or restless > _RESTLESS:
                return bool(state["blank"])

    def _reply(self, url: str, html: str) -> Reply:
        with suppress(ValueError):
            url = resolve(url, url)
        headers = {**self._plain.headers, b"Content-Type": [b"text/html; charset=utf-8"]}
        return Reply(url, self._plain.status, headers, html.encode())

    async def _answer(self, route: Route) -> None:
        request = route.request
        with suppress(Error):  # the page may be closed by now
            if request.is_navigation_request():
                await self._navigate(route)
            elif request.resource_type == "stylesheet":
                # It makes no link, but bundlers give up on a route whose style sheet fails.
                await route.fulfill(content_type="text/css", body="")
            elif is_needed(request.resource_type, request.url) and (reply := await self._fetch(request)):
                await _fulfill(route, reply)
            else:
                await route.abort()

    async def _navigate(self, route: Route) -> None:
        if not self._opened:
            self._opened = True
            await _fulfill(route, self._plain)
            return
        request = route.request
        with suppress(Error):  # a pop-up's first request has no frame
            reload = request.url.partition("#")[0] == self._page.url.partition("#")[0]
            if request.frame == self._page.main_frame and request.method == "GET" and not reload:
                self._moved_to = self._moved_to or request.url
        await route.fulfill(status=204)  # the browser stays where it is

    async def _fetch(self, request: Request) -> Reply | None:
        if self._asked >= MAX_REQUESTS:
            self._warn(f"A page made over {MAX_REQUESTS} requests in the browser. The rest were refused.")
            return None
        path = request.url.partition("?")[0]
        if path in self._paths and monotonic() > self._began + self._timeout:
            return None  # it polls, and would never let go
        self._paths.add(path)
        self._asked += 1
        kind, url = request.resource_type, resolve(request.url, request.url)
        headers = {
            name: text for name, text in request.headers.items() if not name.startswith(_OWN_REQUEST_HEADERS)
        }
        wish = Wish(kind, url, request.method, headers, request.post_data_buffer or b"")
        future = asyncio.ensure_future(self._network.get(wish))
        self._fetching.add(future)
        await asyncio.wait([future])
        self._fetching.remove(future)
        if future.cancelled():
            return None
        try:
            reply = future.result()
        except LeftOut as error:
            missing = f"{url} ({error.detail or error.reason.meaning})"
            self._missing = self._missing or missing
            if error.reason in PASSING and kind == "script" and origin_of(url) == origin_of(self._plain.url):
                self._lost = f"it could not load {missing}"
            self._warn(f"The browser went without {missing}. Links that depend on it are not found.")
            return None
        if reply.status >= 400 and kind == "script":
            self._missing = self._missing or f"{url} (it answered {reply.status})"
        return reply


async def _fulfill(route: Route, reply: Reply) -> None:
    headers = {
        name.decode("latin-1"): ", ".join(reply.all(name))
        for name in reply.headers
        if name not in _OWN_REPLY_HEADERS
    }
    await route.fulfill(status=reply.status, headers=headers, body=reply.body)
