"""The gate that every request to the site passes. It holds this worker's part of the shared limits."""

import asyncio
from collections import deque
from collections.abc import Callable
from time import monotonic

from sitemapcrawl.policy.pacing import Pace, share
from sitemapcrawl.store.base import Grant, Offer


class Interrupted(Exception):
    """The worker is stopping, so the request was not sent. Its claim goes back to the store."""


class Gate:
    def __init__(self, pace: Pace, delay: float, exchange_soon: Callable[[], None]) -> None:
        self.pace = pace
        self.delay = delay  # the option, or Crawl-delay
        self.slots = 0
        self.workers = 1
        self.valid_until = 0.0  # past the lease, the slots may be another worker's
        self._exchange_soon = exchange_soon
        self._waiting: deque[asyncio.Future[None]] = deque()
        self._busy = 0
        self._rank = 0
        self._ceiling = pace.ceiling
        self._shared_window = 0
        self._offered_window = 0
        self._spacing = 0.0
        self._has_turn = False
        self._used_turn = False
        self.paused = False
        self._pause_to_report = 0.0
        self._closed = False

    @property
    def waiting(self) -> int:
        return len(self._waiting)

    async def enter(self) -> None:
        if self._closed:
            raise Interrupted
        if not self._waiting and self._take_slot():
            return
        admitted = asyncio.get_running_loop().create_future()
        self._waiting.append(admitted)
        if len(self._waiting) == 1 and (self._spacing or not self.slots):
            self._exchange_soon()
        try:
            await admitted
        except asyncio.CancelledError:
            if not admitted.cancelled() and not admitted.exception():  # the slot was already ours
                self.leave()
            raise

    def leave(self) -> None:
        self._busy -= 1
        if self.pace.window < self._shared_window or self.pace.spacing > self._spacing:
            self.slots = min(self.slots, self.pace.window)
            self._spacing = max(self._spacing, self.pace.spacing)
            self._exchange_soon()
        elif self._waiting and (self._spacing or self.pace.window > self._shared_window):
            self._exchange_soon()
        self._admit()

    def pause(self, seconds: float) -> None:
        self.paused = True
        self._pause_to_report = max(self._pause_to_report, monotonic() + seconds)
        self._exchange_soon()

    def set_delay(self, delay: float) -> None:
        """Crawl-delay counts from the request for robots.txt that told of it."""
        if delay > self.delay:
            self.delay = delay
            self._spacing = max(self._spacing, delay)
            self._used_turn = True
            self._exchange_soon()

    def close(self) -> None:
        self._closed = True
        while self._waiting:
            if not (admitted := self._waiting.popleft()).done():
                admitted.set_exception(Interrupted())

    def fill(self, offer: Offer, has_work: bool) -> None:
        """Put what the gate has seen, and what it needs, into an offer."""
        offer.worker.delay = max(self.delay, self.pace.spacing)
        offer.limit = min(self.pace.window, self._ceiling)
        offer.slots = share(
            offer.limit, self.workers, self._rank, has_work or bool(self._waiting or self._busy)
        )
        self.slots = min(self.slots, offer.slots)
        offer.busy = self._busy
        self._offered_window = self.pace.window
        if self.pace.window != self._shared_window:
            offer.window = (self._shared_window, self.pace.window)
        offer.pause = max(0.0, self._pause_to_report - monotonic())
        # The delay is counted again once the request is really on its way.
        offer.turn = bool(self._spacing and self._waiting and self._busy < self.slots and not self._used_turn)
        if offer.turn or self._used_turn:
            offer.spacing = self._spacing
        self._used_turn = False

    def apply(self, grant: Grant, worker_id: str, valid_until: float) -> None:
        self.valid_until = valid_until
        self.workers = len(grant.workers)
        self._rank = sum(worker.id < worker_id for worker in grant.workers)
        self._ceiling = min(worker.concurrency for worker in grant.workers)
        self._spacing = max(self.delay, self.pace.spacing, *(worker.delay for worker in grant.workers))
        self._shared_window = grant.window
        if grant.window != self._offered_window:
            self.pace.adopt(grant.window, monotonic())
        self.slots = min(grant.slots, self.pace.window)
        self.paused = grant.pause > 0 or self._pause_to_report > monotonic()
        self._has_turn = grant.turn
        self._admit()
        self._has_turn = False

    def next_change(self, grant: Grant) -> float | None:
        """Seconds until a waiting request may start, where only time holds it back."""
        if not self._waiting or self._busy >= self.slots:
            return None
        return max(grant.pause, grant.next_turn, self._pause_to_report - monotonic(), 0.001)

    def _admit(self) -> None:
        while self._waiting:
            if self._waiting[0].done():
                self._waiting.popleft()
            elif self._take_slot():
                self._waiting.popleft().set_result(None)
            else:
                return

    def _take_slot(self) -> bool:
        if self._busy >= self.slots or self.paused or monotonic() > self.valid_until:
            return False
        if self._spacing:
            if not self._has_turn:
                return False
            self._has_turn = False
            self._used_turn = True
        self._busy += 1
        return True
