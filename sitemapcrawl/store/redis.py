"""The shared engine. Each call is one Lua script, so it is atomic, and its time is the server's."""

import struct
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from importlib.resources import files
from operator import attrgetter
from typing import Any

from msgspec import convert, msgpack
from msgspec.structs import replace

from sitemapcrawl.records.page import Page
from sitemapcrawl.store.base import (
    SCAN_BATCH,
    Claim,
    Commit,
    Grant,
    Offer,
    Run,
    State,
    Unavailable,
    ended_grant,
)
from sitemapcrawl.store.codec import decode_in_batches, decode_page, decode_task, encode, encode_page
from sitemapcrawl.store.redis_feed import Feed
from sitemapcrawl.store.redis_link import PREFIX, SITES_KEY, Link

# In the order in which common.lua names them.
KEY_NAMES = (
    *("state", "pages", "blobs"),
    *("notes", "seen", "places", "delayed", "counters", "marks", "again", "parked", "ready"),
)
_STAMP_BYTES = 4

pack_key = struct.Struct("<q").pack
_page_head = struct.Struct("<cq").pack
_retry_head = struct.Struct("<cdq").pack
_admission_head = struct.Struct("<cqq").pack
_decode_grant = msgpack.Decoder(Grant).decode
_by_id = attrgetter("id")


def key_of(site: str, name: str) -> str:
    return f"{PREFIX}:{site}:{name}"


@cache
def _source(script: str) -> str:
    folder = files("sitemapcrawl.store.lua")
    return "\n".join((folder / f"{name}.lua").read_text("utf-8") for name in ("common", "queue", script))


class RedisStore:
    shared = True

    def __init__(self, settings: Mapping[str, Any], site: str, *, check: bool = True) -> None:
        self.site = site
        self.link = Link(settings)
        self._settings = settings
        self._keys = [key_of(site, name) for name in KEY_NAMES]
        self._scripts: dict[str, Any] = {}
        self._feed = Feed(self.link, settings, site)
        if check:
            self.link.check()

    def twin(self) -> "RedisStore":
        return RedisStore(self._settings, self.site, check=False)

    def state(self) -> State:
        packed, record, over = self._run("state")
        run = replace(msgpack.decode(record, type=Run), ended=bool(over)) if record else None
        state = convert(msgpack.decode(packed) | {"run": run}, State)
        state.workers.sort(key=_by_id)
        return state

    def begin(self, run: Run) -> bool:
        with self.link.explained():
            self.link.client.sadd(SITES_KEY, self.site)
        return bool(self._run("begin", run.id, run.started, encode(run)))

    def exchange(self, run: int, offer: Offer) -> Grant:
        reply = self._run("exchange", run, encode(replace(offer, commits=())), *self._steps(offer.commits))
        if isinstance(reply, bytes):
            return ended_grant(float(reply))
        grant = _decode_grant(reply[0])
        grant.workers.sort(key=_by_id)
        for at in range(1, len(reply), 4):
            claim, lost, task, page = reply[at : at + 4]
            previous = decode_page(page[_STAMP_BYTES:]) if page else None
            grant.claims.append(Claim(claim.decode(), decode_task(task), lost, previous))
        return grant

    def leave(self, run: int, worker: str, *, died: bool = False) -> None:
        self._run("leave", run, worker, int(died))

    def finish(self, run: int, worker: str, blobs: Mapping[str, bytes | None]) -> bool:
        writes = [part for name, data in blobs.items() for part in (name, int(data is not None), data or b"")]
        return bool(self._run("finish", run, worker, *writes))

    def count(self, run: int, increments: Mapping[str, int]) -> dict[str, int]:
        values = self._run("count", run, *(part for pair in increments.items() for part in pair))
        return dict(zip(increments, map(int, values), strict=True))

    def mark(self, run: int, marks: Sequence[tuple[int, int]]) -> list[int]:
        kept = self._run("mark", run, *(part for token, value in marks for part in (pack_key(token), value)))
        return list(map(int, kept))

    def fed(self) -> list[str]:
        return self._feed.read()

    def unfeed(self, urls: Sequence[str]) -> None:
        self._feed.remove(urls)

    def pages(self, keys: Sequence[int]) -> list[Page | None]:
        return [decode_page(data) if data else None for data in self._run("pages", *map(pack_key, keys))]

    def scan(self, run: int) -> Iterator[list[Page]]:
        with self.link.explained():
            self.link.check_policy(self.link.client.info("memory"))
        first_server = None
        for kind in ("pages", "notes"):
            cursor = None
            while cursor != b"0":
                server, cursor, *found = self._run("scan", run, kind, cursor or 0, SCAN_BATCH)
                first_server = first_server or server
                if server != first_server:
                    raise Unavailable(f"{self.link.name} restarted while the run was being read")
                yield from decode_in_batches(found)

    def prune(self, before_run: int) -> None:
        cursor = None
        while cursor != b"0":
            cursor = self._run("prune", before_run, cursor or 0, SCAN_BATCH)

    def blob(self, name: str) -> bytes | None:
        with self.link.explained():
            data: bytes | None = self.link.client.hget(key_of(self.site, "blobs"), name)
        return data

    def put_blobs(self, blobs: Mapping[str, bytes | None]) -> None:
        key = key_of(self.site, "blobs")
        with self.link.explained(), self.link.client.pipeline() as transaction:
            for name, data in blobs.items():
                if data is None:
                    transaction.hdel(key, name)
                else:
                    transaction.hset(key, name, data)
            transaction.execute()

    def close(self) -> None:
        self.link.close()

    def _run(self, script: str, *arguments: object) -> Any:
        if script not in self._scripts:
            self._scripts[script] = self.link.client.register_script(_source(script))
        with self.link.explained():
            return self._scripts[script](self._keys, arguments)

    def _steps(self, commits: Sequence[Commit]) -> Iterator[bytes]:
        """The commits as exchange.lua reads them. Redis's own msgpack cannot carry bytes or 64 bits."""
        for commit in commits:
            yield b"C" if commit.claim is None else b"C" + commit.claim.encode()
            if commit.page is not None:
                yield _page_head(b"P", commit.page.key) + encode_page(commit.page)
            for note in commit.notes:
                yield _page_head(b"N", note.key) + encode_page(note)
            if commit.retry is not None:
                yield _retry_head(b"R", commit.retry_in, commit.retry.key) + encode(commit.retry)
            for admission in commit.admissions:
                kind = b"a" if admission.parked else b"A"
                yield _admission_head(kind, admission.token, admission.task.key) + encode(admission.task)
