"""When a family of URLs is a trap: it has long yielded nothing, and there is reason to think it endless.

A page is barren if it has no text and no link that is new to its family. A run of barren pages is not
enough for a cut, as real pages may differ only in a number or a picture.
"""

import re
import struct
from dataclasses import dataclass, field
from enum import IntFlag, auto
from html import unescape
from typing import NamedTuple

from sitemapcrawl.policy.novelty import Offering, words_of
from sitemapcrawl.urls.dated import MONTH, is_future
from sitemapcrawl.urls.families import Kind
from sitemapcrawl.urls.scope import Scope

# (barren pages in the whole group, barren pages in a row that one family is then allowed). The more a
# group has wasted, the less each of its families gets, so that a hundred of them cost little more than one.
_PATIENCE = {
    Kind.DATED: ((0, 370), (450, 120), (750, 12)),
    Kind.PAGED: ((0, 100), (250, 5)),
    Kind.NUMBERED: ((0, 300), (500, 20)),
    Kind.COMBINED: ((0, 150), (250, 3)),
    Kind.DEEPER: ((0, 100), (200, 3)),
}
COMBINED_ALLOWANCE = _PATIENCE[Kind.COMBINED][-1][0]
_PATIENCE_A_YIELD = 20  # that a combination earns with each page of new text
_INVITED_DAYS = 250  # barren in a row, though linked from months that were not
_WARM_UP = 2  # the first pages of a family are always new
_MANY_LISTS = 30
_NEXT_PROBE = 8  # times the run of barren pages at the last one

_EMPTY = re.compile(
    r"\b(?:no|0|zero) (?:more |further |upcoming |matching |scheduled )?"
    r"(?:results?|events?|posts?|items?|entries|products?|articles?|matches|records|appointments|stories)\b"
    r"|\bnothing (?:\w+ )?(?:found|here|scheduled|planned|to (?:show|see|display))|\bnot found\b"
    r"|\bkeine (?:ergebnisse|termine|veranstaltungen|einträge|treffer)|\baucun (?:résultat|événement|article)"
    r"|\b(?:no hay|sin) (?:resultados|eventos|entradas)",
    re.IGNORECASE,
)
_NAMES_MONTH = re.compile(rf"\b{MONTH}\b", re.IGNORECASE)
_MONTH_GRID = 28  # numbers


class Trait(IntFlag):
    BARREN = auto()
    NEW_LINKS = auto()
    EMPTY = auto()  # it says that it has nothing to show
    HOLLOW = auto()  # it shows by itself that its family has run past its end
    SOFT_404 = auto()
    SESSION = auto()  # its URL has what is known to be a session id


class Sketch(NamedTuple):
    """What is kept of a page, for the ledger and for a later 304."""

    traits: Trait = Trait(0)
    fingerprint: int = 0  # of what it offers; 0 where that was not looked at
    under_any_token: int = 0  # its fingerprint apart from a possible session id

    def pack(self) -> bytes:
        return struct.pack("<Bqq", *self) if any(self) else b""

    @classmethod
    def unpack(cls, packed: bytes) -> "Sketch":
        if not packed:
            return cls()
        traits, *rest = struct.unpack("<Bqq", packed)
        return cls(Trait(traits), *rest)


def is_exempt(scope: Scope, url: str) -> bool:
    rule = scope.rule_for(url)
    return bool(rule and rule.follow)


def emptiness(kind: Kind, url: str, text: str, page: Offering, now: float) -> Trait:
    is_empty = _EMPTY.search(text) is not None
    traits = Trait.EMPTY if is_empty else Trait(0)
    if kind is Kind.DATED:
        # An empty day in the past may be a gap in an archive.
        is_hollow = is_future(url, now) and bool(
            is_empty or len(page.numerals) >= _MONTH_GRID or _NAMES_MONTH.search(text)
        )
    else:
        is_hollow = is_empty and kind is Kind.PAGED
    return traits | Trait.HOLLOW if is_hollow else traits


def patience(kind: Kind, wasted: int) -> int:
    return next(allowed for waste, allowed in reversed(_PATIENCE[kind]) if wasted >= waste)


def far_words(body: str, onward: str) -> frozenset[str] | None:
    """The words of a page that should not exist, if it links further on still."""
    if not re.search(rf"<a\s[^>]{{0,2000}}?{onward}", body, re.IGNORECASE):
        return None
    return frozenset(words_of(unescape(body)))


@dataclass(slots=True)
class Evidence:
    """What one worker has seen of a family since it last yielded."""

    yields: int = 0  # pages with new text, ever
    doubted: int = 0
    barren: int = 0
    hollow: int = 0
    common_words: set[str] | None = None
    lists: set[int] = field(default_factory=set)  # the different lists of known links
    far_words: frozenset[str] | None = None  # of a far member, where the site has one
    probed_at: int = 0

    def doubts_yield(self, streak: int) -> bool:
        """To a worker that has just joined or resumed, even the empty page is new."""
        if streak <= self.barren or self.doubted >= _WARM_UP:
            return False
        self.doubted += 1
        return True

    def add_yield(self, *, text: bool) -> None:
        self.yields += text
        self.barren = self.hollow = 0
        self.common_words = None
        self.lists.clear()

    def add_barren(self, sketch: Sketch, words: list[str] | None, *, may_be_list: bool) -> None:
        self.barren += 1
        self.hollow += Trait.HOLLOW in sketch.traits
        if words is not None:
            self.common_words = set(words) if self.common_words is None else self.common_words & set(words)
        if may_be_list and len(self.lists) < _MANY_LISTS:
            self.lists.add(sketch.fingerprint)

    def shows_endless(self, kind: Kind) -> bool:
        if kind is Kind.COMBINED or self.recombines() or self.hollow * 4 > self.barren:
            return True
        # Real pages that differ only in a number have words that the page past their end lacks.
        far, common = self.far_words, self.common_words
        return far is not None and common is not None and common <= far

    def recombines(self) -> bool:
        """Filters in the path: ever other selections of the same links."""
        return len(self.lists) >= _MANY_LISTS

    def wants_probe(self, streak: int) -> bool:
        return self.far_words is None and streak >= self.probed_at * _NEXT_PROBE

    def invited_patience(self, kind: Kind, wasted: int) -> int | None:
        """Barren pages allowed among those that pages with something new link to. None means all."""
        if kind is Kind.DATED and self.yields <= _WARM_UP:
            return _INVITED_DAYS
        if kind is Kind.COMBINED or self.recombines():
            earned = _PATIENCE_A_YIELD * self.yields if kind is Kind.COMBINED else 0
            return min(patience(kind, wasted) + earned, patience(kind, 0))
        return None
