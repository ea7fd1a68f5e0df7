"""The URLs of a catalog's objects: a base, and the identifier as Java's URLEncoder writes it."""

import string
from collections.abc import Iterable
from urllib.parse import unquote_to_bytes

from sitemapcrawl.errors import OptionError
from sitemapcrawl.options.model import Options
from sitemapcrawl.records.site import Site
from sitemapcrawl.urls.normalize import origin_of
from sitemapcrawl.urls.site import is_variant, resolve_base, typed_url

_ENTRY_BASE = "/metacatui/view"
_PORTAL_BASE = "/metacatui/portals"
_KEPT = (string.ascii_letters + string.digits + ".-*_").encode()
_BETWEEN = b"\xff"  # occurs in no UTF-8 text


def catalog_bases(options: Options, origin: str) -> tuple[str, str]:
    """What objects and portals are put under. Only Metacat has a base for objects by default."""
    if not (options.metacat or options.catalog):
        return "", ""
    given = options.entry_base or (_ENTRY_BASE if options.metacat else "")
    entry_base = given and resolve_base(given, origin)
    return entry_base, resolve_base(options.portal_base or _PORTAL_BASE, origin_of(entry_base or origin))


def metacat_folders(options: Options, site: Site) -> list[str]:
    """Folders in which only what Metacat lists is listed: its viewer answers 200 for private objects too."""
    bases = catalog_bases(options, site.origin) if options.metacat else ()
    return [base for base in bases if not site.root.startswith(base)]


def check_bases(options: Options, origin: str) -> None:
    """A sitemap lists one host. `origin` is the site's, before any redirect."""
    entry_base, portal_base = catalog_bases(options, origin)
    if not portal_base:
        return
    entry_origin = origin_of(entry_base or origin)
    if origin_of(portal_base) != entry_origin:
        raise OptionError(
            f"portal_base is not on {entry_origin}, where the other entries are, and a sitemap lists one "
            "host. Give portal_base as a path."
        )
    if options.metacat and not options.entry_base:
        entry_origin = origin_of(typed_url(options.metacat))
    if options.url and not is_variant(origin, entry_origin):
        raise OptionError(
            f"The pages are on {origin} and the catalog's objects on {entry_origin}, and a sitemap lists one "
            "host. If the site shows the objects too, set entry_base to their path there. If not, make two "
            "runs: one with `url`, and one without."
        )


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
