"""The links that a page offers to a crawler, as written."""

from collections import Counter
from functools import cache

from frostwork import Item, Page

Tag = dict[str, str | None]

# Links other than `a`, for the selector that the rare tags share.
RARE_LINKS = ("area", "iframe", "frame", *(f"link[rel~={rel} i]" for rel in ("next", "prev", "previous")))

_INERT = "template:not([shadowrootmode])"


def add_selectors(page: Page) -> None:
    page.field_all("followed", "a:not([rel*=nofollow i])::attr(href)")
    page.field_all("unfollowed", "a[rel*=nofollow i]::attr(href)")
    page.field("template", _INERT)


def read_links(item: Item, rare: list[Tag], body: bytes, encoding: str) -> tuple[list[str], list[str]]:
    """The hrefs to follow, and those that only nofollow links name. Each once, without its fragment."""
    followed: list[str] = item.get_all("followed")
    unfollowed: list[str] = item.get_all("unfollowed")
    for tag in rare:
        if href := tag["src"] or tag["href"]:
            (unfollowed if "nofollow" in (tag["rel"] or "").lower() else followed).append(href)
    if item.get("template"):
        live = Counter(followed + unfollowed) - Counter(_inert().extract(body, encoding).get_all("hrefs"))
        followed = [href for href in followed if href in live]
        unfollowed = [href for href in unfollowed if href in live]
    hrefs = _distinct(followed)
    return list(hrefs), [href for href in _distinct(unfollowed) if href not in hrefs]


def _distinct(hrefs: list[str]) -> dict[str, None]:
    return {href.partition("#")[0]: None for href in hrefs if href and href[0] != "#"}


@cache
def _inert() -> Page:
    """A scan of its own, as the selector would slow down every page, and few have a template."""
    return Page().field_all(
        "hrefs", f"{_INERT} :is(a, area, link)::attr(href), {_INERT} :is(iframe, frame)::attr(src)"
    )
