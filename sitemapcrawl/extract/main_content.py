"""A page's main content: its text and links, without the frame that the whole site shares.

The one pass returns the source of the page, and of each element that may be the main content or no
part of it. Cutting those out and dropping the tags costs far less than a string for each text node.
"""

import re
from functools import lru_cache
from typing import NamedTuple

import pcre2
from frostwork import Item, Page

from sitemapcrawl.extract.text import plain_text

_NEVER_CONTENT = ("script", "style", "template", "nav")
_FRAME_ROLES = ("banner", "contentinfo", "navigation", "search")
_FRAME_NAMES = ("header", "footer", "nav", "navbar", "navigation", "menu", "sidebar", "breadcrumbs")
_FRAME_IDS = ("masthead", "colophon", "topbar")
_FRAME_CLASSES = ("header", "footer", "site-header", "site-footer", "navbar", "sidebar", "breadcrumbs")
_LANDMARK_TAGS = ("main", "header", "footer", "aside", "noscript", *_NEVER_CONTENT)
_FRAME_TAGS = ("div", "ul", "table", "td")
# Each test behind an attribute's presence is skipped for the many elements that lack it.
_LANDMARKS = (
    f":is({', '.join(_LANDMARK_TAGS)})",
    f"[role]:is({', '.join(f'[role={role} i]' for role in ('main', 'complementary', *_FRAME_ROLES))})",
)
_NAMED_FRAMES = (
    "[id]:is({}):is({})".format(
        ", ".join(_FRAME_TAGS),
        ", ".join([*(f"[id$={name} i]" for name in _FRAME_NAMES), *(f"#{name}" for name in _FRAME_IDS)]),
    ),
    f"div:is({', '.join(f'.{name}' for name in _FRAME_CLASSES)})",
)

_OPENING = re.compile(r"""<([^\s/>]*)(?:[^>]*?\srole\s*=\s*["']?(\w+))?""", re.IGNORECASE)
_ARTICLE = re.compile(r"<(/?)article[\s>]")
_COPYRIGHT = re.compile(r"©|&copy;|&#169;|[Cc]opyright")
_HREF = re.compile(rb"""=(?<=[hH][rR][eE][fF]=)["']?+([^"'#\0- >]++(?:(?<=&)#[^"'\0- >]*+)?+)""")
_PLACEHOLDER = re.compile(rb"<(?:div id=|\w+-)[^<>]*+>\s*+</|>\s*+loading\b", re.IGNORECASE)
_SOURCE = re.compile(rb"""src=["']?([^"'\s>]*+)""", re.IGNORECASE)

_NO_TEXT = 30  # characters
_PLACEHOLDER_TEXT = 80  # where something else shows that a script is to fill the page
_LITTLE_TEXT = 500  # on such a page, the pictures and frames are the content


class MainContent(NamedTuple):
    text: str
    links: list[bytes]  # as written, without fragments
    empty: bool  # nothing but the frame, or next to nothing


def add_selectors(page: Page, *, has_main: bool) -> None:
    """Guessing the frame from ids and classes is slow, and needless on a page that has a `main`."""
    page.field("head", "head").field_all("html", "html")  # what follows </html> comes as another
    page.field_all("parts", ", ".join(_part_selectors(has_main)))


def has_more_parts(body: bytes, most: int, *, has_main: bool) -> bool:
    """Whether the pass would return more sources than that. They are counted, not made."""
    if sum(sign.subn(b"", body)[1] for sign in _signs_of_parts(has_main)) <= most:
        return False
    item = _counter(has_main).extract(body, "latin1")
    return sum(len(item.get_all(selector)) for selector in _part_selectors(has_main)) > most


@lru_cache
def _signs_of_parts(has_main: bool) -> list[pcre2.Pattern]:
    """Each part shows one of these, and finding them takes a fraction of a scan."""
    signs = [f"<(?:{'|'.join(_LANDMARK_TAGS)})", r"role\s*+="]
    if not has_main:
        signs.append(f"<(?:{'|'.join(_FRAME_TAGS)})[^>]")
    return [pcre2.compile(sign.encode(), pcre2.IGNORECASE) for sign in signs]


