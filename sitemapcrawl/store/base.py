"""The store's contract. An engine holds primitives; every decision is made above it.

A store is one site's state. Run-scoped data (queue, seen set, notes, counters, marks, workers, pacing)
is cleared when a run begins. Pages and blobs outlive runs. All times are the store's own clock.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Protocol

from msgspec import Struct

from sitemapcrawl.records.page import Page, Task

FORMAT_VERSION = 1
SCAN_BATCH = 1000


class Unavailable(Exception):
    """The store did not answer, and may again soon. The call may or may not have taken effect."""


class Evicted(Exception):
    """The store and this worker disagree on what it holds, so nothing of the offer was applied.

    Its lease ran out, a reply was lost, or the store came back with an older state.
    """


class Run(Struct, frozen=True):
    id: int  # counts up from 1
    name: str
    started: float
    options: dict[str, str]  # those that shape the result, for comparing workers
    ended: bool = False


class Worker(Struct):
    id: str
    host: str
    pid: int
    concurrency: int
    delay: float
    done: int = 0
    rate: float = 0.0  # pages a second, of late
    heard: float = 0.0  # set by the store
    slots: int = 0  # set by the store


class Counts(Struct, frozen=True):
    waiting: int = 0  # ready, delayed and parked tasks
    claimed: int = 0
    done: int = 0  # commits with a page in this run


class State(Struct, frozen=True):
    now: float
    run: Run | None
    workers: list[Worker]  # with those whose lease has run out, until an exchange evicts them
    counts: Counts
    active: float  # when the run last saw an exchange; its start before any
    leader: str | None = None  # the worker that has the lead, or had it at the end


class Claim(Struct, gc=False):
    id: str
    task: Task
    lost: int = 0  # times that a worker died holding it; a retry starts again at 0
    previous: Page | None = None  # the stored page with the task's key, of any run


class Admission(Struct, gc=False):
    """A task that joins the queue unless its token has been seen in this run."""

    token: int  # the task's key, but for a deliberate second visit
    task: Task
    # A parked task waits, unseen, until nothing is ready, delayed or claimed. All that are parked by
    # then are admitted. The first to be parked under a token is kept.
    parked: bool = False


class Commit(Struct, gc=False):
    """One atomic step. With a claim that the worker does not hold, none of it is applied."""

    claim: str | None = None  # released by this commit
    page: Page | None = None  # replaces the page with its key
    retry: Task | None = None  # queued again, past the seen set
    retry_in: float = 0.0
    admissions: Sequence[Admission] = ()
    # Outcomes that took no request. They last for the run, do not count as seen, and show only for a key
    # that the run has no page for. The first under a key is kept.
    notes: Sequence[Page] = ()


class Offer(Struct):
    """What a worker brings to an exchange, and what it asks for."""

    worker: Worker
    # Counts up from 0, which registers the worker. Anything but the last one plus 1 raises Evicted.
    sequence: int
    # A worker unheard for so long is evicted by another's exchange: its claims, slots and lead come back.
    lease: float
    commits: Sequence[Commit] = ()
    claims: int = 0  # the most to hand out; reclaimed and due tasks first, then the oldest
    # Slots are shares of the site's concurrency. The worker is granted
    # min(slots, limit - slots held by others), at least 0, and holds max(granted, busy) afterwards.
    slots: int = 0
    busy: int = 0
    limit: int = 0
    # (seen, new) for the shared adaptive limit, which starts at 0 for unset. With new below seen, it
    # becomes min(current, new), or new if unset. Otherwise it becomes new only if it still equals seen.
    window: tuple[int, int] | None = None
    pause: float = 0.0  # Retry-After: no worker starts a request for so long from now
    # The turn is the right to start one request where there is a delay. With `spacing` above 0, the
    # next turn comes no sooner than that from now; this is applied after `turn` is decided, and only if
    # the turn was granted or was not asked for. No turn is granted during a pause.
    turn: bool = False
    spacing: float = 0.0
    # The right to publish. Granted when nothing is waiting or claimed and no other worker has it.
    # From then on the run admits nothing.
    lead: bool = False


class Grant(Struct):
    now: float
    claims: list[Claim]
    slots: int
    window: int
    pause: float  # seconds left
    turn: bool
    next_turn: float  # seconds until a turn can be had
    lead: bool  # this worker has it
    ended: bool  # the run has ended or been replaced; nothing was applied
    counts: Counts
    workers: list[Worker]  # the live ones, ordered by id
    sealed: bool = False  # the lead had been granted before this offer, so its admissions were dropped


def ended_grant(now: float) -> Grant:
    return Grant(now, [], 0, 0, 0.0, False, 0.0, False, True, Counts(), [], True)


class Store(Protocol):
    """Any call may raise Unavailable or StoreError. An instance is used by one thread at a time."""

    @property
    def shared(self) -> bool:
        """Whether it is reached over the network, by workers that may share no disk."""

    @property
    def site(self) -> str: ...

    def twin(self) -> "Store":
        """Another instance, for another thread. A Redis that is down is Unavailable to it, not an error."""

    def state(self) -> State: ...

    def begin(self, run: Run) -> bool:
        """Start `run` if the latest run is the one before it. Of several callers, one succeeds."""

    def exchange(self, run: int, offer: Offer) -> Grant:
        """Atomically: evict the dead, record the heartbeat, apply the commits, then grant.

        Where the store holds neither this run nor a later one, it was emptied: that is a StoreError.
        """

    def leave(self, run: int, worker: str, *, died: bool = False) -> None:
        """Give back the worker's claims, slots and lead. With `died`, the claims count as lost."""

    def finish(self, run: int, worker: str, blobs: Mapping[str, bytes | None]) -> bool:
        """Atomically end the run and write the blobs, if the worker has the lead. Harmless if repeated."""

    def count(self, run: int, increments: Mapping[str, int]) -> dict[str, int]:
        """Add to the run's counters, and return their new values. An increment of 0 reads one.

        Like `mark`, it keeps nothing for a run that has been replaced, and echoes what it was given.
        """

    def mark(self, run: int, marks: Sequence[tuple[int, int]]) -> list[int]:
        """For each (token, value), keep the value if the token is new in the run; return the one kept."""

    def fed(self) -> list[str]:
        """Some of the URLs that were pushed to the start_urls list. They stay there until `unfeed`."""

    def unfeed(self, urls: Sequence[str]) -> None: ...

    def pages(self, keys: Sequence[int]) -> list[Page | None]:
        """For each key, the latest run's page, else its note, else the page of an earlier run."""

    def scan(self, run: int) -> Iterator[list[Page]]:
        """In batches, every page of the run, and every note for a key with no such page.

        A key may come more than once. It never ends short: it raises Evicted where the run has been
        replaced, or has anything waiting or claimed.
        """

    def prune(self, before_run: int) -> None:
        """Forget the pages that were last stored before that run."""

    def blob(self, name: str) -> bytes | None: ...

    def put_blobs(self, blobs: Mapping[str, bytes | None]) -> None:
        """Write named values atomically. None deletes one."""

    def close(self) -> None: ...
