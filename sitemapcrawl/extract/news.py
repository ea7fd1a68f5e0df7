"""Whether a page is an article, and when it was first published."""

import re
from urllib.parse import urlsplit

from frostwork import Page

from sitemapcrawl.extract.clues import Clues, one_line, w3c_date
from sitemapcrawl.extract.linked_data import LinkedData, Node, types_of
from sitemapcrawl.records.media import News

_MAX_TITLE = 1000
_DATE_TAGS = ("article:published_time", "og:article:published_time", "parsely-pub-date", "pubdate")
_LANGUAGE = re.compile(r"\s*([a-z]{2,3})(?:$|[-_,\s])")
_TRADITIONAL = re.compile(r"[-_](?:hant|tw|hk|mo)\b")


def add_news_selectors(page: Page) -> None:
    page.field("media_language", "html::attr(lang)")
    page.many(
        "media_published",
        ":is(meta,time)[itemprop~=datePublished]",
        {"content": "@content", "datetime": "@datetime"},
    )
    page.field_all("media_item_types", "[itemtype]::attr(itemtype)")


def read_news(clues: Clues, data: LinkedData, content_language: str) -> News | None:
    article = _own_article(clues, data)
    dates = (data.text(article, "datePublished"), clues.meta(*_DATE_TAGS), _microdata_date(clues))
    published = next(filter(None, map(w3c_date, dates)), "")
    if not published:
        return None
    title = data.text(article, "headline", "name") or clues.meta("og:title") or clues.title
    tags = (
        data.text(article, "inLanguage"),
        clues.item.get("media_language") or "",
        clues.meta("og:locale"),
        content_language,
    )
    return News(published, one_line(title, _MAX_TITLE), next(filter(None, map(news_language, tags)), ""))


def news_language(tag: str) -> str:
    """Google News takes a bare ISO 639 code, except for Chinese."""
    tag = tag.lower()
    match = _LANGUAGE.match(tag)
    if not match:
        return ""
    if match[1] == "zh":
        return "zh-tw" if _TRADITIONAL.search(tag) and "hans" not in tag else "zh-cn"
    return match[1]


def _own_article(clues: Clues, data: LinkedData) -> Node:
    """A front page describes the articles that it links to, and is none of them."""
    articles = [node for node in data.subjects() if any(map(_is_article, types_of(node)))]
    unplaced = []
    for article in articles:
        urls = [clues.address(data.url(article, name)) for name in ("url", "mainEntityOfPage")]
        # The host is not compared, as a staging site's data often names production.
        if _place(clues.url) in [_place(url) for url in urls if url]:
            return article
        if not any(urls):
            unplaced.append(article)
    dates = {data.text(article, "datePublished") for article in articles}
    return unplaced[0] if unplaced and len(dates) == 1 else {}


def _place(url: str) -> tuple[str, str]:
    parts = urlsplit(url)
    return parts.path.rstrip("/"), parts.query


def _microdata_date(clues: Clues) -> str:
    dates = clues.item.get_all("media_published")
    if dates and sum(map(_is_article, clues.item.get_all("media_item_types"))) == 1:
        return dates[0]["content"] or dates[0]["datetime"] or ""
    return ""


def _is_article(type_name: str) -> bool:
    return type_name.endswith(("Article", "BlogPosting"))
