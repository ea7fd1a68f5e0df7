"""The URLs of a catalog's objects: a base, and the identifier as Java's URLEncoder writes it."""

import string
from collections.abc import Iterable
from urllib.parse import unquote_to_bytes

from sitemapcrawl.options.model import Options
from sitemapcrawl.urls.site import resolve_base

_ENTRY_BASE = "/metacatui/view"
_PORTAL_BASE = "/metacatui/portals"
_KEPT = (string.ascii_letters + string.digits + ".-*_").encode()
_BETWEEN = b"\xff"  # occurs in no UTF-8 text


def catalog_bases(options: Options, origin: str) -> tuple[str, str]:
    """What objects and portals are put under. Only Metacat has a base for objects by default."""
    if not (options.metacat or options.catalog):
        return "", ""
    entry_base = options.entry_base or (_ENTRY_BASE if options.metacat else "")
    portal_base = resolve_base(options.portal_base or _PORTAL_BASE, origin)
    return entry_base and resolve_base(entry_base, origin), portal_base


def longest_first(*bases: str) -> tuple[str, ...]:
    return tuple(sorted(filter(None, bases), key=len, reverse=True))


def _escape(data: bytes, kept: bytes = _KEPT) -> bytes:
    data = data.replace(b"%", b"%25")
    for byte in set(data.translate(None, kept + b"% ")):
        data = data.replace(bytes([byte]), b"%%%02X" % byte)
    return data.replace(b" ", b"+")


def escape_identifiers(identifiers: Iterable[str]) -> list[str]:
    """Escapes at least one identifier. All in one string is several times as fast as one by one."""
    escaped = _escape(_BETWEEN.join(map(str.encode, identifiers)), _KEPT + _BETWEEN)
    return escaped.replace(_BETWEEN, b"\n").decode().split("\n")


def catalog_spelling(url: str, bases: tuple[str, ...]) -> str:
    """The URL as the catalog would write it, so that both get one key. Longer bases come first.

    A site links to `view/doi:10.5063/F1` where its catalog gives `view/doi%3A10.5063%2FF1`.
    """
    for base in bases:
        if url.startswith(base) and "?" not in url:
            return base + _escape(unquote_to_bytes(url[len(base) :].replace("+", " "))).decode()
    return url
