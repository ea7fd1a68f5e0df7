import time
from datetime import datetime

import pytest

from sitemapcrawl.errors import OptionError
from sitemapcrawl.policy.schedule import Interval, parse_every


def at(text):
    return datetime.fromisoformat(text).timestamp()


@pytest.fixture
def berlin(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
        time.tzset()
        yield
    time.tzset()


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("24h", 86_400),
        (" 24 Hours ", 86_400),
        ("1h30m", 5400),
        ("1.5h", 5400),
        ("1 week 1d", 691_200),
        ("1s", 1),
    ],
)
def test_intervals(text, seconds):
    assert parse_every(text) == Interval(seconds)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "24",
        "0h",
        "-1h",
        "5ms",
        "1 month",
        "9" * 400 + "d",
        "61 * * * *",
        "0 0 30 2 *",
        "* * *",
        "@reboot",
    ],
)
def test_what_is_no_schedule(text):
    with pytest.raises(OptionError, match="Option every"):
        parse_every(text)


def test_an_interval_does_not_drift_and_skips_what_it_missed():
    hourly = parse_every("1h")
    assert hourly.following(1000 + 200, anchor=1000) == 1000 + 3600
    assert hourly.following(1000 + 3600, anchor=1000) == 1000 + 7200
    assert hourly.following(1000 + 9000, anchor=1000) == 1000 + 10_800
    assert hourly.latest(7300, anchor=0) == 7200


@pytest.mark.parametrize(
    ("text", "now", "latest", "following"),
    [
        ("30 2 * * *", "2024-06-15T12:00+02", "2024-06-15T02:30+02", "2024-06-16T02:30+02"),
        ("30 2 * * *", "2024-06-15T02:30+02", "2024-06-15T02:30+02", "2024-06-16T02:30+02"),
        ("@daily", "2024-06-15T23:59:59.5+02", "2024-06-15T00:00+02", "2024-06-16T00:00+02"),
        ("0 6 * * MON", "2024-06-15T12:00+02", "2024-06-10T06:00+02", "2024-06-17T06:00+02"),
        # The nights on which the clock skips 02:30, and shows it twice.
        ("30 2 * * *", "2024-03-31T01:00+01", "2024-03-30T02:30+01", "2024-03-31T03:30+02"),
        ("30 2 * * *", "2024-03-31T03:10+02", "2024-03-30T02:30+01", "2024-03-31T03:30+02"),
        ("30 2 * * *", "2024-10-27T02:10+01", "2024-10-27T02:30+02", "2024-10-28T02:30+01"),
    ],
)
def test_cron_follows_the_local_clock(berlin, text, now, latest, following):
    schedule = parse_every(text)
    assert (schedule.latest(at(now), 0), schedule.following(at(now), 0)) == (at(latest), at(following))
