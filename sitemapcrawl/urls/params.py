"""Stripping what names a visit and not a page: tracking parameters and session ids."""

import re
from collections.abc import Iterable
from fnmatch import translate
from urllib.parse import unquote_plus

TRACKING = (
    *("utm_*", "gclid", "gclsrc", "gbraid", "wbraid", "dclid", "gad_source", "gad_campaignid", "srsltid"),
    *("_ga", "_gl", "fbclid", "igshid", "msclkid", "yclid", "twclid", "ttclid", "li_fat_id"),
    *("mc_cid", "mc_eid", "mkt_tok", "_hsenc", "_hsmi", "__hstc", "__hssc", "__hsfp", "hsctatracking"),
    *("pk_campaign", "pk_kwd", "pk_source", "pk_medium", "mtm_*"),
)
SESSION = (
    "jsessionid",
    "phpsessid",
    "aspsessionid*",
    "asp.net_sessionid",
    "cfid",
    "cftoken",
    "oscsid",
    "zenid",
)

# These names also select content (a story, a conference session), so the value must look like a token.
_LIKELY_SESSION = re.compile(r"(?:sid|sessid|session_?id)=[0-9a-f]{32}", re.IGNORECASE)
# Servlets put the id in a path parameter, and ASP.NET in a segment such as (X(1)S(id)).
_JSESSIONID = re.compile(r";jsessionid=[^/;]*", re.IGNORECASE)
_ASP_SESSION = re.compile(r"/\((?:[A-Z]\([\w-]+\))*S\(\w+\)(?:[A-Z]\([\w-]+\))*\)(?=/)")


def any_of(names: Iterable[str]) -> re.Pattern[str]:
    # Only * is a wildcard: brackets are common in parameter names.
    patterns = [translate(name.replace("[", "[[]")) for name in names]
    return re.compile("|".join(patterns) or "(?!)", re.IGNORECASE)


class ParamStripper:
    def __init__(self, strip: Iterable[str] = (), keep: Iterable[str] = ()) -> None:
        self._strip = any_of((*TRACKING, *SESSION, *strip))
        self._keep = any_of(keep)

    def __call__(self, url: str) -> str:
        """The URL without them. What remains keeps its order and its spelling."""
        path, mark, query = url.partition("?")
        if ";" in path and not self._keep.match("jsessionid"):
            path = _JSESSIONID.sub("", path)
        if "/(" in path:
            path = _ASP_SESSION.sub("", path)
        if not query:
            return path + mark
        kept = [pair for pair in query.split("&") if not self._goes(pair)]
        return f"{path}?{'&'.join(kept)}" if kept else path

    def _goes(self, pair: str) -> bool:
        name = unquote_plus(pair.partition("=")[0])
        return bool(self._strip.match(name) or _LIKELY_SESSION.fullmatch(pair)) and not self._keep.match(name)
