from datetime import UTC, datetime

import pytest
from msgspec import msgpack
from msgspec.structs import replace

from sitemapcrawl.ledger.media import settle_media
from sitemapcrawl.ledger.tables import empty_ledger
from sitemapcrawl.options.model import Options
from sitemapcrawl.policy.robots import Robots
from sitemapcrawl.records.media import Media, News, Video
from sitemapcrawl.records.site import Site
from sitemapcrawl.sitemap.values import past_date
from sitemapcrawl.urls.keys import url_key
from sitemapcrawl.urls.scope import Scope
from tests.media.reading import EVERYTHING

OWN, LIVE = "https://staging.test/site/", "https://live.test/site/"
SITE = Site("https://staging.test", OWN, LIVE, LIVE, ("http://staging.test",))
NOW = datetime(2024, 5, 10, 12, tzinfo=UTC).timestamp()


def settle(pages, reasons=None):
    """Returns each page's settled Media, and its problems."""
    ledger = empty_ledger()
    for name, media in pages.items():
        row = (url_key(OWN + name), OWN + name, LIVE + name, (reasons or {}).get(name), msgpack.encode(media))
        ledger.execute(
            "INSERT INTO urls (key, url, loc, reason, media, via) VALUES (?, ?, ?, ?, ?, 'link')", row
        )
    options = Options(**EVERYTHING)
    settle_media(ledger, Scope(options, SITE), Robots("User-agent: *\nDisallow: /private/"), NOW)
    settled = {
        url.removeprefix(OWN): msgpack.decode(media, type=Media)
        for url, media in ledger.execute("SELECT url, media FROM urls WHERE media IS NOT NULL")
    }
    problems = {}
    for url, detail in ledger.execute("SELECT url, detail FROM problems"):
        problems.setdefault(url.removeprefix(OWN), []).append(detail)
    return settled, problems


def naming(*pairs, root=OWN):
    """naming("de") is the page "de" under its own code, and naming("fr=x") gives the code fr to page x."""
    return Media([(pair.partition("=")[0], root + pair.split("=", 1)[-1]) for pair in pairs])


def test_sound_set_is_published_under_entry_base():
    codes = ("en", "de", "x-default=en")
    settled, problems = settle({"en": naming(*codes), "de": naming(*codes, "DE=de?utm_source=x", root=LIVE)})
    assert settled == {"en": naming(*codes, root=LIVE), "de": naming(*codes, root=LIVE)}
    assert problems == {}


@pytest.mark.parametrize("reason", ["not_found", "redirect", "noindex", "canonical", "robots"])
def test_unlisted_alternate(reason):
    settled, problems = settle({"en": naming("en", "de"), "de": naming("en", "de")}, {"de": reason})
    assert settled == {"en": naming("en", root=LIVE)}
    assert list(problems) == ["en"] and reason in problems["en"][0]


def test_one_way_pair():
    settled, problems = settle({"en": naming("en", "de"), "de": naming("de")})
    assert settled == {"en": naming("en", root=LIVE), "de": naming("de", root=LIVE)}
    assert list(problems) == ["en"] and "one-way" in problems["en"][0]


def test_return_link_with_a_bad_code_is_none():
    settled, problems = settle({"en": naming("en", "de"), "de": naming("en-UK=en", "de")})
    assert settled == {"en": naming("en", root=LIVE), "de": naming("de", root=LIVE)}
    assert "one-way" in problems["en"][0] and "GB" in problems["de"][0]


def test_one_code_for_two_pages():
    pages = {"en": naming("en", "de", "de=at"), "de": naming("en", "de"), "at": naming("en", "de=at")}
    settled, problems = settle(pages)
    assert [len(media.alternates) for media in settled.values()] == [1, 1, 1]
    assert ["several" in detail for detail in problems["en"]] == [True, True]


def test_missing_self_reference_is_added():
    settled, problems = settle({"en": naming("de"), "de": naming("x-default=en", "en", "de")})
    assert settled["en"] == naming("en", "de", root=LIVE)
    assert '"en" was added' in problems["en"][0]


def test_outside_the_crawl_is_unchecked():
    outside = [("fr", "https://other.test/fr"), ("it", "https://staging.test/it")]
    settled, problems = settle({"en": Media(naming("en").alternates + outside)})
    assert settled["en"].alternates == [("en", LIVE + "en"), outside[0], ("it", "https://live.test/it")]
    assert ["unchecked" in detail for detail in problems["en"]] == [True, True]


def test_images():
    images = [
        OWN + "a.png;jsessionid=0A1B2C3D4E5F",
        LIVE + "a.png",
        "http://staging.test/uploads/b.png",
        "https://staging.test/private/c.png",
        "https://cdn.test/private/d.png?utm_source=x",
    ]
    settled, problems = settle({"p": Media(images=images)})
    assert settled["p"].images == [LIVE + "a.png", "https://live.test/uploads/b.png", images[-1]]
    assert "c.png" in problems["p"][0] and "Disallow: /private/" in problems["p"][0]


VIDEO = Video("Tea", "How", OWN + "t.jpg", OWN + "v.mp4")


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"title": ""}, "lacks title"),
        ({"description": "", "thumbnail_loc": ""}, "lacks thumbnail_loc, description"),
        ({"content_loc": ""}, "lacks content_loc or player_loc"),
        ({"content_loc": "", "player_loc": LIVE + "p"}, "player_loc is the page itself"),
        ({"thumbnail_loc": "https://staging.test/private/t.jpg"}, "robots.txt forbids"),
    ],
)
def test_incomplete_video(change, named):
    settled, problems = settle({"p": Media(videos=[replace(VIDEO, **change), VIDEO])})
    assert settled["p"].videos == [Video("Tea", "How", LIVE + "t.jpg", LIVE + "v.mp4")]
    assert len(problems["p"]) == 1 and named in problems["p"][0]


def test_news_of_the_last_two_days():
    articles = {
        "fresh": News("2024-05-08T12:00:01+00:00", "Tea", "en"),
        "day": News("2024-05-09", "Tea", "en"),
        "old": News("2024-05-08T11:59:59+00:00", "", ""),
        "future": News("2024-06-01", "Tea", "en"),
        "language": News("2024-05-10", "Tea", ""),
        "title": News("2024-05-10", "", "en"),
    }
    settled, problems = settle({name: Media(news=news) for name, news in articles.items()})
    assert settled == {
        name: Media(news=replace(articles[name], name="The Post")) for name in ("fresh", "day")
    }
    assert sorted(problems) == ["future", "language", "title"]
    assert all(name in details[0] for name, details in problems.items())


@pytest.mark.parametrize(
    ("date", "kept"),
    [("2024-05-10T12:05:00+00:00", True), ("2024-05-10T15:00:00+00:00", False), ("2024-05-11", True)],
)
def test_an_article_dated_ahead_is_kept_only_if_the_validator_takes_it(date, kept):
    settled, problems = settle({"a": Media(news=News(date, "Tea", "en"))})
    assert ("a" in settled) == kept == (not past_date(NOW)(date))
    assert ("a" in problems) != kept
