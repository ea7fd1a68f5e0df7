"""Sitemap XML. Entries are serialized one by one, so that a file can be cut by its bytes."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime

from lxml import etree
from msgspec import msgpack

from sitemapcrawl.records.media import Media
from sitemapcrawl.sitemap.extensions import NAMESPACES, add_media
from sitemapcrawl.sitemap.reader import SITEMAP_NAMESPACE

_DECLARATION = b'<?xml version="1.0" encoding="UTF-8"?>\n'
_FIELDS = ("loc", "lastmod", "changefreq", "priority")
_decode_media = msgpack.Decoder(Media).decode

# Plain tuples, as there may be millions.
Row = tuple[str, str | None, str | None, str | None, bytes | None, int]  # _FIELDS, media, key
Entry = tuple[str, str | None, int, bytes]  # loc, lastmod, key, the <url> element


def page_entries(rows: Iterable[Row]) -> Iterator[Entry]:
    """An entry for each row. Its news is left to `news_entries`."""
    # Refilling one element of each shape is three times as fast as building one for each row.
    shapes: dict[tuple[bool, bool, bool], list[etree._Element]] = {}
    serialize = etree.tostring
    for row in rows:
        loc, lastmod, changefreq, priority, packed, key = row
        if packed:
            media = _decode_media(packed)
            media.news = None
            yield loc, lastmod, key, _with_media(row[:4], media)
            continue
        shape = (not lastmod, not changefreq, not priority)
        if shape not in shapes:
            url = _url(row[:4])
            shapes[shape] = [url, *url]
        elements = shapes[shape]
        elements[1].text = loc
        if lastmod:
            elements[2].text = lastmod
        if changefreq:
            elements[-2 if priority else -1].text = changefreq
        if priority:
            elements[-1].text = priority
        yield loc, lastmod, key, serialize(elements[0], encoding="UTF-8")


def news_entries(rows: Iterable[Row]) -> Iterator[Entry]:
    """An entry for each row that has news, with nothing else."""
    for loc, _, _, _, packed, key in rows:
        if packed and (news := _decode_media(packed).news):
            yield loc, None, key, _with_media((loc, None, None, None), Media(news=news))


def urlset(entries: Iterable[Entry], marker: bytes = b"") -> bytes:
    body = b"\n".join([entry[3] for entry in entries])
    used = [
        f' xmlns:{prefix}="{uri}"' for prefix, uri in NAMESPACES.items() if f"<{prefix}:".encode() in body
    ]
    opening = f'<urlset xmlns="{SITEMAP_NAMESPACE}"{"".join(used)}>\n'.encode()
    return b"".join([_DECLARATION, marker, opening, body, b"\n</urlset>\n"])


def sitemapindex(files: Iterable[tuple[str, float]], marker: bytes) -> bytes:
    """The index of (URL, when its content last changed) pairs."""
    index = etree.Element("sitemapindex", xmlns=SITEMAP_NAMESPACE)
    index.text = "\n"
    for url, changed in files:
        sitemap = etree.SubElement(index, "sitemap")
        sitemap.tail = "\n"
        etree.SubElement(sitemap, "loc").text = url
        etree.SubElement(
            sitemap, "lastmod"
        ).text = f"{datetime.fromtimestamp(changed, UTC):%Y-%m-%dT%H:%M:%SZ}"
    return b"".join([_DECLARATION, marker, etree.tostring(index, encoding="UTF-8"), b"\n"])


def _url(values: Iterable[str | None], nsmap: dict[str, str] | None = None) -> etree._Element:
    url = etree.Element("url", nsmap=nsmap)
    for name, value in zip(_FIELDS, values, strict=True):
        if value:
            etree.SubElement(url, name).text = value
    return url


def _with_media(values: Iterable[str | None], media: Media) -> bytes:
    url = _url(values, NAMESPACES)
    add_media(url, media)
    # The namespaces are declared once, on the urlset.
    return b"<url>" + etree.tostring(url, encoding="UTF-8").partition(b">")[2]
