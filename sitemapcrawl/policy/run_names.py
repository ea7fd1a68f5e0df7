"""The names of a schedule's runs: the option `run`, and the time at which each was due."""

import re
from contextlib import suppress
from datetime import UTC, datetime

_SCHEDULED = re.compile(r"(.+)@(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ)", re.DOTALL)


def scheduled_name(schedule: str, due: float) -> str:
    return f"{schedule}@{datetime.fromtimestamp(due, UTC):%Y-%m-%dT%H:%M:%SZ}"


def split_name(name: str) -> tuple[str, float | None]:
    """The schedule and the time; or the whole name and None, for a run that is on no schedule."""
    if found := _SCHEDULED.fullmatch(name):
        with suppress(ValueError):
            return found[1], datetime.fromisoformat(found[2]).timestamp()
    return name, None
