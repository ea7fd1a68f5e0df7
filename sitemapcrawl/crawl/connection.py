"""Calling the store from the event loop, and waiting out its absences."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from time import monotonic
from typing import Self, TypeVar

from scrapy.settings import BaseSettings

from sitemapcrawl.errors import StoreError
from sitemapcrawl.options.model import Options
from sitemapcrawl.store.base import Store, Unavailable
from sitemapcrawl.store.connect import open_store

logger = logging.getLogger("sitemapcrawl")
T = TypeVar("T")


async def patiently(attempt: Callable[[], Awaitable[T]], patience: float, give_up: Callable[[], bool]) -> T:
    """Repeat the attempt while the store does not answer."""
    since = None
    while True:
        try:
            result = await attempt()
        except Unavailable as error:
            if since is None:
                since = monotonic()
                logger.warning("The store does not answer (%s). Waiting for it.", error)
            if monotonic() - since > patience or give_up():
                raise StoreError(
                    f"The store has not answered for {monotonic() - since:.0f} s ({error}). Nothing is "
                    "lost: once it is back, the same command resumes the crawl."
                ) from None
            await asyncio.sleep(0.2)
        else:
            if since is not None:
                logger.warning("The store is back.")
            return result


class Connection:
    def __init__(self, store: Store, patience: float, give_up: Callable[[], bool]) -> None:
        self.store = store
        self._patience = patience
        self._give_up = give_up
        # SQLite answers in microseconds, where a thread would only add waits for the GIL.
        self._thread = ThreadPoolExecutor(1, "store") if store.shared else None

    @classmethod
    async def open(cls, options: Options, settings: BaseSettings, give_up: Callable[[], bool]) -> Self:
        async def attempt() -> Store:
            return open_store(options, settings)

        patience = settings.getfloat("SITEMAP_STORE_PATIENCE")
        return cls(await patiently(attempt, patience, give_up), patience, give_up)

    async def call(self, work: Callable[[Store], T]) -> T:
        if self._thread is None:
            return work(self.store)
        return await asyncio.wrap_future(self._thread.submit(work, self.store))

    async def call_patiently(self, work: Callable[[Store], T]) -> T:
        """For work that is harmless to repeat."""
        return await patiently(lambda: self.call(work), self._patience, self._give_up)

    def close(self) -> None:
        if self._thread:
            self._thread.shutdown()
        self.store.close()
