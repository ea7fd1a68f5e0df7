"""A page's JSON-LD, and the modified date in it."""

import json
import re
from collections.abc import Iterable, Iterator

MAX_NESTING = 64

_DECODER = json.JSONDecoder(strict=False)
_WRAPPER = re.compile(r"<!--|<!\[CDATA\[|\]\]>|-->|/\*|\*/|//|[\s;]")
# Their dates are not the page's.
_OTHER_TYPES = ("WebSite", "Organization", "Person", "Comment", "ImageObject", "BreadcrumbList")


def parse_json_ld(blocks: Iterable[str]) -> list[object]:
    """The blocks that parse. One that is broken, or nested too deep, hides no other."""
    parsed = []
    for block in blocks:
        start = 0
        while wrapper := _WRAPPER.match(block, start):
            start = wrapper.end()
        try:
            value, _ = _DECODER.raw_decode(block, start)
        except (ValueError, RecursionError):
            continue
        if _within(value, MAX_NESTING):
            parsed.append(value)
    return parsed


def modified_dates(value: object) -> Iterator[str]:
    """The `dateModified` of the page and of its main subject, not of what it lists or quotes."""
    if isinstance(value, list):
        for inner in value:
            yield from modified_dates(inner)
    elif isinstance(value, dict):
        date = value.get("dateModified")
        if isinstance(date, dict):
            date = date.get("@value")
        if isinstance(date, str) and value.get("@type") not in _OTHER_TYPES:
            yield date
        for key in ("@graph", "mainEntity", "mainEntityOfPage"):
            yield from modified_dates(value.get(key))


def _within(value: object, depth: int) -> bool:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return depth > 0 and all(_within(inner, depth - 1) for inner in value)
    return True
