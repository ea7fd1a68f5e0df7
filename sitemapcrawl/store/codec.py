"""Records as bytes: msgpack, in a zstd frame where that pays."""

import threading
from collections.abc import Iterable, Iterator

from msgspec import msgpack
from zstandard import ZstdCompressor, ZstdDecompressor

from sitemapcrawl.records.page import Page, Task

BATCH_BYTES = 500_000
_COMPRESS_FROM = 400
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"  # no msgpack array starts so

encode = msgpack.encode
decode_task = msgpack.Decoder(Task).decode
_decode_page = msgpack.Decoder(Page).decode


class _Zstd(threading.local):
    """A context costs more to make than to use, and serves one thread."""

    def __init__(self) -> None:
        self.compress = ZstdCompressor(level=1).compress
        self.decompress = ZstdDecompressor().decompress


zstd = _Zstd()


def encode_page(page: Page) -> bytes:
    data = encode(page)
    return data if len(data) < _COMPRESS_FROM else zstd.compress(data)


def decode_page(data: bytes) -> Page:
    return _decode_page(_inflated(data))


def decode_in_batches(records: Iterable[bytes]) -> Iterator[list[Page]]:
    """Cut by size, as a page's record may be a thousand times another's."""
    batch, size = [], 0
    for data in map(_inflated, records):
        batch.append(_decode_page(data))
        size += len(data)
        if size >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _inflated(data: bytes) -> bytes:
    return zstd.decompress(data) if data.startswith(_ZSTD_MAGIC) else data
