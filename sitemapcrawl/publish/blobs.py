"""The part of a store that publishing needs, and the form of the lists that it keeps there."""

import sys
from collections.abc import Mapping
from typing import Protocol, TypeVar

from msgspec import msgpack

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

T = TypeVar("T")


class Blobs(Protocol):
    @property
    def shared(self) -> bool: ...

    def blob(self, name: str) -> bytes | None: ...

    def put_blobs(self, blobs: Mapping[str, bytes | None]) -> None: ...


def pack(value: object) -> bytes:
    return zstd.compress(msgpack.encode(value), 1)


def unpacked(blob: bytes, kind: type[T]) -> T:
    return msgpack.decode(zstd.decompress(blob), type=kind)
