"""The extensions' facts, gathered in the page's one pass."""

from frostwork import Item, Page

from sitemapcrawl.extract.clues import Clues, web_address
from sitemapcrawl.extract.headers import link_headers
from sitemapcrawl.extract.images import add_image_selectors, read_images
from sitemapcrawl.extract.linked_data import LinkedData
from sitemapcrawl.extract.news import add_news_selectors, read_news
from sitemapcrawl.extract.videos import add_video_selectors, read_videos
from sitemapcrawl.options.model import Options
from sitemapcrawl.records.content import Content
from sitemapcrawl.records.media import Media
from sitemapcrawl.records.reply import Reply

MAX_ALTERNATES = 1000  # read from one page
_PAGE_TYPES = ("", "text/html", "application/xhtml+xml", "application/pdf")  # a feed has hreflang too
_NOTHING = Media()


def add_selectors(page: Page, options: Options) -> None:
    if options.images or options.videos or options.news:
        page.many(
            "media_metas", "meta[content]", {name: f"@{name}" for name in ("property", "name", "content")}
        )
    if options.images:
        add_image_selectors(page)
    if options.videos:
        add_video_selectors(page)
    if options.news:
        add_news_selectors(page)
    if options.hreflang:
        names = ("rel", "hreflang", "href", "type")
        page.many("media_alternates", "link[hreflang]", {name: f"@{name}" for name in names})


def read_media(
    item: Item | None, json_ld: list[object], reply: Reply, content: Content, options: Options
) -> Media | None:
    """What the page offers to the extensions that are on. A PDF has no `item`."""
    media = Media()
    base = content.base or reply.url
    if options.hreflang:
        for link in item.get_all("media_alternates") if item else ():
            _add_alternate(media, link, base, content.encoding)
        for href, parameters in link_headers(reply):
            _add_alternate(media, {**parameters, "href": href}, reply.url, "UTF-8")
        media.alternates = list(dict.fromkeys(media.alternates))
    if item:
        clues = Clues(item, _metas(item), reply.url, base, content.encoding, content.title)
        data = LinkedData(json_ld)
        if options.images:
            media.images = read_images(clues)
        if options.videos:
            media.videos = read_videos(clues, data)
        if options.news:
            media.news = read_news(clues, data, reply.header(b"Content-Language"))
    return None if media == _NOTHING else media


def _metas(item: Item) -> list[tuple[str, str]]:
    return [
        ((meta["property"] or meta["name"] or "").strip().lower(), content)
        for meta in item.get_all("media_metas")
        if (content := meta["content"].strip())
    ]


def _add_alternate(media: Media, link: dict[str, str | None], base: str, encoding: str) -> None:
    code, href = link.get("hreflang"), link.get("href")
    if (
        code is None
        or "alternate" not in (link.get("rel") or "").lower().split()
        or (link.get("type") or "").partition(";")[0].strip().lower() not in _PAGE_TYPES
        or len(media.alternates) + len(media.problems) >= MAX_ALTERNATES
    ):
        return
    code = code.strip()[:40]
    if href is not None and (url := web_address(base, href, encoding)):
        media.alternates.append((code, url))
    else:
        media.problems.append(("hreflang", f'"{code}" is left out: its href is not a usable web address'))
