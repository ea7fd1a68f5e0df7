"""Dates in URLs, as calendars and archives write them."""

import re
import time

MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_YEAR = r"((?:1[6-9]|2[0-4])\d\d)"
_MONTH_NUMBER = r"(?:0?[1-9]|1[0-2])"
_GAP = r"(?:[-/._]|%2F)"
# Digits with nothing between them are more often an id, so those need a word before them.
_CUE = (
    r"\b(?:\w*(?:date|day|week|month|year|time)|cal\w*|events?|agenda|archives?|ym|y|m|d|t|ts|start|from)[=/]"
)
DATE = re.compile(
    rf"(?<!\d){_YEAR}{_GAP}(?:{_MONTH_NUMBER}|W\d\d?|{MONTH})(?![\da-su-z])"
    rf"|(?:(?<!\d)\d\d?{_GAP}\d\d?|\b{MONTH}|(?<![\d/])0\d){_GAP}{_YEAR}(?!\d)"
    rf"|(?:\b(?:y|yr|\w*year)=|\b(?:year|cal\w*)/){_YEAR}(?!\d)"
    rf"|{_CUE}{_YEAR}(?:0[1-9]|1[0-2])(?:[0-3]\d)?(?!\d)"
    rf"|{_CUE}(\d{{7,8}}00)(?!\d)",  # Unix time, on a quarter of an hour at least
    re.IGNORECASE,
)
_VARYING = re.compile(rf"\d+|\b{MONTH}\b", re.IGNORECASE)
_YEAR_SECONDS = 31_557_600


def date_shape(text: str) -> str:
    """The text as a pattern that matches it with any other date."""
    return _VARYING.sub(lambda found: r"\d+" if found[0].isdigit() else "[A-Za-z]+", text)


def is_future(url: str, now: float) -> bool:
    found = DATE.search(url)
    return found is not None and _year(found) > time.gmtime(now).tm_year


def far_date(url: str, referrer: str) -> tuple[str, str]:
    """The URL decades further on, the way that the link led, and what a link near that date contains."""
    found, before = DATE.search(url), DATE.search(referrer)
    assert found and found.lastindex
    year = _year(found)
    backward = before and (year, _numbers(url)) < (_year(before), _numbers(referrer))
    # A leap year, so that every day exists, and one that 32-bit Unix time can reach.
    far = min(year // 4 * 4 - 24, 1976) if backward else max(year // 4 * 4 + 12, 2036)
    written = onward = str(far)
    if len(stamp := found[found.lastindex]) > 4:
        written = str(int(stamp) + (far - year) * _YEAR_SECONDS // 86_400 * 86_400)
        onward = written[:2] + r"\d{7}"
    start, end = found.span(found.lastindex)
    return url[:start] + written + url[end:], onward


def _year(found: re.Match[str]) -> int:
    number = found[found.lastindex or 0]
    return int(number) if len(number) == 4 else 1970 + int(number) // _YEAR_SECONDS


def _numbers(url: str) -> list[int]:
    return [int(digits) for digits in re.findall(r"\d{1,18}", url)]
