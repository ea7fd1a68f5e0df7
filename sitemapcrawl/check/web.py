"""The files under check, from a web server. Only the first file's own host is asked."""

from collections.abc import Iterator
from datetime import timedelta
from typing import BinaryIO

from protego import Protego
from pyreqwest.client import SyncClient, SyncClientBuilder
from pyreqwest.exceptions import PyreqwestError
from pyreqwest.response import SyncResponse

from sitemapcrawl import __version__
from sitemapcrawl.check.files import SitemapFile, Unavailable, spool
from sitemapcrawl.policy import robots
from sitemapcrawl.urls.normalize import origin_of, resolve
from sitemapcrawl.urls.site import is_variant

MAX_REDIRECTS = 5
SILENCE_SECONDS = 30
TOTAL_SECONDS = 180  # for one file


def build_client() -> SyncClient:
    return (
        SyncClientBuilder()
        .user_agent(f"sitemapcrawl/{__version__} (sitemap checking bot)")
        .follow_redirects(False)
        .error_for_status(False)
        .connect_timeout(timedelta(seconds=SILENCE_SECONDS))
        .read_timeout(timedelta(seconds=SILENCE_SECONDS))
        .timeout(timedelta(seconds=TOTAL_SECONDS))
        .build()
    )


class Web:
    def __init__(self, client: SyncClient, url: str, location: str | None) -> None:
        self._client = client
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
                with self._client.get(url).build_streamed() as response:
                    if response.status == 200:
                        return url, spool(_body(response))
                    if not (300 <= response.status < 400 and (target := response.get_header("Location"))):
                        raise Unavailable(f"the server answered {response.status}")
                url = resolve(url, target)
            except PyreqwestError as error:
                raise Unavailable(f"the request failed ({_cause(error)})") from None
            except ValueError:
                raise Unavailable("it redirects to an invalid URL") from None
        raise Unavailable(f"it redirects more than {MAX_REDIRECTS} times")


def _body(response: SyncResponse) -> Iterator[bytes]:
    while (chunk := response.body_reader.read_chunk()) is not None:
        yield bytes(chunk)


def _cause(error: PyreqwestError) -> str:
    causes = (error.details or {}).get("causes")
    return str(causes[-1]["message"] if causes else error.message)
