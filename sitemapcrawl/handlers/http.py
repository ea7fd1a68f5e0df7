"""HTTP on aiohttp. Unlike Scrapy's own handlers, it reads the headers first and only as much body as is needed."""

import asyncio
import ssl
from functools import lru_cache
from time import monotonic
from typing import TYPE_CHECKING, Any
from urllib.request import getproxies, proxy_bypass

import aiohttp
from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response
from yarl import URL

from sitemapcrawl.crawl.meta import BODY_LIMIT, PAGE_ONLY, TRUNCATE
from sitemapcrawl.errors import LeftOut
from sitemapcrawl.extract.headers import content_kind
from sitemapcrawl.extract.page import PDF_BYTES
from sitemapcrawl.records.reasons import Reason
from sitemapcrawl.records.reply import grouped_headers
from sitemapcrawl.urls.normalize import origin_of

if TYPE_CHECKING:
    from aiohttp import StreamReader

FIRST_BYTES = PDF_BYTES  # for a digest or a sniff; also the most that is read just to keep a connection
_LONGEST_HEADER = 128 * 1024  # Content-Security-Policy and Link run long


class HttpDownloadHandler(BaseDownloadHandler):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._settings = crawler.settings
        self._max_size = self._settings.getint("DOWNLOAD_MAXSIZE") or 2**62
        self._timeout = self._settings.getfloat("DOWNLOAD_TIMEOUT")
        self._sessions: dict[str, aiohttp.ClientSession] = {}  # one an origin, as cookies ignore ports

    async def download_request(self, request: Request) -> Response:
        origin = origin_of(request.url)
        session = self._sessions.get(origin) or self._sessions.setdefault(origin, self._open())
        meta = request.meta
        headers = request.headers.to_tuple_list() if request.headers else None
        timeout = meta.get("download_timeout", self._timeout)
        started = monotonic()
        try:
            async with (
                asyncio.timeout(timeout or None),
                session.request(
                    request.method,
                    _verbatim(request.url),
                    headers=headers,
                    data=request.body or None,
                    proxy=meta["proxy"] if "proxy" in meta else _proxy_for(origin),
                    allow_redirects=False,
                ) as reply,
            ):
                meta["download_latency"] = monotonic() - started
                content_type = reply.headers.get("Content-Type", "")
                kind = content_kind(content_type) if content_type else "html"
                body = await self._body(reply, kind, meta)
        except TimeoutError:
            raise LeftOut(Reason.NETWORK_ERROR, f"no whole reply in {timeout:g} s") from None
        except (aiohttp.ClientError, aiohttp.http.HttpProcessingError, OSError) as error:
            raise LeftOut(Reason.NETWORK_ERROR, _cause(error)) from None
        response = (HtmlResponse if kind == "html" else Response)(request.url, reply.status, body=body)
        # Scrapy's own way compares each name with every other.
        dict.update(response.headers, grouped_headers(reply.raw_headers))
        return response

    async def close(self) -> None:
        for session in self._sessions.values():
            await session.close()

    async def _body(self, reply: aiohttp.ClientResponse, kind: str | None, meta: dict[str, Any]) -> bytes:
        limit = meta.get(BODY_LIMIT, self._max_size)
        if meta.get(TRUNCATE):
            return await _read(reply.content, limit)
        if meta.get(PAGE_ONLY) and (reply.status != 200 or kind != "html"):
            is_small = reply.content_length is not None and reply.content_length <= FIRST_BYTES
            wanted = is_small or (kind == "pdf" and reply.status == 200)
            return await _read(reply.content, FIRST_BYTES) if wanted else b""
        start = b""
        if meta.get(PAGE_ONLY) and "Content-Type" not in reply.headers:
            start = await _read(reply.content, FIRST_BYTES)
            if content_kind("", start) != "html":
                return start
        if (reply.content_length or 0) <= limit:
            body = start + await _read(reply.content, limit + 1)
            if len(body) <= limit:
                return body
        raise LeftOut(Reason.TOO_LARGE, f"over {limit:,} bytes")

    def _open(self) -> aiohttp.ClientSession:
        settings = self._settings
        tls: ssl.SSLContext | bool = settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES")
        if tls and (ca_file := settings.get("SITEMAP_CA_FILE")):
            tls = ssl.create_default_context()
            tls.load_verify_locations(ca_file)
        return aiohttp.ClientSession(
            # aiohttp's default resolver asks DNS servers itself, and so misses VPN and .local names.
            connector=aiohttp.TCPConnector(
                limit=0, ssl=tls, resolver=aiohttp.ThreadedResolver(), ttl_dns_cache=300
            ),
            headers={
                "User-Agent": settings["USER_AGENT"],
                "Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8",
            },
            # `unsafe` only lets a site at an IP address set cookies.
            cookie_jar=aiohttp.CookieJar(unsafe=True, quote_cookie=False)
            if settings.getbool("COOKIES_ENABLED")
            else aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(),
            read_bufsize=256 * 1024,
            max_field_size=_LONGEST_HEADER,
            max_headers=512,
        )


def _verbatim(url: str) -> URL:
    parsed = URL(url, encoded=True)
    # yarl would drop a bare question mark, which a server may tell apart.
    return (
        parsed.with_path(parsed.raw_path + "?", encoded=True)
        if url[-1] == "?" and not parsed.raw_query_string
        else parsed
    )


async def _read(stream: "StreamReader", most: int) -> bytes:
    chunks = []
    while most > 0 and (chunk := await stream.readany()):
        chunks.append(chunk[:most])
        most -= len(chunk)
    return b"".join(chunks)


@lru_cache(maxsize=64)
def _proxy_for(origin: str) -> str | None:
    scheme, _, host = origin.partition("://")
    proxy = getproxies().get(scheme)
    if not proxy or proxy_bypass(host):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


def _cause(error: Exception) -> str:
    """In few words, and never with the request's details: a proxy's address may hold a password."""
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        why = getattr(error.certificate_error, "verify_message", "it is not trusted")
        return f"the certificate was refused ({why}); for a private CA, set SITEMAP_CA_FILE"
    if isinstance(error, aiohttp.ClientSSLError):
        return "the TLS handshake failed; if the site is plain http, start the URL with http://"
    if isinstance(error, aiohttp.ClientConnectorDNSError):
        return f"the host name {error.host} is not known"
    if isinstance(error, aiohttp.ClientConnectorError):
        whom = "the proxy" if isinstance(error, aiohttp.ClientProxyConnectionError) else "the host"
        return f"cannot connect to {whom} {error.host}:{error.port}"
    if isinstance(error, aiohttp.ClientHttpProxyError):
        return f"the proxy answered {error.status}"
    if isinstance(error, aiohttp.ClientResponseError):
        return "the reply is not valid HTTP"
    if isinstance(error, aiohttp.ClientPayloadError):
        return "the body broke off, or does not decompress"
    return f"the connection failed ({type(error).__name__})"
