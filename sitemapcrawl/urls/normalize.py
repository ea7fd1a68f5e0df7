"""One spelling for each URL: resolved as a browser does (WHATWG), then escaped to RFC 3986."""

import re
import string
from urllib.parse import quote_from_bytes

from ada_url import join_url
from w3lib.encoding import resolve_encoding

_UNRESERVED = frozenset(string.ascii_letters + string.digits + "-._~")
# WHATWG leaves these as they are, and RFC 3986 forbids them in a path or a query.
_TO_ESCAPE = re.compile(r"%[0-9A-Fa-f]{2}|[%\[\]|\\^`{}]")
_NOT_PLAIN = re.compile(r"[%\[\]|\\^`{}@]")
_NON_ASCII = re.compile(r"[^\x00-\x7f]")


def resolve(base: str, href: str, encoding: str = "UTF-8") -> str:
    """The absolute URL that `href` names on a page at `base`, with no fragment and no password.

    Raises ValueError where a browser could not follow it.
    """
    if not href.isascii() and not encoding.upper().startswith("UTF-"):
        href = _with_legacy_query(href, encoding)
    url = join_url(base, href).partition("#")[0]
    if not _NOT_PLAIN.search(url) or not url.startswith(("http://", "https://")):
        return url
    scheme, _, authority, rest = url.split("/", 3)
    return f"{scheme}//{authority.rpartition('@')[2]}/{_TO_ESCAPE.sub(_escape, rest)}"


def origin_of(url: str) -> str:
    """The scheme, host and port of a resolved URL."""
    return "/".join(url.split("/", 3)[:3])


def _escape(match: re.Match[str]) -> str:
    """RFC 3986, 6.2.2: escapes are in upper case, and unreserved characters have none."""
    found = match[0]
    if len(found) == 1:
        return f"%{ord(found):02X}"
    character = chr(int(found[1:], 16))
    return character if character in _UNRESERVED else found.upper()


def _with_legacy_query(href: str, encoding: str) -> str:
    """A browser escapes the path as UTF-8, but the query in the page's own encoding."""
    codec = resolve_encoding(encoding) or "utf-8"
    path, mark, query = href.partition("?")
    return (
        path
        + mark
        + _NON_ASCII.sub(
            lambda match: quote_from_bytes(match[0].encode(codec, "xmlcharrefreplace"), safe=""), query
        )
    )
