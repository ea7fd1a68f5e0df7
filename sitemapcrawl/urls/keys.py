"""Keys: 64-bit hashes that stand for URLs in the store. They are part of the stored format."""

import struct
from collections.abc import Collection

from xxhash import xxh3_64_intdigest


def hash64(text: str) -> int:
    """A signed 64-bit hash, as SQLite's integers are."""
    return xxh3_64_intdigest(text.encode("utf-8", "surrogatepass")) - (1 << 63)


def url_key(url: str) -> int:
    """The key of a normalized URL. The order of differently named parameters does not count."""
    if "&" in url:
        path, mark, query = url.partition("?")
        url = path + mark + "&".join(sorted(query.split("&"), key=lambda pair: pair.partition("=")[0]))
    return hash64(url)


def pack_keys(keys: Collection[int]) -> bytes:
    return struct.pack(f"<{len(keys)}q", *keys)


def unpack_keys(packed: bytes) -> tuple[int, ...]:
    return struct.unpack(f"<{len(packed) // 8}q", packed)
