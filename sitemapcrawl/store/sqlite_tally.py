"""The SQLite engine's record of the latest run: its workers, their shares of the limits, and the lead."""

import sqlite3

from msgspec import Struct, field, msgpack
from msgspec.structs import replace

from sitemapcrawl.store.base import Counts, Evicted, Offer, Run, Worker
from sitemapcrawl.store.codec import encode
from sitemapcrawl.store.sqlite_queue import Queue, QueueTally


class _Member(Struct):
    worker: Worker
    sequence: int
    expires: float


class Tally(Struct):
    """All that is small about the latest run. It is one value, read and written once a transaction."""

    run: Run
    active: float
    queue: QueueTally = field(default_factory=QueueTally)
    members: dict[str, _Member] = {}
    done: int = 0
    window: int = 0
    paused_until: float = 0.0
    next_turn: float = 0.0
    leader: str | None = None
    sealed: bool = False

    @property
    def counts(self) -> Counts:
        return Counts(self.queue.waiting, self.queue.claimed, self.done)

    @property
    def workers(self) -> list[Worker]:
        return [self.members[name].worker for name in sorted(self.members)]

    @property
    def drained(self) -> bool:
        return not self.queue.waiting and not self.queue.claimed

    def hear(self, offer: Offer, queue: Queue, now: float) -> None:
        """Renew the worker's lease, and evict the others whose lease has run out."""
        name = offer.worker.id
        known = self.members.get(name)
        if offer.sequence != (known.sequence + 1 if known else 0):
            raise Evicted
        self.active = now
        self.members[name] = _Member(replace(offer.worker, heard=now), offer.sequence, now + offer.lease)
        for other, member in list(self.members.items()):
            if member.expires <= now and other != name:
                self.remove(other, queue, died=True)

    def remove(self, worker: str, queue: Queue, *, died: bool) -> None:
        self.members.pop(worker, None)
        queue.reclaim(worker, died=died)
        if self.leader == worker and not self.run.ended:
            self.leader = None

    def share_slots(self, offer: Offer) -> int:
        own = self.members[offer.worker.id].worker
        others = sum(member.worker.slots for member in self.members.values()) - own.slots
        granted = max(0, min(offer.slots, offer.limit - others))
        own.slots = max(granted, offer.busy)
        return granted

    def move_window(self, seen: int, new: int) -> None:
        if new < seen:
            self.window = min(self.window or new, new)
        elif self.window == seen:
            self.window = new

    def take_turn(self, offer: Offer, now: float) -> bool:
        self.paused_until = max(self.paused_until, now + offer.pause)
        granted = offer.turn and now >= max(self.paused_until, self.next_turn)
        if granted or not offer.turn:
            self.next_turn = max(self.next_turn, now + offer.spacing)
        return granted


_decode_tally = msgpack.Decoder(Tally).decode


def read_tally(db: sqlite3.Connection) -> Tally | None:
    data = db.execute("SELECT tally FROM site").fetchone()[0]
    return _decode_tally(data) if data else None


def write_tally(db: sqlite3.Connection, tally: Tally) -> None:
    db.execute("UPDATE site SET tally = ?", (encode(tally),))
