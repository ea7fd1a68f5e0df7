"""Validates one sitemap or index. The publisher and `sitemapcrawl check` both run this."""

from collections.abc import Callable, Iterable, Iterator
from typing import BinaryIO

from sitemapcrawl.sitemap import values
from sitemapcrawl.sitemap.faults import Fault, Problem, Unreadable
from sitemapcrawl.sitemap.reader import ENTRY_OF_ROOT, SITEMAP_NAMESPACE, XML_SPACE, Document, Element, unpack
from sitemapcrawl.sitemap.shapes import entry_shapes, is_foreign, unknown_element
from sitemapcrawl.sitemap.skim import Skimmer
from sitemapcrawl.sitemap.values import Place

MAX_ENTRIES = 50_000
MAX_NEWS_ENTRIES = 1_000

# Is shown each entry whose URL is valid and new in the file, with the <loc> and the URL in it.
Visitor = Callable[[Element, Element, str], Iterable[Problem]]


def validate_file(
    stream: BinaryIO, name: str, *, location: str | None = None, now: float, visit: Visitor | None = None
) -> Iterator[Fault]:
    """Every fault of a urlset or an index, plain or gzip. The stream must be seekable.

    `location` is the URL at which the file is served. Without it, the entries must only share one host.
    """
    place = Place(location) if location else None
    seen: set[int] = set()
    try:
        chunks = unpack(stream, name)
        if not visit:
            skimmer = Skimmer(place, now, MAX_ENTRIES)
            chunks = skimmer.skim(chunks)
            place, seen = skimmer.place, skimmer.seen
        for problem in _Validation(place, seen, now, visit).problems(Document(chunks, name)):
            yield Fault(name, *problem)
    except Unreadable as error:
        yield error.fault


def alternates(entry: Element) -> Iterator[tuple[int, str, str]]:
    """The line, language code and URL of each of the entry's hreflang links."""
    for link in entry.children:
        if link.name == "xhtml:link" and "hreflang" in link.attributes and "href" in link.attributes:
            yield link.line, link.attributes["hreflang"].lower(), link.attributes["href"].strip(XML_SPACE)


class _Validation:
    def __init__(self, place: Place | None, seen: set[int], now: float, visit: Visitor | None) -> None:
        self._place = place
        self._seen = seen
        self._visit = visit
        self._shapes = entry_shapes(now)
        self._articles = 0

    def problems(self, document: Document) -> Iterator[Problem]:
        entries = skimmed = len(self._seen)
        number = 0
        for number, element in enumerate(document, 1):
            if number == 1:
                yield from _head_problems(document)
            if max(entries + 1, skimmed + number // 2) > MAX_ENTRIES:
                message = (
                    f"too many entries, more than {MAX_ENTRIES:,}; split the file. The rest was not read"
                )
                yield Problem(element.line, message)
                return
            if element.name == ENTRY_OF_ROOT[document.root.name]:
                entries += 1
                yield from self._entry_problems(element)
            elif entries or not is_foreign(element.name):
                yield unknown_element(element, document.root.name)
        root = document.root
        if not number:
            yield from _head_problems(document)
        if not entries:
            yield Problem(root.line, f"<{root.name}> is empty; it needs a <{ENTRY_OF_ROOT[root.name]}>")
        if document.stray_text_line:
            yield Problem(document.stray_text_line, f"<{root.name}> holds text outside its elements")

    def _entry_problems(self, entry: Element) -> Iterator[Problem]:
        yield from self._shapes[entry.name].problems(entry)
        loc = entry.find("loc")
        if not loc or values.url_problem(url := loc.text.strip(XML_SPACE)):
            return
        self._place = self._place or Place(url, whole_host=True)
        if problem := self._place.problem(url):
            yield Problem(loc.line, f"<loc> {problem}", url)
        if hash(url) in self._seen:
            yield Problem(loc.line, "<loc> is a duplicate of an earlier entry", url)
        elif self._visit:
            yield from self._visit(entry, loc, url)
        self._seen.add(hash(url))
        if ":" in entry.children[-1].name:
            yield from self._extension_problems(entry, url)

    def _extension_problems(self, entry: Element, url: str) -> Iterator[Problem]:
        if entry.find("news:news"):
            self._articles += 1
            if self._articles == MAX_NEWS_ENTRIES + 1:
                yield Problem(
                    entry.line, f"too many news articles, more than {MAX_NEWS_ENTRIES:,}; split the file"
                )
        for child in entry.children:
            if child.name == "video:video":
                yield from _video_problems(child, url)
            elif child.name == "xhtml:link" and "hreflang" in child.attributes:
                rel = child.attributes.get("rel", "alternate")
                if rel != "alternate":
                    yield Problem(child.line, "rel of an hreflang link is not alternate", rel)
        yield from _hreflang_problems(entry, url)


def _head_problems(document: Document) -> Iterator[Problem]:
    if document.encoding.upper() not in ("UTF-8", "US-ASCII"):
        yield Problem(1, "the encoding must be UTF-8", document.encoding)
    if document.namespace != SITEMAP_NAMESPACE:
        found = document.namespace or "there is none"
        yield Problem(document.root.line, f"the namespace must be {SITEMAP_NAMESPACE}", found)


def _video_problems(video: Element, page: str) -> Iterator[Problem]:
    sources = [child for child in video.children if child.name in ("video:content_loc", "video:player_loc")]
    if not sources:
        yield Problem(video.line, "<video:video> lacks both <video:content_loc> and <video:player_loc>")
    for source in sources:
        if source.text.strip(XML_SPACE) == page:
            yield Problem(source.line, f"<{source.name}> is the same as the page's <loc>", page)


def _hreflang_problems(entry: Element, page: str) -> Iterator[Problem]:
    urls: dict[str, str] = {}
    lists_itself = False
    for line, code, url in alternates(entry):
        lists_itself |= url == page
        if urls.setdefault(code, url) != url:
            yield Problem(line, "one hreflang code is given to two URLs", code)
    if urls and not lists_itself:
        yield Problem(entry.line, "the hreflang links do not include the page itself", page)
