"""A page's hrefs as Links. Pages repeat each other's hrefs, so nearly all are found in a cache."""

from collections.abc import Sequence

from sitemapcrawl.records.page import Link
from sitemapcrawl.urls.normalize import origin_of, resolve
from sitemapcrawl.urls.scope import Scope

_CACHE_BYTES = 24_000_000  # roughly
_ENTRY_BYTES = 150


class LinkResolver:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._by_href: dict[tuple[str, str], dict[str, Link]] = {}
        self._by_url: dict[str, Link] = {}
        self._bytes = 0

    def links(self, base: str, hrefs: Sequence[str], encoding: str = "UTF-8") -> list[Link]:
        if self._bytes > _CACHE_BYTES:
            self._by_href, self._by_url, self._bytes = {}, {}, 0
        path = base.partition("#")[0].partition("?")[0]
        folder = path[: path.rfind("/") + 1]
        on_origin = self._by_href.setdefault((origin_of(path), encoding), {})
        in_folder = self._by_href.setdefault((folder, encoding), {})
        self._bytes += _ENTRY_BYTES + len(path)

        def first_sight(href: str) -> Link:
            self._bytes += _ENTRY_BYTES + len(href)
            if href.startswith(("/", "http://", "https://")):
                link = on_origin[href] = self._judge(base, href, encoding)
            # An empty href, or a bare query, names the page itself and not its folder.
            elif href[:1] > " " and href[0] not in "?#" and ":" not in href:
                link = self._by_url.get(_joined(folder, href)) or self._judge(base, href, encoding)
                in_folder[href] = link
            else:
                link = self._judge(base, href, encoding)
            return link

        near, far = in_folder.get, on_origin.get
        return [near(href) or far(href) or first_sight(href) for href in hrefs]

    def _judge(self, base: str, href: str, encoding: str) -> Link:
        try:
            url = resolve(base, href, encoding)
        except ValueError:
            return self._scope.judge(href, base, encoding)
        link = self._by_url.get(url)
        if link is None:
            link = self._by_url[url] = self._scope.judge_resolved(url)
            self._bytes += _ENTRY_BYTES + len(url) + len(link.url) + len(link.original)
        return link


def _joined(folder: str, href: str) -> str:
    """A quick guess at the URL. It is right if it equals one that `resolve` has made."""
    while href.startswith("../") and folder.count("/") > 3:
        folder, href = folder[: folder.rfind("/", 0, -1) + 1], href[3:]
    return folder + href
