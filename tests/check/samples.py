"""Sitemaps for tests. The first entry is on line 3, and each has a line of its own."""

import io
from datetime import UTC, datetime

from sitemapcrawl.sitemap.validate import validate_file

NOW = datetime(2024, 6, 15, 12, tzinfo=UTC).timestamp()
SITE = "https://example.com"
NAMESPACE = "http://www.sitemaps.org/schemas/sitemap/0.9"
DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
EXTENSIONS = (
    ' xmlns:image="http://www.google.com/schemas/sitemap-image/1.1"'
    ' xmlns:video="http://www.google.com/schemas/sitemap-video/1.1"'
    ' xmlns:news="http://www.google.com/schemas/sitemap-news/0.9"'
    ' xmlns:xhtml="http://www.w3.org/1999/xhtml"'
)


def url(loc="/a", more=""):
    return f"<url><loc>{SITE + loc if loc.startswith('/') else loc}</loc>{more}</url>"


def urlset(*entries):
    lines = "".join(entry + "\n" for entry in entries)
    return f'{DECLARATION}<urlset xmlns="{NAMESPACE}"{EXTENSIONS}>\n{lines}</urlset>\n'


def index(*locs):
    lines = "".join(f"<sitemap><loc>{loc}</loc></sitemap>\n" for loc in locs)
    return f'{DECLARATION}<sitemapindex xmlns="{NAMESPACE}">\n{lines}</sitemapindex>\n'


def tags(prefix="", **values):
    return "".join(
        f"<{prefix}{name}>{value}</{prefix}{name}>" for name, value in values.items() if value is not None
    )


def image(loc="https://cdn.example/i.png"):
    return tags("image:", image=tags("image:", loc=loc))


def video(**changes):
    fields = {
        "thumbnail_loc": f"{SITE}/t.jpg",
        "title": "T",
        "description": "D",
        "content_loc": f"{SITE}/v.mp4",
    }
    return tags("video:", video=tags("video:", **fields | changes))


def news(language="en", **changes):
    publication = tags("news:", name="Daily", language=language)
    fields = {"publication": publication, "publication_date": "2024-06-15T08:00:00Z", "title": "T"}
    return tags("news:", news=tags("news:", **fields | changes))


def link(code, href, rel="alternate"):
    return f'<xhtml:link rel="{rel}" hreflang="{code}" href="{SITE + href if href[0] == "/" else href}"/>'


def faults(content, **arguments):
    data = content.encode() if isinstance(content, str) else content
    return list(validate_file(io.BytesIO(data), "s.xml", now=NOW, **arguments))
