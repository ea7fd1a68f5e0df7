"""Reads anyone's sitemap or index as a stream, within limits, with DTDs and entities refused."""

import gzip
import re
import zlib
from collections.abc import Iterable, Iterator
from typing import BinaryIO, NamedTuple
from xml.parsers import expat

from msgspec import Struct

from sitemapcrawl.sitemap.faults import Unreadable

SITEMAP_NAMESPACE = "http://www.sitemaps.org/schemas/sitemap/0.9"
NAMESPACES = {
    "xhtml": "http://www.w3.org/1999/xhtml",
    "image": "http://www.google.com/schemas/sitemap-image/1.1",
    "video": "http://www.google.com/schemas/sitemap-video/1.1",
    "news": "http://www.google.com/schemas/sitemap-news/0.9",
}
_PREFIXES = {uri: prefix for prefix, uri in NAMESPACES.items()}
ENTRY_OF_ROOT = {"urlset": "url", "sitemapindex": "sitemap"}
XML_SPACE = " \t\r\n"

MIB = 1 << 20
MAX_BYTES = 50 * MIB
MAX_ENTRY_BYTES = 8 * MIB
MAX_ENTRY_ELEMENTS = 50_000
MAX_DEPTH = 16
_CHUNK_BYTES = 1 << 18
_HTML = re.compile(rb"[^<]*+(?:<\?[^>]*+>\s*+)?<(?:!doctype )?html\b", re.IGNORECASE)


class Element(Struct, gc=False):
    # "loc" in the root's namespace, "image:loc" in an extension's, "{namespace}name" in any other.
    name: str
    line: int
    attributes: dict[str, str]
    children: list["Element"]
    text: str = ""  # with the text between its children

    def find(self, name: str) -> "Element | None":
        for child in self.children:
            if child.name == name:
                return child
        return None

    def value(self, name: str) -> str:
        """The text of the first child of that name, without the space around it; else an empty string."""
        child = self.find(name)
        return child.text.strip(XML_SPACE) if child else ""


class Entry(NamedTuple):
    loc: str
    lastmod: str | None
    line: int
    is_sitemap: bool  # it stands in an index


def read_entries(chunks: Iterable[bytes], name: str) -> Iterator[Entry]:
    """The entries of a urlset or an index, valid or not. Raises Unreadable."""
    for element in Document(chunks, name):
        if element.name in ("url", "sitemap") and (loc := element.value("loc")):
            yield Entry(loc, element.value("lastmod") or None, element.line, element.name == "sitemap")


def unpack(stream: BinaryIO, name: str, limit: int = MAX_BYTES) -> Iterator[bytes]:
    """The file's content in chunks, decompressed if it is gzip. Raises Unreadable."""
    start = stream.tell()
    compressed = stream.read(2) == b"\x1f\x8b"
    stream.seek(start)
    source = gzip.GzipFile(fileobj=stream, mode="rb") if compressed else stream
    left, line = limit, 1
    try:
        while left and (chunk := source.read(min(left, _CHUNK_BYTES))):
            left -= len(chunk)
            line += chunk.count(b"\n")
            yield chunk
        if source.read(1):
            raise Unreadable(name, line, f"the file has more than {limit:,} bytes uncompressed; split it")
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise Unreadable(name, line, "the gzip data is damaged", str(error)) from None


