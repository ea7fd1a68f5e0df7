"""The SQLite engine's queue, inside one transaction. Its counts are kept beside it, never counted."""

import sqlite3
from collections.abc import Sequence

from msgspec import Struct

from sitemapcrawl.store.base import Admission, Claim
from sitemapcrawl.store.codec import decode_page, decode_task, encode


class QueueTally(Struct):
    waiting: int = 0
    claimed: int = 0
    parked: int = 0  # those of `waiting` that have not been released
    last_parked: int = 0
    last_released: int = 0  # releasing moves no task: it only moves this mark
    last_claim: int = 0


class Queue:
    def __init__(self, db: sqlite3.Connection, tally: QueueTally) -> None:
        self._db = db
        self._tally = tally

    def admit(self, admissions: Sequence[Admission]) -> None:
        tally, execute = self._tally, self._db.cursor().execute
        ready, see = [], "INSERT OR IGNORE INTO seen VALUES (?, ?)"
        for admission in admissions:
            if not admission.parked:
                if execute(see, (admission.token, 0)).rowcount or self._unpark(admission.token):
                    ready.append((encode(admission.task),))
            elif execute(see, (admission.token, tally.last_parked + 1)).rowcount:
                tally.last_parked += 1
                tally.parked += 1
                tally.waiting += 1
                execute("INSERT INTO parked VALUES (?, ?)", (tally.last_parked, encode(admission.task)))
        self._db.executemany("INSERT INTO ready (task) VALUES (?)", ready)
        tally.waiting += len(ready)

    def delay(self, task: bytes, due: float, lost: int = 0) -> None:
        self._db.execute("INSERT INTO delayed (due, lost, task) VALUES (?, ?, ?)", (due, lost, task))
        self._tally.waiting += 1

    def acknowledge(self, claim: str, worker: str) -> bool:
        held = self._db.execute("DELETE FROM claims WHERE id = ? AND worker = ?", (claim, worker)).rowcount
        self._tally.claimed -= held
        return bool(held)

    def reclaim(self, worker: str, *, died: bool) -> None:
        held = self._db.execute("SELECT id, lost, task FROM claims WHERE worker = ?", (worker,)).fetchall()
        for claim, lost, task in held:
            self.acknowledge(claim, worker)
            self.delay(task, 0, lost + died)

    def release_if_drained(self) -> None:
        tally = self._tally
        if tally.waiting == tally.parked and not tally.claimed:
            tally.last_released, tally.parked = tally.last_parked, 0

    def claim(self, worker: str, most: int, now: float) -> list[Claim]:
        tally, execute = self._tally, self._db.execute
        taken: list[tuple[int, int, bytes]] = []
        for table, query, bound in (
            ("delayed", "SELECT id, lost, task FROM delayed WHERE due <= ? ORDER BY due, id", now),
            ("parked", "SELECT id, 0, task FROM parked WHERE id <= ? ORDER BY id", tally.last_released),
            ("ready", "SELECT id, 0, task FROM ready WHERE id > ? ORDER BY id", 0),
        ):
            if len(taken) < min(most, tally.waiting):
                rows = execute(f"{query} LIMIT ?", (bound, most - len(taken))).fetchall()
                self._db.executemany(f"DELETE FROM {table} WHERE id = ?", [row[:1] for row in rows])
                taken += rows
        claims = []
        for _, lost, data in taken:
            tally.last_claim += 1
            claim = Claim(str(tally.last_claim), decode_task(data), lost)
            execute("INSERT INTO claims VALUES (?, ?, ?, ?)", (claim.id, worker, lost, data))
            if stored := execute("SELECT data FROM pages WHERE key = ?", (claim.task.key,)).fetchone():
                claim.previous = decode_page(stored[0])
            claims.append(claim)
        tally.waiting -= len(claims)
        tally.claimed += len(claims)
        return claims

    def _unpark(self, token: int) -> bool:
        """Drop the unreleased task with this token, if there is one, to make way for another."""
        tally = self._tally
        if not tally.parked:
            return False
        dropped = self._db.execute(
            "DELETE FROM parked WHERE id = (SELECT parked_as FROM seen WHERE token = ? AND parked_as > ?)",
            (token, tally.last_released),
        ).rowcount
        tally.parked -= dropped
        tally.waiting -= dropped
        return bool(dropped)
