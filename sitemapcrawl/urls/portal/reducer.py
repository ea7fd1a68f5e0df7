"""Reduces a portal URL to the state that a style sheet keeps."""

from sitemapcrawl.records.content import Content
from sitemapcrawl.records.page import Link
from sitemapcrawl.records.reply import Reply
from sitemapcrawl.urls.keys import url_key


class Portal:
    def __init__(self, option: str) -> None:
        self._option = option

    def reduce(self, url: str, *, allow_opaque: bool = False) -> Link:
        return Link(url_key(url), url)

    def states(self, url: str) -> tuple[str, str] | None:
        return None

    def served(self, link_url: str, reply: Reply, content: Content | None) -> bool:
        return reply.status == 200
