"""Which results a store keeps, and which one a late worker gets."""

import time

import pytest

from sitemapcrawl.crawl.runs import join_run, result_blobs, result_of
from sitemapcrawl.errors import SitemapError
from sitemapcrawl.options.model import Options
from sitemapcrawl.policy.run_names import scheduled_name
from sitemapcrawl.records.summary import Summary
from sitemapcrawl.store.base import Run
from tests.store.members import Member

DAY = 86_400


def night(number):
    return scheduled_name("nightly", number * DAY)


def join(store, name):
    return join_run(store, Options(url="example.com", run=name), lease=0)


def crawl(store, name):
    """Returns the names of the blobs that it wrote."""
    run = join(store, name)
    assert isinstance(run, Run)
    assert Member(store, run=run.id)(lead=True).lead
    blobs = result_blobs(run, Summary(published=True, site=store.site, run=run.id, run_name=name))
    assert store.finish(run.id, "a", blobs)
    return set(blobs)


def test_a_schedule_stops_adding_results_even_where_runs_are_abandoned(store):
    written, kept = set(), []
    for number in range(60):
        if number % 7 == 3:
            join(store, night(number))
        else:
            written |= crawl(store, night(number))
        kept.append(sum(store.blob(name) is not None for name in written))
    assert kept[-1] == kept[25] == 12


def test_a_named_result_outlasts_any_number_of_other_runs(store):
    names = ["2027-01-05", "nightly", "nightly@", "nightly@2027-13-45T00:00:00Z", scheduled_name("yearly", 0)]
    for name in [*names, *map(night, range(15))]:
        crawl(store, name)
    assert [join(store, name).run_name for name in names] == names


def test_a_late_worker_gets_the_latest_result_of_its_schedule(store):
    crawl(store, night(1)), crawl(store, night(2))
    assert join(store, night(1)).run_name == join(store, night(2)).run_name == night(2)
    assert isinstance(join(store, night(3)), Run)


def test_a_clock_that_is_ahead_does_not_stop_the_schedule(store):
    today = time.time() // DAY
    crawl(store, night(today + 365))
    assert isinstance(join(store, night(today)), Run)


def test_a_run_never_gets_the_result_of_another(store):
    for _ in range(11):
        crawl(store, "")
    assert [result_of(store, run).run for run in (2, 11)] == [2, 11]
    for run in (1, 12):
        with pytest.raises(SitemapError, match="ended with no result"):
            result_of(store, run)
