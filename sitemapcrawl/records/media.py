"""A page's facts for the sitemap extensions. Every URL is absolute, and every date is in W3C form."""

from msgspec import Struct


class Video(Struct, array_like=True, omit_defaults=True, gc=False):
    title: str = ""
    description: str = ""
    thumbnail_loc: str = ""
    content_loc: str = ""
    player_loc: str = ""
    duration: int = 0  # seconds; 0 where unknown
    publication_date: str = ""
    expiration_date: str = ""


class News(Struct, array_like=True, omit_defaults=True, gc=False):
    publication_date: str
    title: str = ""
    language: str = ""
    name: str = ""  # the publication's, from the options, once the ledger is settled


class Media(Struct, array_like=True, omit_defaults=True, gc=False):
    alternates: list[tuple[str, str]] = []  # (hreflang code, absolute URL)
    images: list[str] = []
    videos: list[Video] = []
    news: News | None = None  # None where the page is no article
    problems: list[tuple[str, str]] = []  # (kind, detail), as in the ledger's table
