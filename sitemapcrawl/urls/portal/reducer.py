"""Reduces a portal URL to the states that a style sheet keeps."""

from urllib.parse import urljoin

from lxml import etree

from sitemapcrawl.policy.soft404 import says_not_found
from sitemapcrawl.records.content import Content
from sitemapcrawl.records.page import Link
from sitemapcrawl.records.reasons import Reason
from sitemapcrawl.records.reply import Reply
from sitemapcrawl.urls.keys import hash64, url_key
from sitemapcrawl.urls.portal import LIFERAY, PLUTO, UPORTAL, WEBSPHERE, pluto, queries, websphere
from sitemapcrawl.urls.portal.address import Address
from sitemapcrawl.urls.portal.codec import Undecodable
from sitemapcrawl.urls.portal.document import Element, facts, to_xml
from sitemapcrawl.urls.portal.recent import Recent
from sitemapcrawl.urls.portal.sheets import Sheet

_REMEMBERED = 10_000  # digests


class Portal:
    def __init__(self, option: str) -> None:
        """`option` is min, max or the path of a sheet."""
        self._sheet = Sheet(option)
        self._recent: Recent[tuple[Element, list[str]]] = Recent()
        self._shown: dict[int, int] = {}  # by digest, the hash of the first URL that showed it
        self._home: tuple[str, int] | None = None

    def reduce(self, url: str, *, allow_opaque: bool = False) -> Link:
        try:
            address = _read(url)
            if address is None:
                return Link(url_key(url), url)
            document, stated = self._kept(address.document)
            needs_url = not (address.place and (address.action or address.opaque))
            reduced = address.build(document) if needs_url else url
        except Undecodable as error:
            return Link(url_key(url), url, Reason.PORTAL_UNDECODABLE, str(error))
        key = hash64(f"{url_key(address.place)} {stated}") if address.place else url_key(reduced)
        if address.action:
            # It must not take the key of the page that it acts on.
            return Link(hash64(f"{key} {address.action}"), url, Reason.PORTAL_ACTION, address.action)
        if address.opaque:
            # A delta points into the state that it came with, so that state cannot be reduced.
            detail = f"its {address.opaque} is not understood"
            return Link(key, url) if allow_opaque else Link(key, url, Reason.PORTAL_OPAQUE, detail)
        return Link(key, reduced, original=url if reduced != url else "")

    def states(self, url: str) -> tuple[str, str] | None:
        """The state as XML, as the sheet gets it and as it leaves it."""
        try:
            address = _read(url)
            return address and (to_xml(address.document), to_xml(self._sheet.apply(address.document)))
        except Undecodable:
            return None

    def served(self, link_url: str, reply: Reply, content: Content | None) -> bool:
        """Whether the reply to a reduced URL is that page. A portal may refuse with any status."""
        if reply.status == 304:
            return True
        asked = self._facts(link_url, link_url) or set()
        if 300 <= reply.status < 400:
            shown = self._facts(link_url, reply.header(b"Location"))
            return shown is not None and asked <= shown
        if reply.status != 200:
            return False
        for stated in (reply.header(b"Content-Location"), content.base if content else ""):
            if WEBSPHERE.search(stated) and (shown := self._facts(link_url, stated)) is not None:
                return asked <= shown  # the portal may add to a state, as with the locale
        return content is None or self._looks_new(link_url, content)

    def know_home(self, content: Content) -> None:
        self._home = _outline(content)

    def _kept(self, document: Element) -> tuple[Element, list[str]]:
        """What the sheet keeps, and the facts of that. Both are shared, so neither may be changed."""
        xml = etree.tostring(document, encoding="unicode")
        if (kept := self._recent.get(xml)) is None:
            reduced = self._sheet.apply(document)
            kept = reduced, facts(reduced)
            self._recent.put(xml, kept, len(xml) + sum(map(len, kept[1])))
        return kept

    def _looks_new(self, url: str, content: Content) -> bool:
        """With no word from the portal, a refusal shows as an error page, or as some other page again."""
        if says_not_found(content.title) or _outline(content) == self._home:
            return False
        if len(self._shown) > _REMEMBERED:
            self._shown.popitem()  # the newest, as a portal falls back on its first pages
        own = hash64(url)
        return self._shown.setdefault(content.digest, own) == own

    def _facts(self, base: str, reference: str) -> set[str] | None:
        try:
            address = _read(urljoin(base, reference)) if reference else None
            return address and set(self._kept(address.document)[1])
        except ValueError:  # not a URL, or not a state
            return None


def _outline(content: Content) -> tuple[str, int]:
    """The digest will not do, as the state in a portal's links changes it at every request."""
    return content.title, len(content.hrefs)


def _read(url: str) -> Address | None:
    path = url.partition("?")[0]
    if WEBSPHERE.search(path):
        return websphere.read(url)
    if LIFERAY.search(url):
        return queries.read_liferay(url)
    if PLUTO.search(path):
        return pluto.read(url)
    return queries.read_uportal(url) if UPORTAL.search(url) else None
