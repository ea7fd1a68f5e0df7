"""A page's images: each element's own address, and the largest candidate of each srcset."""

import re
from collections.abc import Iterator, Mapping

from frostwork import Page

from sitemapcrawl.extract.clues import Clues
from sitemapcrawl.urls.trackers import is_tracker

MAX_IMAGES = 1000  # Google's limit for one entry

_LAZY_SOURCES = ("data-src", "data-lazy-src", "data-original", "data-lazy", "data-echo", "data-cfsrc")
_LAZY_SETS = ("data-srcset", "data-lazy-srcset")
_SET_FIELDS = {name: f"@{name}" for name in ("srcset", *_LAZY_SETS)}
_IMG_FIELDS = _SET_FIELDS | {name: f"@{name}" for name in ("src", "width", "height", "style", *_LAZY_SOURCES)}

# HTML's srcset grammar: a URL may hold commas, and ends at white space or with trailing commas.
_CANDIDATE = re.compile(r"[\s,]*+(\S*[^\s,])(?:,+|\s*+([^,]*))")
_DESCRIPTOR = re.compile(r"(\d{1,9}(?:\.\d+)?)[wx]\b")
_TINY = frozenset({"0", "1", "0px", "1px"})
_TINY_STYLE = re.compile(r"(?<![\w-])(width|height)\s*:\s*[01](?:px)?\s*(?:[;!]|$)", re.IGNORECASE)
# Whole file names only: loading-dock.jpg and google-pixel.png are pictures.
_PLACEHOLDER = re.compile(
    r"/(?:(?:1x1|1px|blank|clear|empty|loader|loading|pixel|spacer|spinner|trans|transparent|ajax-loader)"
    r"(?:[-_.](?:1x1|trans))?\.(?:gif|png|svg)"
    r"|(?:[a-z]+[-_])?placeholder(?:[-_](?:image|\d+x\d+))?\.\w+)$",
    re.IGNORECASE,
)

_Attributes = Mapping[str, str | None]


def add_image_selectors(page: Page) -> None:
    page.many("media_images", "img", _IMG_FIELDS)
    page.many("media_sources", "picture source", _SET_FIELDS)


def read_images(clues: Clues) -> list[str]:
    if any(name == "robots" and "noimageindex" in content.lower() for name, content in clues.metas):
        return []
    hrefs = [href for image in clues.item.get_all("media_images") for href in _image_hrefs(image)]
    hrefs += [_largest(source) for source in clues.item.get_all("media_sources")]
    urls = dict.fromkeys(map(clues.address, dict.fromkeys(hrefs)))
    return [url for url in urls if url and url != clues.url and not _is_filler(url)][:MAX_IMAGES]


def _image_hrefs(image: _Attributes) -> Iterator[str]:
    if _is_pixel(image):
        return
    lazy = _first(image, _LAZY_SOURCES)
    # Beside a lazy-loading attribute, src and srcset hold what is shown meanwhile.
    if lazy or _first(image, _LAZY_SETS):
        yield lazy
        image = {**image, "srcset": None}
    else:
        yield image["src"] or ""
    yield _largest(image)


def _first(element: _Attributes, names: tuple[str, ...]) -> str:
    for name in names:
        # data-lazy="true" is a switch, not an address.
        if (value := element[name]) and ("/" in value or "." in value):
            return value
    return ""


def _largest(element: _Attributes) -> str:
    srcset = _first(element, _LAZY_SETS) or element["srcset"]
    if not srcset:
        return ""
    candidates: list[tuple[str, str]] = _CANDIDATE.findall(srcset.strip(", \t\r\n\f"))
    return max(candidates, key=lambda candidate: _size(candidate[1]), default=("", ""))[0]


def _size(descriptor: str) -> float:
    match = _DESCRIPTOR.match(descriptor)
    return float(match[1]) if match else 1.0


def _is_pixel(image: _Attributes) -> bool:
    if image["width"] in _TINY and image["height"] in _TINY:
        # Next.js writes 0 by 0 on a responsive image whose size its styles decide.
        return not image["srcset"]
    style = image["style"]
    return bool(style) and len(set(_TINY_STYLE.findall(style or ""))) > 1


def _is_filler(url: str) -> bool:
    path = url.partition("?")[0]
    return bool(_PLACEHOLDER.match(path, path.rfind("/"))) or is_tracker(url)
