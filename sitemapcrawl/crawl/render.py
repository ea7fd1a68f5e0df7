"""Pages drawn by Chromium, which scrapy-playwright's settings configure and its provider starts.

Its download handler is not used: that needs Twisted's reactor, and lets the browser make its own requests.
"""

import asyncio
import logging
import os
import shutil
from contextlib import suppress
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object

from sitemapcrawl.crawl.browser_network import BrowserNetwork
from sitemapcrawl.errors import LeftOut, OptionError, SitemapError
from sitemapcrawl.options.model import Options
from sitemapcrawl.records.reasons import Reason
from sitemapcrawl.records.reply import Reply
from sitemapcrawl.records.site import Site

if TYPE_CHECKING:
    from playwright.async_api import Browser, ViewportSize

logger = logging.getLogger(__name__)

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
CHROMIUM_FLAGS = (
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    # No address resolves, so that what passes by Playwright's routes (sockets, prefetching) goes nowhere.
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
)
_VIEWPORT: "ViewportSize" = {"width": 1280, "height": 10_000}  # for lists that load as they come into view
_MAX_WARNINGS = 10
_CLOSING_PATIENCE = 10.0


def configure(settings: BaseSettings, options: Options) -> None:
    """Find the browser before any request is made."""
    if not find_spec("scrapy_playwright"):
        raise OptionError(
            f'render={options.render} needs the render extra. In the checkout, run: pip install ".[render]"'
        )
    launch = settings.getdict("PLAYWRIGHT_LAUNCH_OPTIONS")
    given = settings.get("SITEMAP_CHROMIUM") or launch.get("executable_path")
    program = next(filter(None, map(shutil.which, [given] if given else _PROGRAMS)), None)
    if not program:
        raise OptionError(
            f"render={options.render} needs Chromium, and "
            + (f"{given} is not a program." if given else "there is none on PATH.")
            + " Install it (apt install chromium), or name it in the setting SITEMAP_CHROMIUM."
        )
    launch |= {"executable_path": program, "args": [*CHROMIUM_FLAGS, *launch.get("args", ())]}
    # Ctrl-C is for the crawl, which closes the browser once it has put its work away.
    launch = {"handle_sigint": False, "handle_sigterm": False} | launch
    settings.set("PLAYWRIGHT_LAUNCH_OPTIONS", launch, "cmdline")


class Renderer:
    def __init__(self, crawler: Crawler, options: Options, site: Site) -> None:
        self._crawler = crawler
        settings = crawler.settings
        self._timeout = settings.getfloat("SITEMAP_RENDER_TIMEOUT", 30)
        self._network = BrowserNetwork(crawler.spider, settings.getfloat("SITEMAP_RETRY_WAIT", 1))
        tabs = settings.getint("SITEMAP_RENDER_PAGES") or min(options.concurrency, 2 * (os.cpu_count() or 1))
        self._tabs = asyncio.Semaphore(tabs)
        self._launching = asyncio.Lock()
        self._second_try = asyncio.Lock()
        self._provider: Any = None
        self._browser: Browser | None = None
        self._warnings: set[str] = set()

    async def render(self, plain: Reply) -> Reply:
        """The page as the browser drew it, at the address where the browser ended."""
        async with self._tabs:
            if reply := await self._draw(plain):
                return reply
            # Every open page went down with the browser. One at a time, only the culprit does so again.
            async with self._second_try:
                if reply := await self._draw(plain):
                    return reply
        raise LeftOut(Reason.RENDER_FAILED, "the browser crashed on it twice")

    async def close(self) -> None:
        self._network.close()
        async with self._launching:
            # After Ctrl-C, Playwright's driver may be gone, and says so with a bare Exception.
            with suppress(Exception):
                async with asyncio.timeout(_CLOSING_PATIENCE):
                    if self._browser:
                        await self._browser.close()
                    if self._provider:
                        await self._provider.close()
            self._browser = self._provider = None

    async def _draw(self, plain: Reply) -> Reply | None:
        """None where the whole browser went down."""
        from playwright.async_api import Error

        from sitemapcrawl.crawl.visit import OPENING_PATIENCE, Visit

        browser = await self._running_browser()
        try:
            # A new context for each page, as a search engine has: no storage is carried over.
            opening = browser.new_context(
                user_agent=self._crawler.settings["USER_AGENT"],
                service_workers="block",
                accept_downloads=False,
                viewport=_VIEWPORT,
            )
            context = await asyncio.wait_for(opening, OPENING_PATIENCE)
            try:
                return await Visit(plain, self._network, self._timeout, self._warn).draw(context)
            finally:
                with suppress(Error, TimeoutError):
                    await asyncio.wait_for(context.close(), _CLOSING_PATIENCE)
        except TimeoutError:
            raise LeftOut(Reason.RENDER_FAILED, f"it hung the browser for {self._timeout:g} s") from None
        except Error as error:
            if browser.is_connected():
                raise LeftOut(Reason.RENDER_FAILED, error.message.partition("\n")[0]) from None
            return None

    async def _running_browser(self) -> "Browser":
        from playwright.async_api import Error
        from scrapy_playwright.handler import DEFAULT_BROWSER_PROVIDER, Config

        async with self._launching:
            settings = self._crawler.settings
            if not self._provider:
                provider = load_object(
                    settings.get("PLAYWRIGHT_BROWSER_PROVIDER") or DEFAULT_BROWSER_PROVIDER
                )
                self._provider = provider(Config.from_settings(settings))
                await self._provider.start()
            if not self._browser or not self._browser.is_connected():
                try:
                    self._browser = await self._provider.launch_browser()
                except Error as error:
                    program = settings.getdict("PLAYWRIGHT_LAUNCH_OPTIONS")["executable_path"]
                    raise SitemapError(
                        f"The browser {program} did not start ({error.message.splitlines()[0]}). "
                        "Name a working Chromium in the setting SITEMAP_CHROMIUM."
                    ) from None
            assert self._browser
            return self._browser

    def _warn(self, message: str) -> None:
        if message not in self._warnings and len(self._warnings) < _MAX_WARNINGS:
            self._warnings.add(message)
            logger.warning("%s", message)
