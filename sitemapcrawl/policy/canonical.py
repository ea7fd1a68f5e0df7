"""Whether a page's canonical is to be believed, and which URLs are two names of one page."""

import re
from collections.abc import Callable
from typing import NamedTuple

from sitemapcrawl.records.reasons import Reason

# The site's owner, or the user, chose to keep these out. A page that names one goes with it.
_CHOSEN = frozenset({Reason.NOINDEX, Reason.ROBOTS, Reason.CANONICAL, Reason.DENIED, Reason.RULE})
_INDEX_FILE = re.compile(
    r"(?<=/)(?:index|default)\.(?:[sx]?html?|php|aspx?|jsp|cfm)(?=\?|$)|\?$", re.IGNORECASE
)
_LONGEST_CHAIN = 50


class Node(NamedTuple):
    reason: str | None
    target_key: int | None  # of its redirect, or its canonical


Lookup = Callable[[int], Node | None]


def canonical_fault(key: int, target_key: int | None, lookup: Lookup) -> str:
    """Why the canonical that a page names is ignored; or an empty string."""
    if target_key is None:
        return "is not a URL that can be crawled"
    passed_a_page = False
    for _ in range(_LONGEST_CHAIN):
        if target_key == key:
            return "is part of a loop" if passed_a_page else "redirects back to the page"
        node = lookup(target_key) or Node(Reason.UNLINKED, None)
        if node.reason is None:
            passed_a_page = True  # it is listed, unless it gives way to a page that is
        elif node.reason != Reason.REDIRECT:
            return (
                ""
                if passed_a_page or node.reason in _CHOSEN
                else f"is not listed: {Reason(node.reason).meaning}"
            )
        if node.target_key is None:
            return ""
        target_key = node.target_key
    return "" if passed_a_page else "redirects in a loop"


def redirects_for_ever(key: int, lookup: Lookup) -> bool:
    seen: set[int] = set()
    while key not in seen and len(seen) < _LONGEST_CHAIN:
        seen.add(key)
        node = lookup(key)
        if node and node.reason == Reason.REDIRECT_LOOP:
            return True
        if node is None or node.reason != Reason.REDIRECT or node.target_key is None:
            return False
        key = node.target_key
    return True


def shorter_twin(url: str) -> str:
    """The folder for its index file, or the URL without a bare `?`; else an empty string."""
    path_end = url.find("?") + 1 or len(url)
    found = _INDEX_FILE.search(url, max(0, path_end - 15))
    return url[: found.start()] + url[found.end() :] if found and found.start() < path_end else ""
