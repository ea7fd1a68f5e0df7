"""What the readers of images, videos and news share: a page's tags, and how to clean their values."""

import re
from datetime import UTC, datetime
from typing import NamedTuple

from frostwork import Item

from sitemapcrawl.extract.dates import parse_w3c
from sitemapcrawl.urls.normalize import resolve
from sitemapcrawl.urls.scope import MAX_URL_LENGTH

_LAST_DATE = datetime(9999, 1, 1, tzinfo=UTC).timestamp()
_CONTROLS = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")


class Clues(NamedTuple):
    item: Item
    metas: list[tuple[str, str]]  # (lower-case property or name, content), in the page's order
    url: str
    base: str
    encoding: str
    title: str

    def meta(self, *names: str) -> str:
        """The content of the first of these meta tags that the page has."""
        return next((content for name in names for found, content in self.metas if found == name), "")

    def address(self, href: str | None) -> str:
        """The absolute URL, or an empty string where it cannot stand in a sitemap."""
        href = (href or "").strip()
        # An empty reference means the page itself, and braces are a template that no script filled in.
        if not href or len(href) > MAX_URL_LENGTH or href[0] == "#" or "{{" in href or "${" in href:
            return ""
        return web_address(self.base, href, self.encoding)


def web_address(base: str, href: str, encoding: str = "UTF-8") -> str:
    try:
        url = resolve(base, href, encoding)
    except ValueError:
        return ""
    return url if url.startswith(("http://", "https://")) and len(url) <= MAX_URL_LENGTH else ""


def one_line(text: str, limit: int) -> str:
    """The text on one line, without control characters, and cut to `limit` with an ellipsis."""
    text = " ".join(_CONTROLS.sub("", text).split())
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def w3c_date(text: str) -> str:
    """The date as a sitemap wants it, or an empty string. A day stays a day, and a time becomes UTC."""
    moment = parse_w3c(text)
    if moment is None or not 0 < moment < _LAST_DATE:
        return ""
    written = datetime.fromtimestamp(int(moment), UTC).isoformat()
    return written if ":" in text else written[:10]
