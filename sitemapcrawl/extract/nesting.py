"""A limit on the depth of markup, as a scan's time and memory grow with its square.

Like a browser, it keeps what lies too deep and drops only the nesting.
"""

import re
from collections import Counter

from sitemapcrawl.extract.main_content import has_more_parts

MAX_DEPTH = 256
_LEAST_DEPTH = 32
_COUNTED_FROM = 65_536
_MOST_COPIED = 100_000_000
_SUSPECT_DEPTH = 2000
_STRIDE = 32_768
_SAMPLE = 2048

# A tag, but for those that are void, hold only text, or end where the next one starts.
_NESTING_TAG = re.compile(
    rb"<(/?)(?!(?:a|p|li|d[dt]|t[dhr]|option|w?br|hr|img|input|area|base|link|meta|i?frame|source|embed"
    rb"|script|style|title|textarea)[\s/>])([a-z][^\s/<>]*+)",
    re.IGNORECASE,
)


def limit_nesting(body: bytes, *, has_main: bool) -> bytes:
    size = len(body)
    if size <= _STRIDE:
        return body
    # The pass copies each part of the page, so parts that are left open copy the rest of it many times.
    if _looks_deep(body) or (
        size > _COUNTED_FROM and has_more_parts(body, _MOST_COPIED // size, has_main=has_main)
    ):
        return _flattened(body, min(MAX_DEPTH, max(_LEAST_DEPTH, _MOST_COPIED // size)))
    return body


def _looks_deep(body: bytes) -> bool:
    """An estimate from samples, since counting every tag would cost as much as reading the page."""
    surplus = 0
    for start in range(_STRIDE - _SAMPLE, len(body), _STRIDE):
        surplus += sum(-1 if end else 1 for end, _ in _NESTING_TAG.findall(body, start, start + _SAMPLE))
        if surplus * (_STRIDE // _SAMPLE) > _SUSPECT_DEPTH:
            return True
    return False


def _flattened(body: bytes, depth: int) -> bytes:
    stack: list[bytes] = []
    open_names: Counter[bytes] = Counter()

    def visit(tag: re.Match[bytes]) -> bytes:
        name = tag[2].lower()
        if not tag[1]:
            stack.append(name)
            open_names[name] += 1
            return tag[0] if len(stack) <= depth else b"<wbr"
        if not open_names[name]:
            return tag[0]
        while (closed := stack.pop()) != name:
            open_names[closed] -= 1
        open_names[name] -= 1
        return tag[0] if len(stack) < depth else b"<wbr"

    return _NESTING_TAG.sub(visit, body)
