"""What a reply's headers say about its page."""

import re
from functools import lru_cache
from typing import Literal

from frostwork import resolve_label

from sitemapcrawl.records.reply import Reply

Kind = Literal["html", "pdf"]

_KINDS: dict[str, Kind] = {
    "text/html": "html",
    "application/xhtml+xml": "html",
    "application/pdf": "pdf",
    "application/x-pdf": "pdf",
}
# These two follow the WHATWG's MIME Sniffing standard, sections 7 and 7.1.
_UNKNOWN_TYPES = ("", "unknown/unknown", "application/unknown", "*/*")
_HTML_START = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*"
    rb"<(?:!--|(?:!doctype html|html|head|script|iframe|h1|div|font|table|a|style|title|b|body|br|p)[\s>])",
    re.IGNORECASE,
)
_CHARSET = re.compile(r""";\s*charset\s*=\s*["']?([^\s"';,]+)""", re.IGNORECASE)
_LINK = re.compile(r'<([^<>]*)>((?:"(?:[^"\\]|\\.)*"|[^",<])*)')
_LINK_PARAMETER = re.compile(r';\s*([^\s;=]+)\s*(?:=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s;]*)))?')
_REFRESH = re.compile(
    r"""\s*0+(?:\.[\d.]*)?[\s;,]+(?:url\s*=\s*)?(?:"([^"]*)|'([^']*)|(.*))""", re.IGNORECASE
)


def content_kind(content_type: str, body: bytes = b"") -> Kind | None:
    """What a reply is, by its Content-Type. Only where that is absent does the body's start decide."""
    essence = content_type.partition(";")[0].rpartition(",")[2].strip().lower()
    if essence not in _UNKNOWN_TYPES:
        return _KINDS.get(essence)
    if _HTML_START.match(body):
        return "html"
    return "pdf" if body.startswith(b"%PDF-") else None


@lru_cache(maxsize=64)
def charset(content_type: str) -> str | None:
    """The encoding that a Content-Type names, if a browser knows it."""
    found = _CHARSET.search(content_type)
    return resolve_label(found[1]) if found else None


def link_headers(reply: Reply) -> list[tuple[str, dict[str, str]]]:
    """Each link of the Link headers (RFC 8288): its target as written, and its parameters."""
    links = []
    for value in _text_values(reply, b"Link"):
        for target, rest in _LINK.findall(value):
            parameters: dict[str, str] = {}
            for name, quoted, bare in _LINK_PARAMETER.findall(rest):
                parameters.setdefault(name.lower(), quoted or bare)
            links.append((target.strip(), parameters))
    return links


def canonical_headers(reply: Reply) -> list[str]:
    return [
        target
        for target, parameters in link_headers(reply)
        # With an anchor, the link speaks of some other resource.
        if "canonical" in parameters.get("rel", "").lower().split() and "anchor" not in parameters
    ]


def refresh_header(reply: Reply) -> str:
    """Where a Refresh header with no delay leads, as written."""
    for value in _text_values(reply, b"Refresh"):
        if found := _REFRESH.match(value):
            return "".join(found.groups("")).strip()
    return ""


def _text_values(reply: Reply, name: bytes) -> list[str]:
    """Browsers read a URL in a header as UTF-8."""
    return [value.decode("utf-8", "replace") for value in reply.headers.get(name, ())]
