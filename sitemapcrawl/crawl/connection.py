"""Calling the store from the event loop, and waiting out its absences."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from time import monotonic
from typing import TypeVar

from sitemapcrawl.errors import StoreError
from sitemapcrawl.store.base import Store, Unavailable

logger = logging.getLogger("sitemapcrawl")
T = TypeVar("T")


class Connection:
    def __init__(self, store: Store, patience: float) -> None:
        self.store = store
        self._patience = patience
        # SQLite answers in microseconds, where a thread would only add waits for the GIL.
        self._thread = ThreadPoolExecutor(1, "store") if store.shared else None

    async def call(self, work: Callable[[Store], T]) -> T:
        if self._thread is None:
            return work(self.store)
        return await asyncio.get_running_loop().run_in_executor(self._thread, work, self.store)

    async def call_patiently(self, work: Callable[[Store], T], give_up: Callable[[], bool] = bool) -> T:
        """For work that is harmless to repeat."""
        since = None
        while True:
            try:
                result = await self.call(work)
            except Unavailable as error:
                if since is None:
                    since = monotonic()
                    logger.warning("The store does not answer (%s). Waiting for it.", error)
                if monotonic() - since > self._patience or give_up():
                    raise StoreError(
                        f"The store has not answered for {monotonic() - since:.0f} s ({error}). Nothing is "
                        "lost: once it is back, the same command resumes the crawl."
                    ) from None
                await asyncio.sleep(0.2)
            else:
                if since is not None:
                    logger.warning("The store is back.")
                return result

    def close(self) -> None:
        if self._thread:
            self._thread.shutdown()
        self.store.close()
