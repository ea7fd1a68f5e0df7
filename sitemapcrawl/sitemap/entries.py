"""An entry's values as a spider gives them, in the forms that the protocol takes.

Each function raises ValueError with what is wrong, as the end of a sentence.
"""

import time
from collections.abc import Callable
from datetime import UTC, datetime

from sitemapcrawl.sitemap import values
from sitemapcrawl.urls.normalize import resolve


def clean_loc(value: object) -> str:
    try:
        loc = resolve("about:blank", str(value))
    except ValueError:
        loc = ""
    return _checked(loc, values.loc_problem)


def clean_lastmod(value: object) -> str:
    """From a date, a datetime, or ISO 8601 text. A time with no zone is in UTC."""
    text = str(value).strip()
    if values.date_problem(text):
        try:
            moment = datetime.fromisoformat(text)
        except ValueError:
            raise ValueError("is not an ISO 8601 date") from None
        moment = moment.astimezone(UTC) if moment.tzinfo else moment
        text = moment.replace(tzinfo=None).isoformat(timespec="seconds") + "Z"
    return _checked(text, values.past_date(time.time()))


def clean_changefreq(value: object) -> str:
    return _checked(str(value).strip().lower(), values.one_of(*values.CHANGEFREQS))


def clean_priority(value: object) -> str:
    return str(round(float(_checked(str(value), values.number(0, 1))), 4))


OPTIONAL_FIELDS = {"lastmod": clean_lastmod, "changefreq": clean_changefreq, "priority": clean_priority}


def _checked(text: str, check: Callable[[str], str]) -> str:
    if problem := check(text):
        raise ValueError(problem)
    return text
