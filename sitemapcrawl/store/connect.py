"""Choosing the engine, and the site within it."""

import os
import re
from collections.abc import Callable, Mapping
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from sitemapcrawl.errors import StoreError
from sitemapcrawl.options.model import Options
from sitemapcrawl.records.site import Site
from sitemapcrawl.store.base import Store
from sitemapcrawl.store.sqlite import SqliteStore
from sitemapcrawl.store.sqlite_file import SUFFIX, path_for
from sitemapcrawl.urls.site import site_name

Settings = Mapping[str, Any]


def redis_settings(settings: Settings) -> dict[str, Any] | None:
    """The REDIS_* settings, or None where the store is the embedded one."""
    given = {name: settings[name] for name in settings if name.startswith("REDIS_")}
    if given.get("REDIS_URL") or given.get("REDIS_HOST"):
        return given
    # Unlike a command line, the environment shows in no process list and no log of scrapyd's.
    url = os.environ.get("SITEMAPCRAWL_REDIS_URL")
    return given | {"REDIS_URL": url} if url else None


def open_store(options: Options, settings: Settings) -> Store:
    """The site's store, created where it is missing."""
    site = site_name(options)
    if shared := redis_settings(settings):
        from sitemapcrawl.store.redis import RedisStore

        return RedisStore(shared, site)
    return SqliteStore(path_for(Path(options.state), site), site)


def find_store(options: Options, settings: Settings, url: str = "") -> Store:
    """An existing store: of the site in the options, else of the one that holds `url`, else the only one."""
    place, sites = _stored_sites(options, settings)
    if not sites:
        raise StoreError(
            f"No crawl is stored in {place}. Run this in the folder of the crawl, "
            "or give the same --state or -s REDIS_URL as the crawl had."
        )
    stored = ", ".join(sorted(sites))
    if options.url or options.metacat or options.catalog:
        name = site_name(options)
        if name not in sites:
            raise StoreError(f"No crawl of {name} is stored in {place}, which holds: {stored}.")
        return sites[name]()
    if len(sites) == 1:
        return sites.popitem()[1]()
    length, name = max((_claim_on(url, name, opener), name) for name, opener in sites.items())
    if not length:
        raise StoreError(f"Several sites are stored in {place}: {stored}. Name one with --url.")
    return sites[name]()


def _stored_sites(options: Options, settings: Settings) -> tuple[str, dict[str, Callable[[], Store]]]:
    """Where it looked, and how to open each site that it found."""
    if shared := redis_settings(settings):
        from sitemapcrawl.store.redis import RedisStore
        from sitemapcrawl.store.redis_link import Link

        with closing(Link(shared)) as link:
            return link.name, {name: partial(RedisStore, shared, name) for name in link.sites()}
    folder = Path(options.state)
    sites: dict[str, Callable[[], Store]] = {}
    for path in folder.glob(f"*{SUFFIX}"):
        with closing(SqliteStore(path)) as store:
            sites[store.site] = partial(SqliteStore, path)
    return str(folder.absolute()), sites


def _claim_on(url: str, name: str, opener: Callable[[], Store]) -> int:
    """The length of the site's longest root that the URL lies under, as crawled or as published."""
    roots = [name]
    with closing(opener()) as store:
        if stored := store.blob("site"):
            site = msgspec.json.decode(stored, type=Site)
            roots += [site.root, site.entry_root]
    return max((len(root) for root in map(_bare, roots) if _bare(url).startswith(root)), default=0)


def _bare(url: str) -> str:
    return re.sub(r"^(https?://)?(www\.)?", "", url.lower()).rstrip("/") + "/"
