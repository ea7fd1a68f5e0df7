"""The hreflang, image, video and news elements of an entry."""

from lxml import etree

from sitemapcrawl.records.media import Media, News, Video
from sitemapcrawl.sitemap.reader import NAMESPACES
from sitemapcrawl.sitemap.text import xml_safe

_XHTML, _IMAGE, _VIDEO, _NEWS = (f"{{{uri}}}" for uri in NAMESPACES.values())

# In the schema's order. Video's fields have the elements' names.
_VIDEO_FIELDS = (
    "thumbnail_loc",
    "title",
    "description",
    "content_loc",
    "player_loc",
    "duration",
    "expiration_date",
    "publication_date",
)


def add_media(url_element: etree._Element, media: Media) -> None:
    """Append the elements of a settled Media to a <url> that already has its standard ones."""
    for code, url in media.alternates:
        etree.SubElement(url_element, _XHTML + "link", rel="alternate", hreflang=code, href=url)
    for url in media.images:
        _add_text(etree.SubElement(url_element, _IMAGE + "image"), _IMAGE + "loc", url)
    for video in media.videos:
        _add_video(url_element, video)
    if media.news:
        _add_news(url_element, media.news)


def _add_video(parent: etree._Element, video: Video) -> None:
    element = etree.SubElement(parent, _VIDEO + "video")
    for name in _VIDEO_FIELDS:
        if value := getattr(video, name):
            _add_text(element, _VIDEO + name, str(value))


def _add_news(parent: etree._Element, news: News) -> None:
    element = etree.SubElement(parent, _NEWS + "news")
    publication = etree.SubElement(element, _NEWS + "publication")
    _add_text(publication, _NEWS + "name", news.name)
    _add_text(publication, _NEWS + "language", news.language)
    _add_text(element, _NEWS + "publication_date", news.publication_date)
    _add_text(element, _NEWS + "title", news.title)


def _add_text(parent: etree._Element, tag: str, text: str) -> None:
    etree.SubElement(parent, tag).text = xml_safe(text)
