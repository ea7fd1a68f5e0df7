"""Places in a URL that hold something like a session id."""

import re
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote_plus

from sitemapcrawl.urls.dated import DATE
from sitemapcrawl.urls.families import PAGING, escape, local
from sitemapcrawl.urls.params import any_of

# Six or more letters and digits with some of each, a long number, a long run of letters, or base64.
_TOKEN = re.compile(
    r"(?<![A-Za-z0-9])(?:(?=[A-Za-z]*+\d)(?=\d*+[A-Za-z])[A-Za-z0-9]{6,}|\d{6,}|[A-Za-z]{16,}"
    r"|(?=(?:[a-z\d_-]*+[A-Z]){2})[\w-]{12,})",
    re.ASCII,
)
_LONG_VALUE = 8  # characters; a parameter's value of this length is looked at whatever it is made of
_PARAMETER = re.compile(r"[?&;]([^=&;?/]+)=([\w.%~-]+)")
_SEGMENT = re.compile(r"/([\w.=~()-]{8,})(?=/)")
_NAMES_CONTENT = re.compile(
    r"(?:id|p|q|v|uuid|guid|sku|slug|isbn|doi|name|title|query|search|file|path|url|lang|tag|category"
    r"|(?:item|product|article|post|page|photo|image|video|doc|event|user)_?(?:id)?)",
    re.IGNORECASE,
)


class Slot(NamedTuple):
    pattern: str  # finds the URLs that have something in this place
    name: str  # of the parameter; empty for a path segment
    value: str
    without: str  # the URL without it

    def removed_from(self, href: str) -> str:
        if not self.name:
            return _SEGMENT.sub(lambda found: "" if _TOKEN.search(found[1]) else found[0], href)
        found = next((found for found in _PARAMETER.finditer(href) if found[1] == self.name), None)
        return _without(href, found) if found else href


@lru_cache(maxsize=2048)
def slots_of(url: str, keep_params: tuple[str, ...]) -> list[Slot]:
    here = local(url)
    if "/!ut/" in here or not ("?" in here or ";" in here or _has_token(here.rpartition("/")[0])):
        return []
    origin = url.removesuffix(here)
    slots = []
    for found in _PARAMETER.finditer(here):
        name, value = found.groups()
        if (
            _is_token(value, found[0], _LONG_VALUE)
            and not _NAMES_CONTENT.fullmatch(name)
            and not _is_kept(name, keep_params)
        ):
            slots.append(Slot(f"[?&;]{escape(name)}=", name, value, origin + _without(here, found)))
    for found in _SEGMENT.finditer(here.partition("?")[0]):
        if _is_token(found[1], found[0]):
            pattern = f"//[^/]+{escape(here[: found.start()])}/[^/]{{8,}}/"
            slots.append(Slot(pattern, "", found[1], origin + _without(here, found)))
    return slots


@lru_cache(maxsize=1024)
def _has_token(folder: str) -> bool:
    return _TOKEN.search(folder) is not None


@lru_cache(maxsize=256)
def _is_kept(name: str, keep_params: tuple[str, ...]) -> bool:
    return any_of(keep_params).match(unquote_plus(name)) is not None


def _is_token(value: str, written: str, long_enough: int = 2048) -> bool:
    is_random = len(value) >= long_enough or _TOKEN.search(value) is not None
    return is_random and not PAGING.match(written) and not DATE.search(written)


def _without(text: str, found: re.Match[str]) -> str:
    before, after = text[: found.start()], text[found.end() :]
    return before + ("?" + after[1:] if found[0][0] == "?" and after.startswith("&") else after)
