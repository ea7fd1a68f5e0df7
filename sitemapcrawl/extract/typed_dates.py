"""A catalog's modification dates, in the spellings that databases and spreadsheets give them."""

import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from itertools import repeat
from typing import Annotated

import msgspec

from sitemapcrawl.records.content import History

# The orders in which a date's three numbers may stand.
ORDERS = frozenset({"dmy", "mdy", "ymd"})

_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {
    spelling: number
    for number, name in enumerate(_MONTHS.split(), 1)
    for spelling in (name, name[:3], name[:4])
}
_DATE = re.compile(
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\s+)?"
    r"(\d{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?([-/. ]+)(\d\d?|[a-z]{3,9})(?:st|nd|rd|th)?[-/., ]+(\d{1,4})"
    r"(?:(?:t|,?\s+)(.+))?"
)
_CLOCK = re.compile(
    r"(\d\d?)(:\d\d(?::\d\d(?:[.,]\d+)?)?)\s*(?:([ap])\.?m\.?)?\s*(?:z|utc|gmt)?\s*([+-]\d\d(?::?\d\d)?)?"
)
_UNIX_TIME = re.compile(r"(\d{9,10}(?:\.\d+)?)|(\d{12,13})")
_SERIAL = re.compile(r"[3-6]\d{4}([.,]\d+)?")  # a spreadsheet's days, from 1982 to 2091
_SERIAL_ZERO = datetime(1899, 12, 30, tzinfo=UTC)
_EPOCH = datetime(1970, 1, 1)
_ISO_DAY = len("2024-01-31")


class AmbiguousDate(ValueError):
    pass


def read_timestamps(texts: list[str]) -> list[History] | None:
    """A column of RFC 3339 times with zones, which most exports are, at C's speed. None for any other."""
    try:
        moments = msgspec.convert(texts, list[Annotated[datetime, msgspec.Meta(tz=True)]])
    except msgspec.ValidationError:
        return None
    return list(map(History, map(datetime.timestamp, moments), repeat("catalog")))


def read_date(text: str, orders: frozenset[str] = ORDERS) -> History:
    """A time with no zone is taken as UTC. Raises AmbiguousDate, or ValueError."""
    if text[4:5] == "-":
        try:
            moment = datetime.fromisoformat(text)
        except ValueError:
            pass
        else:
            seconds = moment.timestamp() if moment.tzinfo else (moment - _EPOCH).total_seconds()
            return History(seconds, "catalog" if len(text) > _ISO_DAY else "catalog_date")
    moment, timed = _read_other(text.lower(), orders)
    return History(moment.timestamp(), "catalog" if timed else "catalog_date")


def proven_orders(texts: Iterable[str]) -> frozenset[str]:
    """The orders that fit every date of a column: 31/01/2024 settles how 01/02/2024 is meant."""
    orders = ORDERS
    for text in texts:
        if (match := _DATE.fullmatch(text.lower())) and len(_possible_orders(match)) > 1:
            orders &= frozenset(_readings(match)) or ORDERS
    return orders


def _read_other(text: str, orders: frozenset[str]) -> tuple[datetime, bool]:
    """The moment, and whether its time of day is known."""
    if match := _DATE.fullmatch(text):
        return datetime.combine(_day(match, orders), _clock(match[5] or "0:00")), bool(match[5])
    if match := _UNIX_TIME.fullmatch(text):
        return datetime.fromtimestamp(float(match[1]) if match[1] else int(match[2]) / 1000, UTC), True
    if match := _SERIAL.fullmatch(text):
        seconds = round(float(text.replace(",", ".")) * 86_400)
        return _SERIAL_ZERO + timedelta(seconds=seconds), bool(match[1])
    moment = datetime.fromisoformat(text.upper())  # 20240131, 20240131T1200Z
    return moment.replace(tzinfo=moment.tzinfo or UTC), "t" in text


def _day(match: re.Match[str], orders: frozenset[str]) -> date:
    readings = _readings(match)
    days = set(readings.values())
    if not days:
        raise ValueError("no such day")
    if len(days) > 1:
        days = {day for order, day in readings.items() if order in orders}
    if len(days) != 1:
        raise AmbiguousDate
    return days.pop()


def _possible_orders(match: re.Match[str]) -> Collection[str]:
    first, separator, second = match.group(1, 2, 3)
    if first.isalpha():
        return ["mdy"]
    if len(first) == 4:
        return ["ymd"]
    if second.isalpha() or "." in separator:  # no country writes these with the month first
        return ["dmy"]
    return ORDERS


def _readings(match: re.Match[str]) -> dict[str, date]:
    """The day that it would be in each order that gives one."""
    readings = {}
    for order in _possible_orders(match):
        parts = dict(zip(order, match.group(1, 3, 4), strict=True))
        with suppress(ValueError):
            month = _MONTH_NUMBERS.get(parts["m"]) or int(parts["m"])
            readings[order] = date(_year(parts["y"]), month, int(parts["d"]))
    return readings


def _year(text: str) -> int:
    if len(text) == 2:
        return int(text) + (2000 if int(text) < 69 else 1900)  # as POSIX has it
    if len(text) == 4:
        return int(text)
    raise ValueError("not a year")


def _clock(text: str) -> time:
    match = _CLOCK.fullmatch(text)
    if not match:
        raise ValueError("not a time of day")
    hour, rest, half, offset = match.groups()
    hours = int(hour) % 12 + (12 if half == "p" else 0) if half else int(hour)
    return time.fromisoformat(f"{hours:02}{rest}{offset or 'Z'}")
