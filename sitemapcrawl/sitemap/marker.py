"""The comment by which we know our own files, with no state to consult.

It names the file that it is in, so a user's copy is not ours, and its index, so indexes can share a folder.
"""

import re
import zlib
from urllib.parse import quote

HEAD_BYTES = 4096  # the marker lies within them, compressed or not


def marker(name: str, index_name: str, limit: int) -> bytes:
    return b"%s%d -->\n" % (_opening(name, index_name), limit)


def marked_limit(head: bytes, name: str, index_name: str) -> int | None:
    """The max_urls_per_file of a file that starts with `head`, or None if it is not that index's own."""
    if name.endswith(".gz") and name != index_name:
        try:
            head = zlib.decompressobj(wbits=31).decompress(head, HEAD_BYTES)
        except zlib.error:
            return None
    found = re.search(re.escape(_opening(name, index_name)) + rb"(\d+) -->", head)
    return int(found[1]) if found else None


def _opening(name: str, index_name: str) -> bytes:
    opening = f"file={quote(name)} index={quote(index_name)} max_urls_per_file="
    return b"<!-- sitemapcrawl " + opening.replace("--", "-%2D").encode()  # a comment may not hold "--"
