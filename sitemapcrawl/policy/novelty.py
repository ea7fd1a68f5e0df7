"""What a page offers, without what it merely echoes of its URL, and whether any of that is new."""

import re
from collections import OrderedDict
from collections.abc import Iterable, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from sitemapcrawl.urls.dated import DATE, MONTH
from sitemapcrawl.urls.families import NUMBER, PAGING, local
from sitemapcrawl.urls.keys import hash64

_MOST_TEXT = 30_000  # characters
_MOST_REMEMBERED = 200_000  # hashes, about 15 MB
_FRESH_NUMBERS = 3  # a pager, or "showing 61 to 70", brings one or two
_FRESH_RUN = 6  # word triples in a row; where two known passages meet there are only two
_WORDS_A_LINK = 4  # a page with fewer is a list of links, whose order says nothing

_NUMERAL = re.compile(r"([a-z]{0,32}+[0-9][a-z0-9]*+)")
_WORD = re.compile(r"[^\W\d_]+")
_DATE_WORD = re.compile(rf"{MONTH}|(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?")
_PIECES = re.compile(r"[/?&;,|+]")


class Offering(NamedTuple):
    words: list[str]
    numerals: set[str]
    links: set[str]
    is_prose: bool

    def fingerprint(self) -> int:
        """The same for pages that differ only in numbers, dates and order."""
        return hash64(" ".join([*sorted(set(self.words)), *sorted(self.links)]))


class News(NamedTuple):
    text: bool
    links: bool


def words_of(text: str) -> list[str]:
    return _WORD.findall(_NUMERAL.sub(" ", text.lower()))


def offering(url: str, text: str, hrefs: Sequence[str]) -> Offering:
    here = unquote(local(url))
    parts = _NUMERAL.split(text[:_MOST_TEXT].lower())
    words = _WORD.findall(" ".join(parts[::2]))
    silent = {*words_of(here), *filter(_DATE_WORD.fullmatch, set(words))}
    is_prose = len(words) > _WORDS_A_LINK * len(hrefs)
    return Offering(
        [word for word in words if word not in silent], set(parts[1::2]), _links(here, hrefs), is_prose
    )


def _links(here: str, hrefs: Iterable[str]) -> set[str]:
    """What each link says beyond the page's own URL. One that only steps through the family says nothing."""
    shape = NUMBER.sub("0", here)
    own = {piece for piece in _PIECES.split(here) if not piece.isdigit()}
    is_dated = DATE.search(here) is not None
    links = set()
    for written in hrefs:
        href = unquote(written)
        target = local(href) if href.startswith(("http://", "https://")) else href.lstrip(".")
        if shape.endswith(NUMBER.sub("0", target)):
            continue
        rest = PAGING.sub("", target.replace(here, ""))
        if is_dated and DATE.search(rest):
            # /events/2027/03/spring-fair is news, and /events/2027/03/14 is not.
            rest = "/".join(word for word in words_of(rest) if not _DATE_WORD.fullmatch(word))
        links.add("/".join(sorted(set(_PIECES.split(rest)) - own)))
    return links - {""}


class Memory:
    """What has been offered under each name. To forget only makes a page look new, which loses nothing."""

    def __init__(self) -> None:
        self._known: OrderedDict[str, set[int]] = OrderedDict()
        self._size = 0

    def news(self, name: str, page: Offering) -> News:
        words = self.learn(name, page.words)
        numerals = self.learn(name, page.numerals)
        passage = page.is_prose and self._new_passage(name, page.words, check=not words)
        links = self.learn(name, (("link", link) for link in page.links))
        return News(bool(words) or passage or numerals >= _FRESH_NUMBERS, bool(links))

    def knows(self, name: str, things: Iterable[object]) -> bool:
        return self._known.get(name, set()).issuperset(map(hash, things))

    def learn(self, name: str, things: Iterable[object]) -> int:
        """Returns how many were new."""
        while self._size > _MOST_REMEMBERED:
            self._size -= len(self._known.popitem(last=False)[1]) + 4
        if name not in self._known:
            self._known[name] = set()
            self._size += 4  # about what an empty set weighs
        self._known.move_to_end(name)
        known = self._known[name]
        before = len(known)
        known.update(map(hash, things))
        self._size += len(known) - before
        return len(known) - before

    def _new_passage(self, name: str, words: list[str], *, check: bool) -> bool:
        """Known words in a new order."""
        triples = list(zip(words, words[1:], words[2:], strict=False))
        known = self._known[name]
        found = check and bytes(_FRESH_RUN) in bytes(hash(triple) in known for triple in triples)
        self.learn(name, triples)
        return found
