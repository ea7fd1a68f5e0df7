import pytest

from sitemapcrawl.extract.news import news_language
from sitemapcrawl.records.media import News
from tests.media.reading import json_ld, metas, read

DAY = "2024-05-06"
ARTICLE = {"@type": "NewsArticle", "headline": "Tea", "datePublished": DAY, "dateModified": "2025-01-01"}
TITLE = "<title>Tea</title>"
MICRODATA = (
    '<div itemscope itemtype="https://schema.org/Article">'
    f'<time itemprop="datePublished" datetime="{DAY}"></time></div>'
)

ARTICLES = {
    "JSON-LD": json_ld(ARTICLE),
    "in a graph": json_ld(
        {"@graph": [ARTICLE | {"mainEntityOfPage": {"@id": "https://live.test/blog/post/"}}]}
    ),
    "main entity": json_ld({"@type": "WebPage", "mainEntity": ARTICLE | {"@type": "BlogPosting"}}),
    "among related ones": json_ld([ARTICLE | {"url": "/other", "headline": "No"}, ARTICLE | {"url": "post"}]),
    "Open Graph": TITLE + metas(("article:published_time", DAY)),
    "microdata": TITLE + MICRODATA,
}
OTHERS = {
    "modified only": json_ld(ARTICLE | {"datePublished": None}) + metas(("article:modified_time", DAY)),
    "a plain page": json_ld(ARTICLE | {"@type": "WebPage"}),
    "a list": json_ld({"@type": "ItemList", "itemListElement": [ARTICLE]}),
    "a teaser": json_ld(ARTICLE | {"url": "/other"}),
    "teasers in microdata": MICRODATA * 2,
    "no real date": json_ld(ARTICLE | {"datePublished": "yesterday"}),
}


@pytest.mark.parametrize("markup", ARTICLES.values(), ids=ARTICLES)
def test_article(markup):
    assert read(markup).news == News(DAY, "Tea", "en")


@pytest.mark.parametrize("markup", OTHERS.values(), ids=OTHERS)
def test_no_article(markup):
    assert read(markup).news is None


def test_language_from_the_header():
    assert read(json_ld(ARTICLE), headers={"Content-Language": "de-AT, en"}, lang="").news.language == "de"


@pytest.mark.parametrize(
    ("tag", "code"),
    {
        "en-US": "en",
        "pt_BR": "pt",
        "fil": "fil",
        "zh": "zh-cn",
        "zh-Hant": "zh-tw",
        "zh-HK": "zh-tw",
        "English": "",
    }.items(),
)
def test_language(tag, code):
    assert news_language(tag) == code
