"""The rules of lastmod and changefreq, over many nights."""

import random
from datetime import datetime

import pytest

from sitemapcrawl.policy.hints import changefreq_from
from sitemapcrawl.policy.lastmod import DAY, advance, describe, lastmod_text, needs_confirming
from sitemapcrawl.records.content import Content, History
from sitemapcrawl.records.page import Page

START = 1_600_000_000  # 2020-09-13T12:26:40Z


class Watched:
    """One page, fetched each night as the crawl does it."""

    def __init__(self):
        self.page = None
        self.now = START - DAY
        self.fetches = 0

    def night(self, digest, again=None, days=1, signature="a a", **dates):
        self.now += days * DAY
        content = Content("html", signature, digest, **dates)
        confirming = needs_confirming(self.page, content)
        self.fetches = 1 + confirming
        history = advance(self.page, content, self.now, volatile=confirming and again not in (None, digest))
        self.page = Page(1, "", history=history, content=content, content_at=self.now)
        return history.lastmod


@pytest.mark.parametrize(
    ("dates", "lastmod", "words"),
    [
        ({}, None, "no evidence"),
        ({"header_date": START - 9}, START - 9, "Last-Modified"),
        ({"header_date": START - 9, "declared_date": START - 99}, START - 99, "own modified date"),
        ({"header_date": START - 9, "declared_date": START + 99}, START - 9, "Last-Modified"),
        ({"header_date": START + 9}, None, "no evidence"),
    ],
)
def test_first_sight(dates, lastmod, words):
    page = Watched()
    assert page.night(1, **dates) == lastmod
    assert words in describe(page.page.history)


def test_new_dates_on_the_same_content_move_nothing():
    page = Watched()
    page.night(1, header_date=START - 9)
    assert page.night(1, header_date=START + 9, declared_date=START + 9) == START - 9
    assert page.fetches == 1


@pytest.mark.parametrize(
    ("dates", "lastmod", "fetches"),
    [
        ({}, START + DAY, 2),
        ({"header_date": START + 9}, START + 9, 1),
        ({"declared_date": START + 5, "header_date": START + 9}, START + 5, 1),
        ({"declared_date": START - 99, "header_date": START - 9}, START + DAY, 2),
    ],
)
def test_a_change_is_dated_after_the_last_sight_of_the_old_content(dates, lastmod, fetches):
    page = Watched()
    page.night(1, declared_date=START - 99)
    assert (page.night(2, **dates), page.fetches) == (lastmod, fetches)


def test_a_page_that_comes_back_changed_does_not_move_backwards():
    page = Watched()
    page.night(1, header_date=START - 9)
    page.page.content_at = 0
    assert page.night(2, header_date=START - 99) == page.now


def test_a_page_that_differs_on_every_fetch_moves_only_with_its_own_date():
    page = Watched()
    assert {page.night(n, again=-n, declared_date=START - 9) for n in range(1, 9)} == {START - 9}
    assert "differs from fetch to fetch" in describe(page.page.history)
    assert page.night(20, again=21, header_date=page.now + 9) == START - 9
    edited = page.now + 9
    assert page.night(30, again=31, declared_date=edited) == edited
    assert page.night(40, again=41, declared_date=edited) == edited


def test_a_page_that_settles_is_believed_again():
    page = Watched()
    page.night(1)
    assert page.night(2, again=3) is None
    assert page.night(3) == page.now
    for n in range(10, 20):
        page.night(n, again=-n)
    assert [page.night(50) for _ in range(4)] == [START + 2 * DAY] * 2 + [page.now - DAY] * 2


def test_a_page_with_a_few_random_variants_seldom_claims_a_change():
    choice, page = random.Random(1), Watched()
    dates = {page.night(choice.randint(1, 5), again=choice.randint(1, 5)) for _ in range(365)}
    assert len(dates - {None}) < 5


def test_digests_that_were_made_differently_are_not_compared():
    page = Watched()
    page.night(1, header_date=START - 9)
    assert page.night(2, signature="b a", header_date=START + 9) == START - 9
    assert page.night(2, signature="b a") == START - 9
    assert page.night(3, signature="b b") == page.now


@pytest.mark.parametrize(
    ("history", "mode", "text"),
    [
        (History(START - 0.5, "observed"), "auto", "2020-09-13T12:26:39Z"),
        (History(START - DAY, "header"), "today", "2020-09-12T12:26:40Z"),
        (History(18_000 * DAY, "declared"), "auto", "2019-04-14"),
        (History(18_000 * DAY, "catalog_date"), "auto", "2019-04-14"),
        (History(18_000 * DAY, "catalog"), "auto", "2019-04-14T00:00:00Z"),
        (History(START + 1, "catalog"), "auto", None),
        (History(datetime.fromisoformat("0001-01-01T00:00+01:00").timestamp(), "catalog"), "auto", None),
        (History(START, "header"), "none", None),
        (History(), "auto", None),
        (None, "today", "2020-09-13"),
    ],
)
def test_text(history, mode, text):
    assert lastmod_text(history, mode, START) == text


@pytest.mark.parametrize(
    ("age", "gaps", "word"),
    [
        (None, [], None),
        (2, [], None),
        (60, [], "monthly"),
        (900, [], "yearly"),
        (None, [1], "weekly"),
        (None, [1, 1], "daily"),
        (None, [1 / 24] * 3, "hourly"),
        (None, [7, 6, 9], "weekly"),
        (None, [1, 1, 1, 60], "monthly"),
        (900, [1] * 10, "daily"),
    ],
)
def test_changefreq_follows_the_changes_and_holds_still_between_them(age, gaps, word):
    page = Watched()
    page.night(1, header_date=age and START - age * DAY)
    for digest, days in enumerate(gaps, 2):
        page.night(digest, days=days)
    assert changefreq_from(page.page.history) == word
    page.night(page.page.content.digest, days=400)
    assert changefreq_from(page.page.history) == word
