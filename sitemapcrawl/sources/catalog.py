"""Lists the rows of an exported catalog."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import suppress
from pathlib import Path

from sitemapcrawl.errors import OptionError
from sitemapcrawl.extract.catalog import CatalogFile
from sitemapcrawl.options.model import Options
from sitemapcrawl.policy.entries import NO_BASE, CatalogEntries
from sitemapcrawl.records.objects import Objects
from sitemapcrawl.records.page import Page
from sitemapcrawl.records.reply import Fetch
from sitemapcrawl.records.site import Site
from sitemapcrawl.urls.normalize import origin_of, resolve
from sitemapcrawl.urls.scope import Scope


def check_catalog(options: Options) -> None:
    """Refuse, before any request, what shows in the header and the first rows."""
    first = _first_objects(options)
    if options.formats and first.formats is None:
        raise OptionError(
            f"The catalog {options.catalog} has no column `format` for the option formats to act on. "
            "Add the column, or drop the option."
        )
    if not (options.entry_base or options.metacat) and not any(first.urls or ()):
        raise OptionError(NO_BASE + " If they are full URLs, name their column `url`.")
    if not (options.url or options.metacat):
        catalog_origin(options)


def catalog_origin(options: Options) -> str:
    """The site's origin where only the catalog and the bases can tell it."""
    if origin := _origin(options.entry_base):
        return origin
    origins = Counter(filter(None, map(_origin, _first_objects(options).urls or ())))
    located = _origin(options.location_base)
    if origins and located not in origins:  # the files may be served from another host than the pages
        return origins.most_common(1)[0][0]
    if not located:
        raise OptionError(
            f"Nothing names the host of the pages in the catalog {options.catalog}. "
            "Give entry_base or location_base as a full URL, such as https://example.com/view."
        )
    return located


async def read_catalog(
    options: Options, site: Site, scope: Scope, fetch: Fetch, *, retry_wait: float = 1.0
) -> AsyncIterator[list[Page]]:
    """`fetch` and `retry_wait` go unused: every source is called alike."""
    entries = CatalogEntries(options, site, scope)
    for objects in _open(options).objects():
        yield entries.pages(objects)
        await asyncio.sleep(0)  # the worker's heartbeat runs on this loop


def _open(options: Options) -> CatalogFile:
    path = Path(options.catalog).expanduser()
    if not path.is_file():
        fault = "is not a regular file" if path.exists() else "does not exist"
        raise OptionError(f"The catalog {path} {fault}. Give the path of a CSV or JSON Lines file.")
    return CatalogFile(path)


def _first_objects(options: Options) -> Objects:
    for objects in _open(options).objects():
        return objects
    raise OptionError(f"The catalog {options.catalog} has a header and no rows. Export it again.")


def _origin(url: str) -> str:
    """Empty for anything but a full URL."""
    if url.lower().startswith(("http://", "https://")):
        with suppress(ValueError):
            return origin_of(resolve(url, url))
    return ""
