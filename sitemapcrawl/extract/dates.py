"""Dates as sites write them, to seconds since the epoch."""

import re
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import lru_cache

_YEAR_OR_MONTH = re.compile(r"(\d{4})(-\d\d)?")


def parse_w3c(text: str) -> float | None:
    """A W3C or ISO 8601 date, with or without a time. No zone means UTC; a year or month, its start."""
    text = text.strip().upper().removesuffix(" UTC")
    if partial := _YEAR_OR_MONTH.fullmatch(text):
        text = f"{partial[1]}{partial[2] or '-01'}-01"
    try:
        return _seconds(datetime.fromisoformat(text))
    except (ValueError, OverflowError):
        return None


@lru_cache(maxsize=64)  # replies share their Date, and files their time
def parse_http_date(text: str) -> float | None:
    """Any of the three forms in RFC 9110, section 5.6.7."""
    try:
        return _seconds(parsedate_to_datetime(text))
    except (ValueError, OverflowError):
        return None


def _seconds(moment: datetime) -> float:
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
