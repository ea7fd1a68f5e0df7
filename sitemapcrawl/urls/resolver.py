"""A page's hrefs as Links. Pages repeat each other's hrefs, so nearly all are found in a cache."""

from collections.abc import Sequence

from sitemapcrawl.records.page import Link
from sitemapcrawl.urls.normalize import origin_of, resolve
from sitemapcrawl.urls.scope import Scope

CACHED_HREFS = 60_000
_LONGEST_CACHED = 400


class LinkResolver:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._by_href: dict[tuple[str, str], dict[str, Link]] = {}
        self._by_url: dict[str, Link] = {}
        self._size = 0

    def links(self, base: str, hrefs: Sequence[str], encoding: str = "UTF-8") -> list[Link]:
        if self._size > CACHED_HREFS:
            self._by_href.clear()
            self._size = 0
            if len(self._by_url) > CACHED_HREFS:
                self._by_url.clear()
        path = base.partition("?")[0]
        on_origin = self._by_href.setdefault((origin_of(path), encoding), {})
        in_folder = self._by_href.setdefault((path[: path.rfind("/") + 1], encoding), {})
        self._size += 1

        def first_sight(href: str) -> Link:
            link = self._judge(base, href, encoding)
            if len(href) <= _LONGEST_CACHED:
                if href.startswith(("/", "http://", "https://")):
                    on_origin[href] = link
                # An empty href, or a bare query, names the page itself and not its folder.
                elif href[:1] > " " and href[0] not in "?#" and ":" not in href:
                    in_folder[href] = link
                self._size += 1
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
            link = self._scope.judge_resolved(url)
            if len(url) <= _LONGEST_CACHED:
                self._by_url[url] = link
        return link
