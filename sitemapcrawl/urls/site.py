"""From the options to a Site: its origin, its root, and where it is published."""

import re
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import urlsplit

from sitemapcrawl.options.model import Options
from sitemapcrawl.records.site import Site
from sitemapcrawl.urls.normalize import origin_of, resolve

_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:(?!\d+(?:[/?#]|$))", re.IGNORECASE)


def typed_url(text: str) -> str:
    """An http or https URL as a person types it: a bare host means https. Raises ValueError."""
    text = text.strip()
    if text.startswith("/") or not text:
        raise ValueError("it has no host")
    url = resolve("about:blank", text if _SCHEME.match(text) else f"https://{text}")
    if not url.startswith(("http://", "https://")):
        raise ValueError("only http and https are crawled")
    return url


def resolve_base(value: str, origin: str) -> str:
    """A full URL or an absolute path, as a URL that ends in a slash."""
    return resolve(origin + "/", value).rstrip("/") + "/"


def site_name(options: Options) -> str:
    """What the store calls the site. It is the same for each spelling that may redirect to another."""
    if options.url:
        url = typed_url(options.url)
        folder = _folder(url)
        return _bare_host(url) + ("" if folder == "/" else folder)
    if options.metacat:
        url = typed_url(options.metacat)
        return _bare_host(url) + urlsplit(url).path.rstrip("/")
    # A nightly export may have a new name each night, so where it is published names it.
    return "catalog:" + (options.entry_base or options.location_base or Path(options.output).name or "-")


def is_variant(origin: str, other: str) -> bool:
    """Whether two origins differ only between http and https, or with and without www."""
    one, two = urlsplit(origin), urlsplit(other)
    hosts = {(parts.hostname or "").removeprefix("www.") for parts in (one, two)}
    schemes = {one.scheme, two.scheme}
    return len(hosts) == 1 and schemes <= {"http", "https"} and (one.port == two.port or len(schemes) == 2)


def build_site(options: Options, origin: str | None = None, aliases: Iterable[str] = ()) -> Site:
    """`origin` is where the start URL ended, and `aliases` are the origins that led there."""
    origin = origin or origin_of(typed_url(options.url or options.metacat or options.entry_base))
    root = origin + (_folder(typed_url(options.url)) if options.url else "/")
    entry_root = root
    if options.entry_base and not (options.metacat or options.catalog):
        entry_root = resolve_base(options.entry_base, origin)
    location_base = options.location_base or ("/metacatui" if options.metacat else entry_root)
    return Site(
        origin=origin,
        root=root,
        entry_root=entry_root,
        location_base=resolve_base(location_base, origin_of(entry_root)),
        aliases=tuple(sorted({*aliases, *_usual_aliases(origin)} - {origin})),
    )


def _usual_aliases(origin: str) -> list[str]:
    """Old links and canonicals often name the other scheme, or the other form of the host."""
    if urlsplit(origin).port:
        return []
    return [f"{scheme}://{www}{_bare_host(origin)}" for scheme in ("http", "https") for www in ("", "www.")]


def _bare_host(url: str) -> str:
    return urlsplit(url).netloc.removeprefix("www.")


def _folder(url: str) -> str:
    return urlsplit(url).path if url.endswith("/") and "?" not in url else "/"
