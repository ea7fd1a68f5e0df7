"""What a page said when it last answered 200, and how it has changed over the runs."""

from typing import Literal

from msgspec import Struct

from sitemapcrawl.records.media import Media


class Content(Struct, array_like=True, omit_defaults=True, gc=False):
    """Facts before any option is applied, so that a 304 can be judged under today's options."""

    kind: Literal["html", "pdf"]
    signature: str = ""  # how it was read; a 304 can stand in only for the same signature
    digest: int = 0  # signed 64 bits, of the main content
    title: str = ""
    etag: str = ""
    last_modified: str = ""  # the header as sent, for If-Modified-Since
    header_date: float | None = None  # that header's time, where it is credible
    declared_date: float | None = None  # the page's own modified date
    hrefs: list[str] = []  # as written, each once, without fragments
    encoding: str = "UTF-8"  # a browser escapes a link's query in the page's encoding
    base: str = ""  # absolute; empty where it is the page's own URL
    nofollow_hrefs: list[str] = []
    canonical: str = ""  # absolute where it can be resolved, else as written
    noindex: str = ""  # the tag or header that says so
    nofollow: str = ""  # likewise, for the whole page
    refresh: str = ""  # the absolute target of an immediate meta refresh
    shell: bool = False  # empty without JavaScript
    media: Media | None = None


class History(Struct, array_like=True, omit_defaults=True, gc=False):
    lastmod: float | None = None
    evidence: str = ""  # a code; policy.lastmod.describe() puts it in words
    digest: int = 0  # of the content that `lastmod` speaks of
    first_seen: float = 0.0
    changes: int = 0  # observed since
    interval: float = 0.0  # seconds between them: a mean in which the latest counts half
    unsteady: int = 0  # after it differed between two fetches: steady runs until it is believed again
    variants: list[int] = []  # digests that such a page has shown; coming back to one is no change
