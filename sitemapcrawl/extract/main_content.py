"""A page's main content: its text and links, without the frame that the whole site shares.

The one pass returns the source of the body, and of each element that may be the main content or no
part of it. Cutting those out and dropping the tags costs far less than a string for each text node.
"""

import re
from html import unescape
from typing import NamedTuple

from frostwork import Item, Page

_NEVER_CONTENT = ("script", "style", "template", "nav")
_FRAME_ROLES = ("banner", "contentinfo", "navigation", "search")
_FRAME_NAMES = ("header", "footer", "nav", "navbar", "navigation", "menu", "sidebar", "breadcrumbs")
_FRAME_IDS = ("masthead", "colophon", "topbar")
_FRAME_CLASSES = ("header", "footer", "site-header", "site-footer", "navbar", "sidebar", "breadcrumbs")
# Each test behind an attribute's presence is skipped for the many elements that lack it.
_PARTS = ", ".join(
    (
        f":is(main, header, footer, aside, noscript, {', '.join(_NEVER_CONTENT)})",
        f"[role]:is({', '.join(f'[role={role} i]' for role in ('main', 'complementary', *_FRAME_ROLES))})",
        "[id]:is(div, ul, table, td):is({})".format(
            ", ".join([*(f"[id$={name} i]" for name in _FRAME_NAMES), *(f"#{id_}" for id_ in _FRAME_IDS)])
        ),
        f"div:is({', '.join(f'.{name}' for name in _FRAME_CLASSES)})",
    )
)

_OPENING = re.compile(r"""<([^\s/>]*)(?:[^>]*?\srole\s*=\s*["']?(\w+))?""", re.IGNORECASE)
_ARTICLE = re.compile(r"<(/?)article[\s>]")
_COPYRIGHT = re.compile(r"©|&copy;|&#169;|[Cc]opyright")
_COMMENT = re.compile(rb"<!--(?:-?>|.*?(?:--!?>|\Z))", re.DOTALL)
_TAGS = re.compile(rb"<[a-zA-Z/!?][^>]*+>?\s*+(?:<[a-zA-Z/!?][^>]*+>\s*+)*+")
_QUOTING_TAG = re.compile(rb"""<[a-zA-Z/!?](?:[^>=]++|=\s*+(?:"[^"]*+"|'[^']*+')?)*+>?""")
_TO_SPACE = bytes.maketrans(b"\t\n\f\r", b"    ")
_SPACES = re.compile(rb"   *")
_HREF = re.compile(rb"""=(?<=[hH][rR][eE][fF]=)["']?([^"'#\s>]*+(?:(?<=&)#[^"'\s>]*+)?)""")
_SOURCE = re.compile(rb"""src=["']?([^"'\s>]*+)""", re.IGNORECASE)

_LITTLE_TEXT = 500  # bytes; on such a page, the pictures and frames are the content


class MainContent(NamedTuple):
    text: str
    links: list[bytes]  # as written, without fragments
    empty: bool  # nothing but the frame, or next to nothing


def add_selectors(page: Page) -> None:
    page.field("body", "body").field_all("parts", _PARTS)


def read_main_content(item: Item) -> MainContent:
    body: str = item.get("body") or ""
    parts = _locate(body, item.get_all("parts"))
    mains = _outermost([part for part in parts if part.kind == "main"])
    spans = [(main.start, main.end) for main in mains] or [(0, len(body))]
    text, links = _read(body, spans, _unwanted(body, parts, mains))
    empty = len(text) < 50 and len(links) <= 2
    if not text and not links:
        # The markup misled us, and pages that differ must not look alike.
        text, links = _read(body, [(0, len(body))], [part for part in parts if part.kind == "code"])
    return MainContent(text, links, empty)


class _Part(NamedTuple):
    start: int
    end: int
    kind: str  # main, code, frame, or maybe: an element that an article has as well as a site


def _locate(body: str, sources: list[str]) -> list[_Part]:
    parts = []
    start = -1
    for source in sources:
        opening = _OPENING.match(source)
        if opening is None or (found := body.find(source, start + 1)) < 0:
            continue  # it is in the head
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


def _outermost(parts: list[_Part]) -> list[_Part]:
    kept: list[_Part] = []
    for part in parts:
        if not kept or part.start >= kept[-1].end:
            kept.append(part)
    return kept


def _unwanted(body: str, parts: list[_Part], mains: list[_Part]) -> list[_Part]:
    """The parts to cut. A header, footer or aside is content in an article, and most often in `main`."""
    unwanted = []
    articles = 0
    counted = mains[0].start if mains else 0
    for part in parts:
        if part.kind == "main" or (mains and not mains[0].start < part.start < mains[-1].end):
            continue
        if part.kind == "maybe":
            articles += sum(-1 if end else 1 for end in _ARTICLE.findall(body, counted, part.start))
            counted = part.start
            if articles > 0 or (mains and not _is_site_frame(body[part.start : part.end])):
                continue
        unwanted.append(part)
    return unwanted


def _is_site_frame(source: str) -> bool:
    """Some themes put the whole page in `main`."""
    return "<h1" not in source and ("<nav" in source or _COPYRIGHT.search(source) is not None)


def _read(body: str, spans: list[tuple[int, int]], unwanted: list[_Part]) -> tuple[str, list[bytes]]:
    pieces = [""]
    cuts = _outermost(unwanted)[::-1]
    for start, end in spans:
        while cuts and cuts[-1].start < end:
            cut = cuts.pop()
            pieces.append(body[start : cut.start])
            start = max(start, cut.end)
        pieces.append(body[start:end])
    markup = _COMMENT.sub(b"", "<br>".join(pieces).encode())

    text = _text(markup)
    links = _HREF.findall(markup)
    if len(text) < _LITTLE_TEXT:
        links += _SOURCE.findall(markup)
    return text, links


def _text(markup: bytes) -> str:
    """The words, with one space between them, wherever tags or white space were."""
    text = _TAGS.sub(b" ", markup)
    if b">" in text:  # it may have stood in an attribute, which only the slower pattern minds
        text = _QUOTING_TAG.sub(b" ", markup)
    if b"&" in text:
        text = text.replace(b"&nbsp;", b" ").replace(b"&lt;", b"<").replace(b"&gt;", b">")
        if b"&" in text:
            text = unescape(text.decode()).encode()
    if not text.isascii():
        text = text.replace(b"\xc2\xa0", b" ")
    return _SPACES.sub(b" ", text.translate(_TO_SPACE)).strip().decode()
