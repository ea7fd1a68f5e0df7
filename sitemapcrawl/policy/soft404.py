"""Soft 404s: a site answers 200 with its not-found page."""

import re
from typing import NamedTuple

from sitemapcrawl.policy.novelty import words_of
from sitemapcrawl.records.content import Content
from sitemapcrawl.urls.families import local

PROBE = "sitemapcrawl-no-such-page"

_SHORT = 200  # characters; a page that explains the error, and is not one, says more
_PHRASE = (
    r"not found|(?:not|n't|n\u2019t|cannot) (?:be found|find|exist)|no such (?:page|file|product|item)"
    r"|nicht gefunden|introuvable|non trouv[ée]+|no encontrad[ao]|non trovat[ao]|não encontrad[ao]"
    r"|niet gevonden|nie znalezion[ao]|не найден[ао]?|見つかりません|找不到|不存在"  # noqa: RUF001
)
_MENTIONS = re.compile(_PHRASE, re.IGNORECASE)
_HEADING = re.compile(
    r"\W*(?:(?:oops|sorry|error|404)\W*)*(?:(?:th(?:e|is|at) )?"
    r"(?:page|file|product|item|article|post|content|seite|p[áa]gina|страница) )?"
    rf"(?:could|can?|was|does)? ?(?:{_PHRASE})\W*(?:404\W*)?",
    re.IGNORECASE,
)
_TITLE_PARTS = re.compile(r" [-|\u2013\u2014·•] ")


def says_not_found(title: str) -> bool:
    """Whether the title, less the site's name, says that and nothing more."""
    return _MENTIONS.search(title) is not None and any(map(_HEADING.fullmatch, _TITLE_PARTS.split(title)))


def is_bare_notice(content: Content, text: str) -> bool:
    """A page that only says "not found", as a part of a site may while the rest answers 404."""
    if len(text) > _SHORT or not _MENTIONS.search(text):
        return False
    return says_not_found(content.title) or _HEADING.fullmatch(text) is not None


class NotFoundPage(NamedTuple):
    """What the site answered, with 200, for a URL that cannot exist."""

    digest: int
    title: str
    words: set[str]
    admits_it: bool

    @classmethod
    def of(cls, url: str, content: Content, text: str, *, redirected: bool) -> "NotFoundPage | None":
        """None for an app's shell, or a redirect to some real page, which other real pages may equal."""
        admits_it = _MENTIONS.search(f"{content.title} {text}") is not None
        if not admits_it and (redirected or content.shell or not text):
            return None
        return cls(content.digest, content.title, _own_words(url, content, text), admits_it)

    def matches(self, url: str, content: Content, text: str) -> bool:
        if content.digest == self.digest:
            return True
        if not self.admits_it or not _MENTIONS.search(f"{content.title} {text[:2000]}"):
            return False
        # It may name the URL, suggest other pages, or carry a request id.
        same_title = content.title == self.title and says_not_found(self.title)
        echoed = {*words_of(local(url)), *words_of(PROBE)}
        return same_title or _own_words(url, content, text) - echoed == self.words - echoed


def _own_words(url: str, content: Content, text: str) -> set[str]:
    return set(words_of(f"{content.title} {text}")) - set(words_of(local(url)))
