"""Records as bytes: msgpack, in a zstd frame where that pays."""

import sys

from msgspec import msgpack

from sitemapcrawl.records.page import Page, Task

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_COMPRESS_FROM = 400
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"  # no msgpack array starts so

encode = msgpack.encode
decode_task = msgpack.Decoder(Task).decode
_decode_page = msgpack.Decoder(Page).decode


class PageEncoder:
    """Keeps its compression context, which costs more to make than to use."""

    def __init__(self) -> None:
        self._compress = zstd.ZstdCompressor(level=1).compress

    def __call__(self, page: Page) -> bytes:
        data = encode(page)
        return data if len(data) < _COMPRESS_FROM else self._compress(data, zstd.ZstdCompressor.FLUSH_FRAME)


def decode_page(data: bytes) -> Page:
    return _decode_page(zstd.decompress(data) if data.startswith(_ZSTD_MAGIC) else data)
