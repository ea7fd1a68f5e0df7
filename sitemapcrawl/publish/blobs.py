"""The part of a store that publishing needs, and the form of the lists that it keeps there."""

from collections.abc import Mapping
from typing import Protocol, TypeVar

from msgspec import msgpack

from sitemapcrawl.store.codec import zstd

T = TypeVar("T")


class Blobs(Protocol):
    @property
    def shared(self) -> bool: ...

    def blob(self, name: str) -> bytes | None: ...

    def put_blobs(self, blobs: Mapping[str, bytes | None]) -> None: ...


def pack(value: object) -> bytes:
    return zstd.compress(msgpack.encode(value))


def unpacked(blob: bytes, kind: type[T]) -> T:
    return msgpack.decode(zstd.decompress(blob), type=kind)
