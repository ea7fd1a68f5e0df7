import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sitemapcrawl.extract.videos import parse_duration
from sitemapcrawl.records.media import Video
from tests.media.reading import SITE, json_ld, metas, read

NODE = {
    "@type": "VideoObject",
    "name": "Tea",
    "description": "How",
    "thumbnailUrl": "/t.jpg",
    "contentUrl": "/v.mp4",
}
VIDEO = Video("Tea", "How", SITE + "/t.jpg", SITE + "/v.mp4")

SHAPES = {
    "plain": NODE,
    "list": [{"@type": "WebSite"}, NODE],
    "graph": {"@graph": [NODE, {"@type": "WebPage", "video": {"@type": "VideoObject", "@id": "#v"}}]},
    "nested": {"@type": "Recipe", "video": [NODE]},
    "item list": {"@type": "ItemList", "itemListElement": [{"@type": "ListItem", "item": NODE}]},
    "twice": [NODE, {"@type": "Article", "video": NODE}],
    "several types": NODE | {"@type": ["LearningResource", "https://schema.org/VideoObject"]},
    "thumbnails": NODE | {"thumbnailUrl": ["", "/t.jpg", "/u.jpg"]},
    "thumbnail object": NODE | {"thumbnailUrl": None, "thumbnail": {"@type": "ImageObject", "url": "/t.jpg"}},
    "reference": {"@graph": [NODE | {"thumbnailUrl": {"@id": "#i"}}, {"@id": "#i", "contentUrl": "/t.jpg"}]},
    "tagged text": NODE | {"name": [{"@value": " Tea\n", "@language": "en"}]},
    "entities": NODE | {"name": "T&#101;a"},
    "bad extras": NODE | {"duration": "long", "uploadDate": "0001-01-01T00:00+09:00", "expires": True},
}


@pytest.mark.parametrize("data", SHAPES.values(), ids=SHAPES)
def test_json_ld_shapes(data):
    assert read(head=json_ld(data)).videos == [VIDEO]


def test_broken_block_hides_nothing():
    assert read(head='<script type="application/ld+json">{"a": </script>' + json_ld(NODE)).videos == [VIDEO]


def test_limits_and_dates():
    extras = {"name": "é" * 101, "description": "d" * 3000, "uploadDate": "2024-03-01T10:00+0200"}
    [video] = read(head=json_ld(NODE | extras | {"expires": "2031-01-02"})).videos
    assert (video.title, len(video.description)) == ("é" * 99 + "…", 2048)
    assert (video.publication_date, video.expiration_date) == ("2024-03-01T08:00:00+00:00", "2031-01-02")


def test_open_graph_formats_are_one_video():
    head = metas(
        ("og:title", "Tea"),
        ("og:description", "How"),
        ("og:image", "/t.jpg"),
        ("og:video:url", "http://player.test/1"),
        ("og:video:secure_url", "https://player.test/1"),
        ("og:video:type", "text/html"),
        ("og:video", "/stream"),
        ("og:video:type", "video/mp4"),
        ("video:duration", "61"),
    )
    assert read(head=head).videos == [
        Video("Tea", "How", SITE + "/t.jpg", SITE + "/stream", "https://player.test/1", 61)
    ]


def test_element_takes_the_pages_words():
    body = '<video controls poster="/t.jpg"><source src="/v.mp4"><source src="/v.webm"></video>'
    assert read(body, '<title>Tea</title><meta name="Description" content="How">').videos == [VIDEO]


def test_three_descriptions_make_one_video():
    head = json_ld(NODE | {"thumbnailUrl": None}) + metas(("og:title", "Page"), ("og:video", "/v.mp4"))
    assert read('<video src="/v.mp4#t=1" poster="/t.jpg"></video>', head).videos == [VIDEO]


def test_one_poster_for_two_files():
    assert (
        len(
            read(
                '<video src="/1.mp4" poster="/t.jpg"></video><video src="/2.mp4" poster="/t.jpg"></video>'
            ).videos
        )
        == 2
    )


def test_background_is_no_video():
    assert read('<video autoplay muted loop src="/v.mp4" poster="/t.jpg"></video>').videos == []


@pytest.mark.parametrize(
    ("text", "seconds"),
    {
        "PT1H2M3S": 3723,
        "pt90m": 5400,
        "PT0M": 0,
        "P0Y0M0DT0H1M5.6S": 66,
        "T1M33S": 93,
        "1:02:03": 3723,
        "02:03": 123,
        "75": 75,
        "PT8H": 28_800,
        "PT8H1S": 0,
        "P1D": 0,
        "P1M": 0,
        "-5": 0,
        "": 0,
    }.items(),
)
def test_duration(text, seconds):
    assert parse_duration(text) == seconds


KEYS = st.sampled_from(
    [*NODE, "@id", "@graph", "@value", "url", "duration", "uploadDate", "datePublished", "mainEntity"]
)
WORDS = st.sampled_from(
    ["VideoObject", "NewsArticle", "#a", "2024-01-01", "http://[", "&#" + "9" * 5000 + ";"]
)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5) | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner),
    max_leaves=10,
)


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.dictionaries(KEYS, JSON, max_size=4))
def test_any_values_in_a_block_leave_other_videos_alone(junk):
    noise = [junk | {"@type": name} for name in ("VideoObject", "NewsArticle")]
    assert read(head=json_ld(NODE) + json_ld(noise)).videos[0] == VIDEO
