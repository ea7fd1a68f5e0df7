"""Records as bytes: msgpack, in a zstd frame where that pays."""

import threading

from msgspec import msgpack
from zstandard import ZstdCompressor, ZstdDecompressor

from sitemapcrawl.records.page import Page, Task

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
    return _decode_page(zstd.decompress(data) if data.startswith(_ZSTD_MAGIC) else data)
