"""The files under check, from a web server. Only the first file's own host is asked."""

import time
from collections.abc import Iterator
from http.client import HTTPException, HTTPResponse
from string import punctuation
from typing import BinaryIO
from urllib.parse import quote
from urllib.request import HTTPHandler, HTTPSHandler, OpenerDirector, ProxyHandler

from protego import Protego

from sitemapcrawl.check.files import SitemapFile, Unavailable, spool
from sitemapcrawl.policy import robots
from sitemapcrawl.settings import USER_AGENT
from sitemapcrawl.sitemap.reader import MIB
from sitemapcrawl.urls.normalize import origin_of, resolve
from sitemapcrawl.urls.site import is_variant

MAX_REDIRECTS = 5
SILENCE_SECONDS = 30
BODY_SECONDS = 180


class Web:
    def __init__(self, url: str, location: str | None) -> None:
        # With no other handlers, it follows no redirect and opens no file.
        self._opener = OpenerDirector()
        self._opener.addheaders = [("User-Agent", USER_AGENT)]
        for handler in (ProxyHandler(), HTTPHandler(), HTTPSHandler()):
            self._opener.add_handler(handler)
        self._spellings = [url]  # of the first file: as given, and after redirects
        self._location = location

    def first(self) -> SitemapFile:
        url, stream = self._get(self._spellings[0])
        self._spellings.append(url)
        return SitemapFile(stream, url, self._location or url)

    def named(self, url: str) -> SitemapFile:
        address = resolve(url, url)
        if self._location and address.startswith(folder := resolve(self._location, ".")):
            address = resolve(self._spellings[-1], ".") + address.removeprefix(folder)
        return SitemapFile(self._get(address)[1], address, url)

    def announced(self) -> bool:
        """Whether the host's robots.txt names the first file."""
        try:
            _, stream = self._get(origin_of(self._spellings[-1]) + "/robots.txt")
        except Unavailable:
            return False
        with stream:
            text = robots.robots_text(stream.read(robots.MAX_BYTES + 1))
        return not {*self._spellings, self._location}.isdisjoint(Protego.parse(text).sitemaps)

    def _get(self, url: str) -> tuple[str, BinaryIO]:
        own = origin_of(self._spellings[0])
        for redirects in range(MAX_REDIRECTS + 1):
            if not is_variant(own, origin_of(url)):
                where = f"redirects to {url}, which is" if redirects else "is"
                raise Unavailable(f"it {where} on another host, and was not requested")
            try:
                with self._opener.open(url, timeout=SILENCE_SECONDS) as response:
                    if response.status == 200:
                        return url, spool(_body(response))
                    if not (300 <= response.status < 400 and (target := response.headers["Location"])):
                        raise Unavailable(f"the server answered {response.status}")
                url = resolve(url, quote(target, punctuation, "latin-1"))
            except (OSError, HTTPException) as error:
                raise Unavailable(f"the request failed ({getattr(error, 'reason', error)})") from None
            except ValueError:
                raise Unavailable("it leads to an invalid URL") from None
        raise Unavailable(f"it redirects more than {MAX_REDIRECTS} times")


def _body(response: HTTPResponse) -> Iterator[bytes]:
    deadline = time.monotonic() + BODY_SECONDS
    while chunk := response.read1(MIB):
        if time.monotonic() > deadline:
            raise Unavailable(f"it took more than {BODY_SECONDS} seconds to download")
        yield chunk
