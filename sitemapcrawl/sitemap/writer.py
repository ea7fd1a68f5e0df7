"""Sitemap XML. Each entry has bytes of its own, so that a file can be cut by its bytes."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, compress, islice

from lxml import etree
from msgspec import msgpack
from msgspec.structs import replace

from sitemapcrawl.policy.lastmod import time_text
from sitemapcrawl.records.media import Media
from sitemapcrawl.sitemap.extensions import add_media
from sitemapcrawl.sitemap.reader import NAMESPACES, SITEMAP_NAMESPACE

_DECLARATION = b'<?xml version="1.0" encoding="UTF-8"?>\n'
_FIELDS = ("loc", "lastmod", "changefreq", "priority")
_BATCH = 100
_decode_media = msgpack.Decoder(Media).decode

# Plain tuples, as there may be millions.
Row = tuple[str, str | None, str | None, str | None, bytes | None, int]  # _FIELDS, media, key
Entry = tuple[str, str | None, int, bytes, bool]  # loc, lastmod, key, the <url> element, has extensions


class _Form:
    """A batch of <url> elements to refill and serialize at once, several times as fast as building each."""

    def __init__(self, fields: Sequence[str]) -> None:
        self._root = etree.Element("form")
        self._columns: dict[str, list[etree._Element]] = {name: [] for name in fields}
        etree.SubElement(self._root, "cut")
        for _ in range(_BATCH):
            url = etree.SubElement(self._root, "url")
            for name, elements in self._columns.items():
                elements.append(etree.SubElement(url, name))
            etree.SubElement(self._root, "cut")

    def filled(self, columns: Sequence[Sequence[str | None]]) -> list[bytes]:
        """A <url> for each row of the columns, without the fields that the row lacks."""
        gaps = []
        for (name, elements), texts in zip(self._columns.items(), columns, strict=True):
            for element, text in zip(elements, texts, strict=False):
                element.text = text or None
            if not all(texts):
                gaps.append(f"<{name}/>".encode())
        xml = etree.tostring(self._root, encoding="UTF-8")
        for gap in gaps:
            xml = xml.replace(gap, b"")
        return xml.split(b"<cut/>")[1 : len(columns[0]) + 1]


def page_entries(rows: Iterable[Row]) -> Iterator[Entry]:
    """An entry for each row. Its news is left to `news_entries`."""
    return chain.from_iterable(_entry_batches(iter(rows)))


def _entry_batches(rows: Iterator[Row]) -> Iterator[Iterable[Entry]]:
    form_with = cache(_Form)
    while batch := list(islice(rows, _BATCH)):
        *columns, media, keys = zip(*batch, strict=True)
        used = list(map(any, columns))
        elements = form_with(tuple(compress(_FIELDS, used))).filled(list(compress(columns, used)))
        for at in compress(range(_BATCH), media):
            elements[at] = _with_media(batch[at][:4], replace(_decode_media(media[at]), news=None))
        yield zip(columns[0], columns[1], keys, elements, map(bool, media), strict=True)


def news_entries(rows: Iterable[Row]) -> Iterator[Entry]:
    """An entry for each row that has news, with nothing else."""
    for loc, _, _, _, packed, key in rows:
        if packed and (news := _decode_media(packed).news):
            yield loc, None, key, _with_media((loc, None, None, None), Media(news=news)), True


def urlset(entries: Sequence[Entry], marker: bytes = b"") -> bytes:
    extended = b"".join([entry[3] for entry in entries if entry[4]])
    used = [
        f' xmlns:{prefix}="{uri}"' for prefix, uri in NAMESPACES.items() if f"<{prefix}:".encode() in extended
    ]
    del extended  # it may be as large as the file
    opening = _DECLARATION + marker + f'<urlset xmlns="{SITEMAP_NAMESPACE}"{"".join(used)}>'.encode()
    return b"\n".join([opening, *[entry[3] for entry in entries], b"</urlset>\n"])


def sitemapindex(files: Iterable[tuple[str, float]], marker: bytes) -> bytes:
    """The index of (URL, when its content last changed) pairs."""
    index = etree.Element("sitemapindex", xmlns=SITEMAP_NAMESPACE)
    index.text = "\n"
    for url, changed in files:
        sitemap = etree.SubElement(index, "sitemap")
        sitemap.tail = "\n"
        etree.SubElement(sitemap, "loc").text = url
        etree.SubElement(sitemap, "lastmod").text = time_text(changed)
    return b"".join([_DECLARATION, marker, etree.tostring(index, encoding="UTF-8"), b"\n"])


def _with_media(values: Iterable[str | None], media: Media) -> bytes:
    url = etree.Element("url", nsmap=NAMESPACES)
    for name, value in zip(_FIELDS, values, strict=True):
        if value:
            etree.SubElement(url, name).text = value
    add_media(url, media)
    # The namespaces are declared once, on the urlset.
    return b"<url>" + etree.tostring(url, encoding="UTF-8").partition(b">")[2]
