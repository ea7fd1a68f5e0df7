"""`seeds`: more start URLs, from a text file, a sitemap or an index."""

import asyncio
import codecs
import re
from collections import deque
from collections.abc import AsyncIterator, Iterator
from io import BytesIO
from itertools import chain, islice
from os.path import isfile
from pathlib import Path
from typing import BinaryIO

from sitemapcrawl.errors import OptionError, SitemapError
from sitemapcrawl.policy.outcome import redirect_target
from sitemapcrawl.records.reply import Fetch
from sitemapcrawl.sitemap.beside import find_beside
from sitemapcrawl.sitemap.faults import Unreadable
from sitemapcrawl.sitemap.reader import MIB, XML_SPACE, Entry, read_entries, unpack
from sitemapcrawl.sources.retry import fetch_patiently
from sitemapcrawl.sources.url_list import read_url_list
from sitemapcrawl.urls.normalize import resolve

MAX_BYTES = 256 * MIB  # of one file, uncompressed. Real sitemaps overstep the protocol's limit.
MAX_FILES = 50_001
MAX_NESTING = 3  # the protocol forbids an index in an index, but they exist
MAX_REDIRECTS = 5
_BATCH = 1000


def check_seeds(location: str) -> None:
    """Raises OptionError for a file that cannot be read. It makes no request."""
    try:
        if _is_remote(location):
            resolve(location, location)
        elif isfile(location):  # noqa: PTH113
            with Path(location).open("rb") as stream:
                next(_entries(stream, location), None)
        else:
            raise OptionError(
                f"Option seeds: there is no file {location}. Give a file's path, or a URL that starts with https://."
            )
    except (OSError, Unreadable) as error:
        raise OptionError(f"Option seeds: {error}.") from None
    except ValueError:
        raise OptionError(f"Option seeds: {location!r} is not a valid URL.") from None


async def read_seeds(
    location: str, fetch: Fetch, *, host: str = "", retry_wait: float = 1.0
) -> AsyncIterator[list[str]]:
    """Batches of URLs as they are written. Raises SitemapError.

    One that starts with `host` or with www., and no scheme, gets "//" before it, lest it be taken for a path.
    """
    bare_host = re.compile(rf"www\.|{re.escape(host.removeprefix('www.')) if host else '(?!)'}(?:/|$)", re.I)
    waiting: deque[tuple[str | Path, int]] = deque(
        [(location if _is_remote(location) else Path(location), 0)]
    )
    known = {waiting[0][0]}
    try:
        while waiting:
            source, depth = waiting.popleft()
            source, stream = await _open(source, fetch, retry_wait)
            with stream:
                await asyncio.to_thread(_check_size, stream, str(source))
                entries = _entries(stream, str(source))
                while batch := list(islice(entries, _BATCH)):
                    for entry in batch:
                        if entry.is_sitemap and (named := _named_file(source, entry)) not in known:
                            known.add(named)
                            waiting.append((named, depth + 1))
                            _check_spread(source, entry, len(known), depth + 1)
                    if urls := [entry.loc for entry in batch if not entry.is_sitemap]:
                        yield ["//" + url if bare_host.match(url) else url for url in urls]
                    await asyncio.sleep(0)
    except (OSError, SitemapError) as error:
        raise SitemapError(f"Cannot read the seeds: {error}") from None


def _is_remote(location: str) -> bool:
    return location.lower().startswith(("http://", "https://"))


async def _open(source: str | Path, fetch: Fetch, retry_wait: float) -> tuple[str | Path, BinaryIO]:
    """Where the file is after redirects, and its content."""
    if isinstance(source, Path):
        return source, source.open("rb")
    url = _resolved(source, source)
    for _ in range(MAX_REDIRECTS + 1):
        reply = await fetch_patiently(fetch, url, lambda reply: reply, retry_wait=retry_wait)
        if reply.status == 200:
            return url, BytesIO(reply.body)
        if not (target := redirect_target(reply)):
            raise SitemapError(f"{url} answered {reply.status}. Correct the option seeds, or the index.")
        url = _resolved(url, target)
    raise SitemapError(f"{source} redirects more than {MAX_REDIRECTS} times.")


def _resolved(base: str, href: str) -> str:
    try:
        if _is_remote(url := resolve(base, href)):
            return url
    except ValueError:
        pass
    raise SitemapError(f"{href!r} is not an http or https URL.")


def _named_file(index: str | Path, entry: Entry) -> str | Path:
    """A local index's files are read from beside it. A remote index can never name a local file."""
    if isinstance(index, str):
        return _resolved(index, entry.loc)
    beside = find_beside(index, entry.loc)
    return beside if beside and beside != index else _resolved(entry.loc, entry.loc)


def _check_spread(index: str | Path, entry: Entry, files: int, depth: int) -> None:
    if files > MAX_FILES:
        raise Unreadable(str(index), entry.line, f"the indexes name more than {MAX_FILES - 1:,} files")
    if depth > MAX_NESTING:
        raise Unreadable(str(index), entry.line, f"indexes are nested more than {MAX_NESTING} deep")


def _check_size(stream: BinaryIO, name: str) -> None:
    """Decompressing alone is quick, so a bomb is refused before any of it is parsed."""
    deque(unpack(stream, name, MAX_BYTES), maxlen=0)
    stream.seek(0)


def _entries(stream: BinaryIO, name: str) -> Iterator[Entry]:
    chunks = unpack(stream, name, MAX_BYTES)
    # A blank line before the declaration is a common slip of sitemap plug-ins.
    first = next(chunks, b"").removeprefix(codecs.BOM_UTF8).lstrip(XML_SPACE.encode())
    if first.startswith(b"<"):
        return read_entries(chain([first], chunks), name)
    return (Entry(url, None, 0, False) for url in read_url_list(chain([first], chunks), name))