@lru_cache
def _counter(has_main: bool) -> Page:
    page = Page()
    for selector in _part_selectors(has_main):
        page.many(selector, selector, {"id": "@id"})
    return page


def _part_selectors(has_main: bool) -> tuple[str, ...]:
    return _LANDMARKS if has_main else (*_LANDMARKS, *_NAMED_FRAMES)


def read_main_content(item: Item) -> MainContent:
    head: str = item.get("head") or ""
    page = "".join(item.get_all("html"))
    body = [(max(_find(page, head, 0), 0) + len(head), len(page))]
    parts = _locate(page, item.get_all("parts"))
    mains = _outermost([part for part in parts if part.kind == "main"])
    main = _read(page, [main[:2] for main in mains] or body, _unwanted(page, parts, mains))
    if main.text or main.links:
        return main
    # The markup may have misled us, and pages that differ must not look alike.
    return _read(page, body, [part for part in parts if part.kind == "code"])._replace(empty=True)


class _Part(NamedTuple):
    start: int
    end: int
    kind: str  # main, code, frame, or maybe: an element that an article has as well as a site


def _locate(page: str, sources: list[str]) -> list[_Part]:
    parts = []
    start = -1
    for source in sources:
        opening = _OPENING.match(source)
        if opening is None or (found := _find(page, source, start + 1)) < 0:
            break
        start = found
        tag, role = opening[1].lower(), (opening[2] or "").lower()
        if "main" in (tag, role):
            kind = "main"
        elif tag == "nav" or role in _FRAME_ROLES:
            kind = "frame"
        else:
            kind = "code" if tag in _NEVER_CONTENT else "maybe"
        parts.append(_Part(start, start + len(source), kind))
    return parts


def _find(page: str, source: str, start: int) -> int:
    """`str.find`, which is slow to prepare for a long string."""
    found = page.find(source[:64], start)
    return found if found < 0 or page.startswith(source, found) else page.find(source, found)


def _outermost(parts: list[_Part]) -> list[_Part]:
    kept: list[_Part] = []
    for part in parts:
        if not kept or part.start >= kept[-1].end:
            kept.append(part)
    return kept


def _unwanted(page: str, parts: list[_Part], mains: list[_Part]) -> list[_Part]:
    """The parts to cut. A header, footer or aside is content in an article, and most often in `main`."""
    unwanted = []
    articles = 0
    counted = mains[0].start if mains else 0
    for part in parts:
        if part.kind == "main" or (mains and not mains[0].start < part.start < mains[-1].end):
            continue
        if part.kind == "maybe":
            articles += sum(-1 if end else 1 for end in _ARTICLE.findall(page, counted, part.start))
            counted = part.start
            source = page[part.start : part.end]
            if articles > 0 or (not _is_site_frame(source) if mains else _is_wrapper(source, page)):
                continue
        unwanted.append(part)
    return unwanted


def _is_site_frame(source: str) -> bool:
    """Some themes put the whole page in `main`."""
    return "<h1" not in source and ("<nav" in source or _COPYRIGHT.search(source) is not None)


def _is_wrapper(source: str, page: str) -> bool:
    """An element with a name such as `with-sidebar`, or a header left open, may hold the whole page."""
    return (
        len(source) > len(page) / 2
        and not source.endswith(("</header>", "</footer>", "</aside>"))
        and "<p" in source
        and ("<h1" in source or "<h2" in source)
    )


def _read(page: str, spans: list[tuple[int, int]], unwanted: list[_Part]) -> MainContent:
    pieces = [""]
    cuts = _outermost(unwanted)[::-1]
    for start, end in spans:
        while cuts and cuts[-1].start < end:
            cut = cuts.pop()
            pieces.append(page[start : cut.start])
            start = max(start, cut.end)
        pieces.append(page[start:end])
    markup, text = plain_text("<br>".join(pieces).encode())
    links = _HREF.findall(markup)
    if len(text) < _LITTLE_TEXT:
        links += _SOURCE.findall(markup)
    empty = len(links) <= 2 and (
        len(text) < _NO_TEXT or (len(text) < _PLACEHOLDER_TEXT and _PLACEHOLDER.search(markup) is not None)
    )
    return MainContent(text, links, empty)