class Document:
    """Iterates over the children of the root, each one whole. Raises Unreadable.

    `root`, `namespace` and `encoding` are known once the first child has come, or the file has ended.
    """

    def __init__(self, chunks: Iterable[bytes], name: str) -> None:
        self.root = Element("", 1, {}, [])
        self.namespace = ""
        self.encoding = "UTF-8"
        self.stray_text_line = 0  # the first line with text directly in the root
        self._chunks = chunks
        self._name = name
        self._names: dict[str, str] = {}
        self._open: list[Element] = []
        self._elements = 0  # in the open entry
        self._parser = expat.ParserCreate(namespace_separator="}")
        self._parser.buffer_text = True
        self._parser.XmlDeclHandler = self._declare
        self._parser.StartDoctypeDeclHandler = self._refuse_doctype
        self._parser.StartElementHandler = self._start_root
        self._parser.EndElementHandler = self._end
        self._parser.CharacterDataHandler = self._add_text

    def __iter__(self) -> Iterator[Element]:
        try:
            yield from self._parse()
        except expat.ExpatError as error:
            yield from self._take_finished()
            message = f"malformed XML: {expat.ErrorString(error.code)}"
            raise Unreadable(self._name, error.lineno, message, f"column {error.offset + 1}") from None
        except (LookupError, ValueError):  # from the codec that the declaration names
            raise self._refusal("the encoding must be UTF-8", self.encoding) from None
        finally:
            del self._parser  # it refers back to this object

    def _parse(self) -> Iterator[Element]:
        size = last_finished = 0
        for chunk in self._chunks:
            if not size:
                self._look_at_start(chunk)
            size += len(chunk)
            self._parser.Parse(chunk, False)
            if finished := self._take_finished():
                last_finished = size
                yield from finished
            elif size - last_finished > MAX_ENTRY_BYTES:
                raise self._refusal(f"no entry ends within {MAX_ENTRY_BYTES // MIB} MiB")
        if not size:
            raise self._refusal("the file is empty")
        self._parser.Parse(b"", True)
        yield from self._take_finished()

    def _look_at_start(self, chunk: bytes) -> None:
        if _HTML.match(chunk):
            raise self._refusal("this is an HTML page, not a sitemap")
        if b"\0" in chunk[:4]:
            self.encoding = "UTF-16"

    def _take_finished(self) -> list[Element]:
        children = self.root.children
        count = len(children) - (len(self._open) > 1)
        finished, self.root.children = children[:count], children[count:]
        return finished

    def _refusal(self, message: str, value: str = "") -> Unreadable:
        return Unreadable(self._name, self._parser.CurrentLineNumber, message, value)

    def _declare(self, version: str, encoding: str | None, standalone: int) -> None:
        self.encoding = encoding or self.encoding

    def _refuse_doctype(self, *declaration: object) -> None:
        raise self._refusal("a DOCTYPE is refused, since its entities can read files or fill memory")

    def _start_root(self, tag: str, attributes: dict[str, str]) -> None:
        self.namespace, _, name = tag.rpartition("}")
        if name not in ENTRY_OF_ROOT:
            raise self._refusal("the root element is neither <urlset> nor <sitemapindex>", f"<{name}>")
        self.root = Element(name, self._parser.CurrentLineNumber, attributes, [])
        self._open.append(self.root)
        self._parser.StartElementHandler = self._start

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        element = Element(
            self._names.get(tag) or self._learn(tag), self._parser.CurrentLineNumber, attributes, []
        )
        stack = self._open
        self._elements = self._elements + 1 if len(stack) > 1 else 1
        if len(stack) >= MAX_DEPTH:
            raise self._refusal(f"elements are nested more than {MAX_DEPTH} deep")
        if self._elements > MAX_ENTRY_ELEMENTS:
            raise self._refusal(f"an entry has more than {MAX_ENTRY_ELEMENTS:,} elements")
        stack[-1].children.append(element)
        stack.append(element)

    def _learn(self, tag: str) -> str:
        if len(self._names) >= MAX_ENTRY_ELEMENTS:
            raise self._refusal(f"the file has more than {MAX_ENTRY_ELEMENTS:,} kinds of element")
        namespace, _, name = tag.rpartition("}")
        if namespace in _PREFIXES:
            name = f"{_PREFIXES[namespace]}:{name}"
        elif namespace != self.namespace:
            name = f"{{{namespace}}}{name}"
        self._names[tag] = name
        return name

    def _end(self, tag: str) -> None:
        self._open.pop()

    def _add_text(self, text: str) -> None:
        element = self._open[-1]
        if element is self.root:
            if not self.stray_text_line and (stray := text.lstrip(XML_SPACE)):
                self.stray_text_line = self._parser.CurrentLineNumber - stray.count("\n")
        elif not element.children or text.strip(XML_SPACE):
            element.text += text
