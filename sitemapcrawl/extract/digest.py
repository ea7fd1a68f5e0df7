"""The digest of what a reader would call the page: it moves with an edit, and with nothing else."""

import json
import re
from collections.abc import Iterable
from html import unescape

from xxhash import xxh3_64_intdigest

from sitemapcrawl.extract.main_content import MainContent
from sitemapcrawl.urls.params import ParamStripper

# Parameters that guard a form or defeat a cache. They stay in the URLs that are crawled.
_ONE_TIME = (
    *("*nonce*", "*token*", "*csrf*", "sectok", "sesskey", "*signature", "expires", "x-amz-*"),
    *("_", "cb", "cachebust*", "cache_bust*", "nocache", "rand", "rnd", "timestamp", "ts"),
)
# `v` and its like also choose a video or a page, so here the value must look like a time or a hash.
_VERSION = re.compile(r"[?&](?:(?:v|ver|version|t)=)?(?:[0-9a-f]{7,}|\d+(?:\.\d+)+)(?=&|$)")
_NOT_PLAIN = re.compile(rb"[?;&]|/\(")
_COPYRIGHT_YEARS = re.compile(r"(©|opyright|\([cC]\)) ?\d{4}(?: ?[-\u2013,] ?\d{4})*")
_TIME_AGO = re.compile(r"\b(?:\d{1,3}|an?) (?:sec(?:ond)?|min(?:ute)?|hour|day|week|month|year)s? ago")


class Digester:
    def __init__(self, strip_params: Iterable[str], keep_params: Iterable[str]) -> None:
        self._strip = ParamStripper((*_ONE_TIME, *strip_params), keep_params)

    def of_page(self, title: str, main: MainContent, data: list[object]) -> int:
        links = b"\n".join(main.links)
        if b"?" in links or b";" in links or b"/(" in links:
            links = b"\n".join(
                self._lasting(link.decode()).encode() if _NOT_PLAIN.search(link) else link
                for link in main.links
            )
        structured = json.dumps(self._lasting_data(data), sort_keys=True) if data else ""
        return digest_of(f"{title}\0{_timeless(main.text)}\0{structured}\0".encode() + links)

    def _lasting(self, href: str) -> str:
        if "&" in href:
            href = unescape(href).partition("#")[0]
        return _VERSION.sub("", self._strip(href))

    def _lasting_data(self, value: object) -> object:
        """Without the modified date, which many sites stamp on every build."""
        if isinstance(value, dict):
            return {key: self._lasting_data(inner) for key, inner in value.items() if key != "dateModified"}
        if isinstance(value, list):
            return [self._lasting_data(inner) for inner in value]
        if isinstance(value, str) and value.startswith(("http://", "https://", "/")):
            return self._lasting(value)
        return value


def digest_of(data: bytes) -> int:
    """Signed 64 bits, and never 0, which stands for none."""
    return xxh3_64_intdigest(data) - (1 << 63) or 1


def _timeless(text: str) -> str:
    """Without the words that only the calendar changes."""
    if "©" in text or "opyright" in text:
        text = _COPYRIGHT_YEARS.sub(r"\1", text)
    return _TIME_AGO.sub("", text) if " ago" in text else text
