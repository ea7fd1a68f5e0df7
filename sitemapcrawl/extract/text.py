"""From markup to its text. PCRE2 takes the patterns that match most often, in a third of the time of `re`."""

import re
from functools import lru_cache
from html import unescape

import pcre2

_COMMENT = re.compile(rb"<!--(?:-?>|.*?(?:--!?>|\Z))", re.DOTALL)
# Quick, and right unless a comment or an attribute holds a >. Then it leaves the rest of that behind,
# but for a conditional comment, whose end looks like a tag. The bound keeps within PCRE2's match limit.
_TAGS = pcre2.compile(rb"(?:<[/a-zA-Z!?][^>]*+>?+[\0- ]*+){1,8}+")
_TAG_REST = re.compile(rb"""-->|["'][^"'>]*+>""")
_QUOTING_TAG = re.compile(rb"""<[a-zA-Z/!?](?:[^>=]++|=\s*+(?:"[^"]*+"|'[^']*+')?)*+>?""")
_ENTITY = re.compile(rb"(&#?\w{1,32}+;)")
_NO_BREAK = pcre2.compile(rb"&nbsp;")
_TO_SPACE = bytes.maketrans(b"\t\n\f\r", b"    ")
_SPACES = pcre2.compile(rb"   *+")


def plain_text(markup: bytes) -> tuple[bytes, str]:
    """The markup, less any comments that could be taken for tags, and its text."""
    stripped = _TAGS.sub(b" ", markup)
    # A search for one byte is many times quicker, and mostly settles it.
    if (b">" in stripped and _TAG_REST.search(stripped)) or (b"]" in markup and b"]-->" in markup):
        markup = _COMMENT.sub(b"", markup)
        stripped = _QUOTING_TAG.sub(b" ", markup)
    return markup, _readable(stripped)


def _readable(text: bytes) -> str:
    """With entities decoded, and one space for each run of white space."""
    if b"&" in text:
        pieces = _ENTITY.split(_NO_BREAK.sub(b" ", text))  # most entities are this one
        pieces[1::2] = map(_character, pieces[1::2])
        text = b"".join(pieces)
    if b"\xc2" in text:
        text = text.replace(b"\xc2\xa0", b" ")
    text = _SPACES.sub(b" ", text.translate(_TO_SPACE))
    return text.strip().decode()


@lru_cache(maxsize=1024)
def _character(entity: bytes) -> bytes:
    return unescape(entity.decode()).replace("\xa0", " ").encode()
