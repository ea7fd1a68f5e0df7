"""The validator's short cut: passes over a file's leading run of plain, faultless entries, a block at a time.

It reports nothing. From the first block with anything in it that it cannot vouch for, the parser takes over.
"""

import re
from collections import deque
from collections.abc import Iterator
from datetime import datetime
from itertools import chain

from sitemapcrawl.policy.lastmod import DAY, day_text
from sitemapcrawl.sitemap import values
from sitemapcrawl.sitemap.values import Place
from sitemapcrawl.urls.scope import MAX_URL_LENGTH

_SPACE = "[ \t\n]*+"
_HEAD = re.compile(
    rf"""(?:<\?xml[-\w"'=. ]*\?>)?{_SPACE}(?:<!--[^<>]*-->{_SPACE})?"""
    rf"""<urlset(?:[ \t\n]+[\w:]+="[^"<>]*")+{_SPACE}>""".encode()
)
_END = b"</url>"
# Only what needs no second look: no fragment, no character reference, no space around a value.
# An empty alternative is quicker than `?`, and one set of characters than a choice between escapes.
_ENTRY = re.compile(
    rf"{_SPACE}<url>{_SPACE}<loc>([A-Za-z0-9\-._~!$'()*+,;=:@/?%&]++)</loc>{_SPACE}"
    rf"(?:<lastmod>({values.DAY}(?:{values.TIME}(?:{values.ZONE})|))</lastmod>{_SPACE}|)"
    rf"(?:<changefreq>(?:{'|'.join(values.CHANGEFREQS)})</changefreq>{_SPACE}|)"
    rf"(?:<priority>(?:0|1|0\.[0-9]+|1\.0+)</priority>{_SPACE}|)</url>"
)
_BAD_ESCAPE = re.compile("%(?![0-9A-Fa-f][0-9A-Fa-f])")


class Skimmer:
    def __init__(self, place: Place | None, now: float, most_entries: int) -> None:
        self.place = place  # if there is none, the first entry sets it
        self.seen: set[int] = set()  # a hash of each URL passed over
        self._lastmod_problem = values.past_date(now)
        self._yesterday = day_text(now - DAY)
        self._most_entries = most_entries

    def skim(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        """The file for the parser, with only the line breaks left of the entries passed over."""
        rest = next(chunks, b"")
        head = _HEAD.match(rest)
        if not head:
            return chain([rest], chunks)
        rest = rest[head.end() :]
        lines = 0
        while (end := rest.rfind(_END)) >= 0:
            block = rest[: end + len(_END)]
            if not self._accept(block.decode("latin-1")):
                break
            lines += block.count(b"\n")
            rest = rest[len(block) :] + next(chunks, b"")
        return chain([head[0], b"\n" * lines, rest], chunks)

    def _accept(self, block: str) -> bool:
        if not _ENTRY.match(block):
            return False
        pieces = _ENTRY.split(block)
        between, urls, lastmods = pieces[0::3], pieces[1::3], set(pieces[2::3]) - {None}
        if any(between) or not self._are_past(lastmods):
            return False
        lines = "\n" + "\n".join(urls)
        if "&" in lines:
            if lines.count("&") != lines.count("&amp;"):
                return False
            urls = lines.replace("&amp;", "&").split()
        if _BAD_ESCAPE.search(lines) or values.url_problem(urls[0]):
            return False
        place = self.place or Place(urls[0], whole_host=True)
        hashes = set(map(hash, urls))
        faultless = (
            lines.count("\n" + place.folder.replace("&", "&amp;")) == len(urls)
            and not values.DOT_SEGMENT.search(lines)
            and max(map(len, urls)) <= MAX_URL_LENGTH
            and len(hashes) == len(urls) <= self._most_entries - len(self.seen)
            and self.seen.isdisjoint(hashes)
        )
        if faultless:
            self.place = place
            self.seen |= hashes
        return faultless

    def _are_past(self, dates: set[str]) -> bool:
        try:
            deque(map(datetime.fromisoformat, dates), maxlen=0)
        except ValueError:
            return False
        # A day before yesterday is past in every zone.
        return not any(map(self._lastmod_problem, filter(self._yesterday.__le__, dates)))
