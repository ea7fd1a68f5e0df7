"""Logins for a staging site. They are sent to the site's own origin, and nowhere else."""

import os
import re
from typing import Any, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.settings import BaseSettings
from w3lib.http import basic_auth_header

from sitemapcrawl.errors import OptionError

_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f]")


class CredentialsMiddleware:
    def __init__(self, crawler: Crawler, headers: dict[str, bytes]) -> None:
        self._crawler = crawler
        self._headers = headers

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if headers := crawler.settings.getdict("SITEMAP_SITE_HEADERS"):
            return cls(crawler, headers)
        raise NotConfigured

    def process_request(self, request: Request) -> None:
        trusted = self._is_trusted(request.url)
        for name, value in self._headers.items():
            if trusted:
                request.headers[name] = value
            elif request.headers.get(name) == value:  # copied from one of the site's requests
                del request.headers[name]

    def _is_trusted(self, url: str) -> bool:
        spider: Any = self._crawler.spider
        site = getattr(spider, "site", None)
        if site is None or not url.startswith(site.origin + "/"):
            return False
        # What was given for https does not follow the site down to http.
        typed = spider.options.metacat or spider.options.url
        return url.startswith("https:") or typed.strip().lower().startswith("http:")


def conceal_credentials(settings: BaseSettings) -> None:
    """Check them, and move them out of Scrapy's own settings, whose values Scrapy logs as it starts."""
    settings.set("SITEMAP_SITE_HEADERS", _site_headers(settings), "cmdline")
    settings.setdict({"HTTPAUTH_USER": "", "HTTPAUTH_PASS": ""}, "cmdline")


def _site_headers(settings: BaseSettings) -> dict[str, bytes]:
    """The headers that the user gave. No error names a value, as it may be a secret."""
    given = _default_request_headers(settings)
    for line in filter(str.strip, _setting(settings, "SITEMAP_HEADERS").splitlines()):
        name, colon, value = line.partition(":")
        if not colon:
            raise OptionError('SITEMAP_HEADERS takes one "Name: value" a line, and a line has no colon.')
        given[name] = value
    if cookie := _setting(settings, "SITEMAP_COOKIE"):
        given["Cookie"] = cookie
    headers = {}
    for name, value in given.items():
        if not _NAME.fullmatch(name.strip()) or _CONTROL.search(value.strip()):
            raise OptionError(
                "A header in SITEMAP_HEADERS, SITEMAP_COOKIE or DEFAULT_REQUEST_HEADERS cannot be sent: "
                "a name holds no spaces, and a value no line breaks or control characters."
            )
        headers[name.strip().title()] = os.fsencode(value.strip())
    user, password = _setting(settings, "HTTPAUTH_USER"), _setting(settings, "HTTPAUTH_PASS")
    if user or password:
        headers["Authorization"] = basic_auth_header(user, password, "utf-8")
    return headers


def _default_request_headers(settings: BaseSettings) -> dict[str, str]:
    if not settings.getpriority("DEFAULT_REQUEST_HEADERS"):
        return {}
    try:
        headers = settings.getdict("DEFAULT_REQUEST_HEADERS")
    except (TypeError, ValueError):
        raise OptionError('DEFAULT_REQUEST_HEADERS must be JSON, such as {"X-Token": "..."}.') from None
    return {name: str(value) for name, value in headers.items() if value is not None}


def _setting(settings: BaseSettings, name: str) -> str:
    """The environment keeps a secret out of the process list and the shell's history."""
    return str(settings.get(name) or os.environ.get(name, ""))
