"""A URL's way through a run: met as a Link, queued as a Task, stored as a Page.

Tasks and Pages are stored as msgpack arrays, so a new field goes last and has a default.
"""

from enum import StrEnum
from typing import NamedTuple

from msgspec import Struct

from sitemapcrawl.records.content import Content, History
from sitemapcrawl.records.reasons import Reason


class Via(StrEnum):
    """How the run first came to a URL."""

    START = "start"
    LINK = "link"
    REDIRECT = "redirect"
    CANONICAL = "canonical"
    ALTERNATE = "alternate"
    SEED = "seed"
    CATALOG = "catalog"
    SOURCE = "source"  # not a URL: the job of reading `seeds`, `catalog` or `metacat`


class Link(NamedTuple):
    """A normalized URL, and what the options make of it."""

    key: int  # signed 64 bits; two URLs with one key are one page
    url: str
    reason: Reason | None = None  # why it is not to be requested
    detail: str = ""
    original: str = ""  # a portal URL before reduction, for a portal that refuses `url`
    later: bool = False  # wait until the rest is crawled: it may only list again what other pages link to


class Task(Struct, array_like=True, omit_defaults=True, frozen=True, gc=False):
    key: int
    url: str
    depth: int = 0
    referrer: str = ""
    via: Via = Via.LINK
    original: str = ""
    attempts: int = 0  # failed ones so far
    redirects: tuple[int, ...] = ()  # keys of the URLs that redirected here
    fetch_url: str = ""  # where a URL redirects to another spelling of itself
    unconfirmed: int | None = None  # a changed digest, which a second fetch is to confirm
    rule: int | None = None  # the subclass's Rule that found it


class Page(Struct, array_like=True, omit_defaults=True, gc=False):
    """A URL's outcome in one run. With no `reason` it is listed, unless the ledger finds one."""

    key: int
    url: str
    run: int = 0
    via: Via = Via.LINK
    history: History | None = None
    reason: Reason | None = None
    detail: str = ""  # the deciding line, tag, rule or error; with no reason, the error it outlived
    status: int = 0  # 0 where no reply came
    depth: int = 0
    referrer: str = ""
    target: str = ""  # where it redirects, or the canonical that it names
    target_key: int | None = None  # None where the target is not the site's own
    content: Content | None = None  # outlives errors
    content_at: float = 0.0  # when the site last served or confirmed `content`
    links: bytes = b""  # keys of the site's URLs that it links to, as little-endian int64
    sketch: bytes = b""  # what trap detection keeps of its text
    failed: bool = False  # the request ended in a passing error, whether or not the entry is kept
    rows: bytes = b""  # of a source's note: some of its catalog's rows (store/bundles.py)
