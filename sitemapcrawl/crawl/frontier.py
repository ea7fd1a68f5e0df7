"""This worker's end of the queue: claims to hand out, and commits to send, exchanged in batches."""

import asyncio
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from time import monotonic

from sitemapcrawl.crawl.connection import Connection
from sitemapcrawl.crawl.gate import Gate
from sitemapcrawl.crawl.identity import dead_here, new_worker
from sitemapcrawl.crawl.limits import Limits
from sitemapcrawl.options.model import Options
from sitemapcrawl.policy.pacing import Pace
from sitemapcrawl.records.page import Via
from sitemapcrawl.store.base import Claim, Commit, Counts, Evicted, Grant, Offer, Run, Store, Unavailable

_BATCH_SECONDS = 0.05
_MOST_CLAIMS = 500


class Frontier:
    def __init__(
        self, connection: Connection, run: Run, options: Options, lease: float, retry_wait: float
    ) -> None:
        self.run = run
        self.gate = Gate(Pace(options.concurrency, 2 * retry_wait), options.delay, self.exchange_soon)
        self.limits = Limits(options)
        self.counts = Counts()
        self.rate = 0.0
        self.life = 0  # counts up each time that the worker loses what it holds
        self.stopping = False
        self.on_grant: Callable[[Store, Grant], None] = lambda store, grant: (
            None
        )  # runs in the store's thread
        self._connection = connection
        self._options = options
        self._lease = lease
        self._worker = new_worker(options)
        self._sequence = 0
        self._opening: Commit | None = None
        self._ready: deque[Claim] = deque()
        self._out: dict[int, Claim] = {}  # by identity: a claim may come back to us under the same id
        self._commits: list[Commit] = []
        self._news = 0  # admissions among them
        self._sent = asyncio.Event()
        self._due = asyncio.Event()
        self._worked_at = monotonic()
        self._rate_from = (monotonic(), 0)

    def open(self, opening: Commit) -> None:
        """Start claiming. `opening` admits the start URL and the sources, and is harmless if repeated."""
        self._opening = opening
        self.add(opening)

    def take(self) -> Claim | None:
        if not self.can_take():
            return None
        claim = self._ready.popleft()
        self._out[id(claim)] = claim
        if len(self._ready) == self.gate.slots:
            self.exchange_soon()
        return claim

    def can_take(self) -> bool:
        # A few wait at the gate, so that a slot is taken again the moment that it is free.
        return (
            bool(self._ready)
            and len(self._out) < 2 * self.gate.slots + 2
            and self.limits.may_start(self._ready[0], self._out.values())
            and not self.stopping
        )

    def holds(self, claim: Claim) -> bool:
        return id(claim) in self._out

    def abandoned(self) -> list[Claim]:
        """Call when Scrapy is idle: a page that is still out then was dropped by some component."""
        return [claim for claim in self._out.values() if claim.task.via is not Via.SOURCE]

    def commit(self, claim: Claim, commit: Commit) -> None:
        if self._out.pop(id(claim), None) is None:
            return
        commit.claim = claim.id
        self._commits.append(commit)
        self._news += len(commit.admissions)
        self._worker.done += commit.page is not None
        self.limits.committed(commit)
        may_get_more = self._news or self.counts.waiting
        if not self._out or (may_get_more and len(self._ready) + self.gate.waiting < self.gate.slots):
            self.exchange_soon()

    def add(self, commit: Commit) -> None:
        """Admissions or notes that come from no page."""
        self._commits.append(commit)
        self._news += len(commit.admissions)
        self.exchange_soon()

    async def sent(self) -> None:
        """Until what has been added is on its way to the store."""
        self._sent.clear()
        await self._sent.wait()

    def exchange_soon(self) -> None:
        self._due.set()

    async def exchange(self) -> Grant | None:
        """One batch each way. None means that the worker lost its claims, and has started afresh."""
        self._due.clear()
        asked_at = monotonic()
        offer = self._offer()
        self._sent.set()
        try:
            grant = await self._connection.call(lambda store: self._exchange(store, offer))
        except (Evicted, Unavailable):
            await self.start_afresh()
            return None
        if not grant.ended:
            self.counts = grant.counts
            self.gate.apply(grant, offer.worker.id, asked_at + self._lease * 0.9)
            self._ready.extend(grant.claims)
        if offer.commits or grant.claims:
            self._worked_at = asked_at
        return grant

    async def rest(self, grant: Grant) -> None:
        """Until the next exchange is due."""
        idle = monotonic() - self._worked_at
        seconds = min(_BATCH_SECONDS, max(0.005, idle / 2)) if self._is_starved() else _BATCH_SECONDS
        if idle > 2 or grant.lead:
            seconds = min(0.25, self._lease / 4)
        if (change := self.gate.next_change(grant)) is not None:
            seconds = min(seconds, change)
        timer = asyncio.get_running_loop().call_later(seconds, self._due.set)
        await asyncio.sleep(0)
        await self._due.wait()
        timer.cancel()

    async def start_afresh(self) -> None:
        """Drop all that was held, as the store may have lost it or given it away, and take a new name."""
        self.life += 1
        self.gate.valid_until = 0.0
        self._ready.clear()
        self._out.clear()
        self._commits = [self._opening] if self._opening else []
        old, self._worker, self._sequence = self._worker, new_worker(self._options), 0
        await self._connection.call_patiently(lambda store: store.leave(self.run.id, old.id))

    async def leave(self) -> None:
        with suppress(Evicted, Unavailable):
            if self._commits:
                offer = self._offer()
                await self._connection.call(lambda store: store.exchange(self.run.id, offer))
        with suppress(Unavailable):
            await self._connection.call(lambda store: store.leave(self.run.id, self._worker.id))

    @property
    def worker_id(self) -> str:
        return self._worker.id

    def _is_starved(self) -> bool:
        """Other workers hold the claims or the slots that this one needs."""
        gate = self.gate
        has_room = not self._ready and len(self._out) < gate.slots
        return gate.workers > 1 and (has_room or (not gate.slots and gate.waiting > 0))

    def _offer(self) -> Offer:
        since, done = self._rate_from
        if (elapsed := monotonic() - since) > 0.2:
            latest = max(0, self._worker.done - done) / elapsed
            weight = 0.7 if latest > self.rate else min(1.0, elapsed / 2)
            self.rate = self._worker.rate = self.rate + (latest - self.rate) * weight
            self._rate_from = (monotonic(), self._worker.done)
        offer = Offer(self._worker, self._sequence, self._lease, self._commits)
        self.gate.fill(offer, bool(self._ready or self._out))
        if self._opening and not self.stopping:
            offer.claims = self._claims_wanted(offer.slots)
            offer.lead = not self._ready and not self._out
        self._sequence += 1
        self._commits = []
        self._news = 0
        return offer

    def _claims_wanted(self, slots: int) -> int:
        """Enough to last until the next exchange, but no more than a fair part of what is waiting."""
        enough = min(3 * max(slots, 1) + int(self.rate * 2 * _BATCH_SECONDS), _MOST_CLAIMS + slots)
        wanted = enough - len(self._ready) - len(self._out)
        if self.gate.workers > 1:
            wanted = min(wanted, (self.counts.waiting + self._news) // self.gate.workers + 1)
        return max(0, wanted)

    def _exchange(self, store: Store, offer: Offer) -> Grant:
        grant = store.exchange(self.run.id, offer)
        if not grant.ended:
            if not grant.claims:
                for worker in dead_here(grant.workers):
                    store.leave(self.run.id, worker.id, died=True)
            self.limits.sync(store, self.run.id, offer.commits)
            self.on_grant(store, grant)
        return grant
