"""Families: URLs that a site could go on making for ever, known by their form and their referrer's.

To be in a family is no fault. It only means that what the page yields is looked at.
"""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from sitemapcrawl.urls.dated import DATE, date_shape, far_date

_CHAIN_DEPTH = 30  # paths that end in a number are so common that only long chains of them are looked at
_MOST_CHOICES = 50  # a smaller number may be a filter's value
_FAR = "98765400"  # a multiple of the usual page sizes
_PAST_FAR = r"98765(?!400)[4-9]\d\d"

_PAGE_NAMES = (
    r"(?:\w*(?:page|offset)(?:_?(?:no|num|number|index))?|paged|pg|(?:limit)?start|first|skip|seite|pagina)"
)
PAGING = re.compile(
    rf"(?:[?&;]{_PAGE_NAMES}=|/(?:page|seite|pagina)[-_/]?)(-?\d+)(?=$|[&/?.])", re.IGNORECASE
)
SORTING = re.compile(
    r"[?&](?:\w*sort\w*|order(?:_?by)?|dir|direction|per_?page|limit|(?-i:C|O))=", re.IGNORECASE
)
NUMBER = re.compile(r"(?<==)-\d+|\d+")
_FOUR_DIGITS = re.compile(r"[0-9]{4}")
_DIGIT = re.compile(r"[0-9]")
_CHOICES = re.compile(r"[,|+]|%2C|%7C", re.IGNORECASE)
_SPECIAL = re.compile(r"[.^$*+?()\[\]{}|\\]")


class Kind(Enum):
    DATED = auto()  # a date, linked from another or from its own folder: calendars
    PAGED = auto()  # a page number
    NUMBERED = auto()  # its referrer's URL with another number
    FILTERED = auto()  # one filter on its referrer's path. These are few, and are never cut.
    COMBINED = auto()  # several filters, or a sort order
    DEEPER = auto()  # below its referrer, or with a segment twice


class Family(NamedTuple):
    kind: Kind
    name: str
    group: str  # its families share an allowance of pages that yield nothing
    pattern: str  # a regular expression that finds its URLs, for the user


@lru_cache(maxsize=2048)
def family_of(url: str, referrer: str, depth: int) -> Family | None:
    here, there = local(url), local(referrer)
    if not referrer or "/!ut/" in here:
        return None
    path, _, query = here.partition("?")
    if query or _DIGIT.search(path):
        if family := _dated(here, there) or _queried(here, there) or _paged(here):
            return family
        if (query or depth >= _CHAIN_DEPTH) and (step := _changed_number(here, there)):
            return _series(Kind.NUMBERED, here, step.span())
    if _is_deeper(path, there.partition("?")[0]):
        return Family(Kind.DEEPER, f"deeper {_top(path)}", "deeper", f"{escape(_top(path))}.")
    return None


def far_member(kind: Kind, url: str, referrer: str) -> tuple[str, str]:
    """A URL of the family that no finite site has, and a pattern for a link that leads on from it."""
    here, there = local(url), local(referrer)
    origin = url.removesuffix(here)
    if kind is Kind.DATED:
        far, onward = far_date(here, there)
        return origin + far, onward
    if kind is Kind.DEEPER:
        folder, _, leaf = here.partition("?")[0].rpartition("/")
        return f"{origin}{folder}{('/' + folder.rpartition('/')[2]) * 8}/{leaf}", ""
    paging = PAGING.search(here)
    step = _changed_number(here, there)
    start, end = paging.span(1) if paging else step.span() if step else (len(here), len(here))
    return origin + here[:start] + _FAR + here[end:], _PAST_FAR


def local(url: str) -> str:
    """The path and query."""
    return url if url.startswith("/") else url[url.find("/", 8) :]


def listing_path(url: str) -> str:
    """The path that all the pages, filters and orders of one list share."""
    return PAGING.sub("", local(url).partition("?")[0]).rstrip("/")


def filters(url: str) -> set[str]:
    """Each name=value of the query but the page number; one for each value, where a parameter has several."""
    pairs = (pair.partition("=") for pair in url.partition("?")[2].split("&") if not PAGING.match("&" + pair))
    return {f"{name}={value}" for name, _, values in pairs if name for value in _CHOICES.split(values)}


def repeats_segment(path: str) -> bool:
    segments = path.strip("/").split("/")
    return len(set(segments)) < len(segments)


def escape(text: str) -> str:
    """Like `re.escape`, but easier to read, and fit for a literal string in TOML."""
    return _SPECIAL.sub(r"\\\g<0>", text).replace("'", r"\x27")


def _dated(here: str, there: str) -> Family | None:
    if not _FOUR_DIGITS.search(here):
        return None
    path, _, query = here.partition("?")
    last = path.rstrip("/").rpartition("/")[2]
    is_article = not query and "-" in last and not DATE.search("/" + last)
    if is_article or not DATE.search(here) or not (_top(here) == _top(there) or DATE.search(there)):
        return None
    shape = date_shape(escape(path))
    names = sorted({pair.partition("=")[0] for pair in query.split("&")})
    pattern = shape + (r"\?" if query else "$")
    return Family(Kind.DATED, f"dated {shape} {names}", f"dated {date_shape(_top(there))}", pattern)


def _queried(here: str, there: str) -> Family | None:
    if "?" not in here or (path := listing_path(here)) != listing_path(there):
        return None
    own, others = filters(here), filters(there)
    step = _changed_number(here, there)
    if len(own - others) > 1 or (step and own != others and abs(int(step[0][:18])) >= _MOST_CHOICES):
        return None
    if len(own) > 1 or SORTING.search(here):
        names = sorted(pair.partition("=")[0] for pair in own)
        pattern = escape(path) + (r"/?\?" if PAGING.search(here.partition("?")[0]) is None else r"/.*\?")
        return Family(Kind.COMBINED, f"list {path} {names}", f"list {path}", pattern)
    if step or PAGING.search(here):
        return None
    return Family(Kind.FILTERED, f"list {path}", f"list {path}", "")


def _paged(here: str) -> Family | None:
    paging = PAGING.search(here)
    return _series(Kind.PAGED, here, paging.span(1)) if paging else None


def _series(kind: Kind, here: str, span: tuple[int, int]) -> Family:
    pattern = rf"{escape(here[: span[0]])}-?\d+{escape(here[span[1] :])}$"
    return Family(kind, f"series {pattern}", f"series {_top(here)}", pattern)


def _changed_number(here: str, there: str) -> re.Match[str] | None:
    if NUMBER.sub("0", here) != NUMBER.sub("0", there):
        return None
    pairs = zip(NUMBER.finditer(here), NUMBER.findall(there), strict=False)
    changed = [own for own, other in pairs if own[0] != other]
    return changed[0] if len(changed) == 1 else None


def _is_deeper(path: str, other: str) -> bool:
    if path.count("/") < 3:
        return False
    return (path.count("/") > other.count("/") and _top(path) == _top(other)) or repeats_segment(path)


def _top(here: str) -> str:
    """The first folder, or else the root's file."""
    path = here.partition("?")[0]
    return path[: path.find("/", 1) + 1] or path
