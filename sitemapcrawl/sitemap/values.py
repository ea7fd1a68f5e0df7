"""Checks of single values. Each returns what is wrong, as the end of a sentence, or an empty string."""

import re
from collections.abc import Callable
from datetime import UTC, datetime
from functools import lru_cache
from typing import get_args

from ada_url import URL

from sitemapcrawl.options.model import Changefreq
from sitemapcrawl.sitemap.reader import XML_SPACE
from sitemapcrawl.urls.scope import MAX_URL_LENGTH

Check = Callable[[str], str]

NEWS_SECONDS = 2 * 24 * 3600  # how long an article is news
CLOCK_SLACK = 600  # seconds by which the writer's clock may differ from ours
_EARLIEST_ZONE = 14 * 3600  # a day begins this much sooner there than in UTC

DOT_SEGMENT = re.compile(r"/(?:\.|%2[Ee]){2}(?![\w.])")
OUTSIDE_FOLDER = "is outside the sitemap's folder"
CHANGEFREQS: tuple[str, ...] = get_args(Changefreq)

_CHARACTER = r"A-Za-z0-9\-._~!$&'()*+,;=:@"
_REST = rf"(?:[{_CHARACTER}/?]++|%[0-9A-Fa-f]{{2}})*+"
_ABSOLUTE = re.compile(r"https?://[^/?#]", re.IGNORECASE)
_ESCAPED = re.compile(rf"((?i:https?)://[{_CHARACTER}%\[\]]++){_REST}(?:#{_REST})?", re.ASCII)
_is_origin = lru_cache(maxsize=256)(URL.can_parse)
DAY = "[0-9]{4}-[0-9]{2}-[0-9]{2}"
TIME = r"T[0-9]{2}:[0-9]{2}:[0-9]{2}(?:\.[0-9]+|)"
ZONE = "Z|[+-](?:(?:0[0-9]|1[0-3]):[0-5][0-9]|14:00)"
_DATE = re.compile(f"{DAY}(?P<time>{TIME}(?P<zone>{ZONE})?)?")
_DECIMAL = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)", re.ASCII)
_INTEGER = re.compile(r"\+?\d+", re.ASCII)


def url_problem(text: str) -> str:
    url = text.strip(XML_SPACE)
    if match := _ESCAPED.fullmatch(url):
        return "" if _is_origin(match[1]) else "has an invalid host or port"
    if _ABSOLUTE.match(url):
        return "has characters that must be percent-encoded"
    return "is not an absolute http or https URL"


def loc_problem(text: str) -> str:
    if len(text.strip(XML_SPACE)) > MAX_URL_LENGTH:
        return f"is too long, at more than {MAX_URL_LENGTH:,} characters"
    return url_problem(text)


def date_problem(text: str) -> str:
    match = _DATE.fullmatch(text.strip(XML_SPACE))
    if not match:
        return "is not a date such as 2024-05-31 or 2024-05-31T18:30:00+02:00"
    if match["time"] and not match["zone"]:
        return "has a time without a time zone"
    try:
        datetime.fromisoformat(match[0])
    except ValueError:
        return "is a date or time that does not exist"
    return ""


def instants(text: str) -> tuple[float, float]:
    """The first and the last moment that a valid date may mean. A day with no zone may be anyone's day."""
    moment = datetime.fromisoformat(text.strip(XML_SPACE))
    if moment.tzinfo:
        return (exact := moment.timestamp()), exact
    midnight = moment.replace(tzinfo=UTC).timestamp()
    return midnight - _EARLIEST_ZONE, midnight + 24 * 3600


def past_date(now: float) -> Check:
    def check(text: str) -> str:
        return date_problem(text) or ("is in the future" if instants(text)[0] > now + CLOCK_SLACK else "")

    return check


def one_of(*choices: str) -> Check:
    return matching("|".join(map(re.escape, choices)), f"one of {', '.join(choices)}")


def matching(pattern: str, expected: str) -> Check:
    matches = re.compile(pattern).fullmatch
    return lambda text: "" if matches(text) else f"is not {expected}"


def number(least: float, most: float, *, whole: bool = False) -> Check:
    form, kind = (_INTEGER, "whole number") if whole else (_DECIMAL, "number")
    bounds = f"from {least:,} to {most:,}" if most < float("inf") else f"of {least:,} or more"

    def check(text: str) -> str:
        valid = form.fullmatch(text.strip(XML_SPACE)) and least <= float(text) <= most
        return "" if valid else f"is not a {kind} {bounds}"

    return check


def words(most: float = float("inf")) -> Check:
    """Text that is not empty, and not too long."""

    def check(text: str) -> str:
        if not text.strip(XML_SPACE):
            return "is empty"
        return f"has more than {most:,} characters" if len(text) > most else ""

    return check


def anything(text: str) -> str:
    return ""


class Place:
    """The host and folder that a file's entries must keep to."""

    def __init__(self, url: str, *, whole_host: bool = False) -> None:
        parsed = URL(url)
        self.origin = parsed.origin
        self.folder = self.origin + ("/" if whole_host else parsed.pathname.rpartition("/")[0] + "/")

    def problem(self, url: str) -> str:
        """For a valid URL."""
        if url.startswith(self.folder) and not DOT_SEGMENT.search(url):
            return ""
        parsed = URL(url)
        if parsed.origin != self.origin:
            return f"has another scheme, host or port than {self.origin}"
        if not (parsed.origin + parsed.pathname).startswith(self.folder):
            return f"{OUTSIDE_FOLDER}, {self.folder}"
        return ""
