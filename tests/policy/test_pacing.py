import itertools

import pytest

from sitemapcrawl.policy.pacing import Pace, retry_after, share


def windows(pace, site, replies):
    """The window after each reply, where `site(window)` gives the latency, or None for a refusal."""
    clock, seen = itertools.count(1), []
    for _ in range(replies):
        latency, started, now = site(pace.window), next(clock), next(clock)
        if latency is None:
            pace.refused(started, now)
        else:
            pace.answered(started, latency, now)
        seen.append(pace.window)
    return seen


def test_a_healthy_site_gets_the_whole_limit():
    assert windows(Pace(64, 2), lambda window: 0.05, 100)[-30:] == [64] * 30


def test_a_refused_level_is_tried_ever_more_seldom():
    seen = windows(Pace(8, 2), lambda window: None if window > 2 else 0.05, 2000)
    assert seen.count(3) <= 6 and seen.count(2) > 1900


def test_a_site_that_slows_gets_fewer_requests():
    pace = Pace(16, 2)
    windows(pace, lambda window: 0.1, 100)
    assert min(windows(pace, lambda window: 0.25 * window, 100)) <= 6


def test_pages_that_are_just_slower_get_the_limit_back():
    pace = Pace(8, 2)
    windows(pace, lambda window: 0.005, 100)
    assert windows(pace, lambda window: 1.0, 200)[-1] == 8


@pytest.mark.parametrize(
    ("value", "seconds"),
    [("120", 120), (" 1.5 ", 1.5), ("Wed, 01 Jan 2020 10:00:30 GMT", 30), ("soon", 0), ("-5", 0), ("", 0)],
)
def test_retry_after(value, seconds):
    assert retry_after(value, "Wed, 01 Jan 2020 10:00:00 GMT", now=2e9) == seconds


def test_no_busy_worker_is_left_without_a_slot_by_idle_ones():
    for limit, workers in itertools.product(range(1, 12), repeat=2):
        shares = [share(limit, workers, rank, has_work=rank == workers - 1) for rank in range(workers)]
        assert shares[-1] >= 1
        assert sum(shares) == (limit if limit >= workers else 1)
