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
_CONTROL = re.compile("[\x00-\x08\x0a-\x1f\x7f\ud800-\udfff]")


class CredentialsMiddleware:
    def __init__(self, crawler: Crawler, headers: dict[str, str]) -> None:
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
            elif request.headers.get(name) == value.encode():  # copied from one of the site's requests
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
    inherited = settings.getdict("SITEMAP_SITE_HEADERS")  # by a worker that another process started
    try:
        settings.set("SITEMAP_SITE_HEADERS", inherited or _site_headers(settings), "cmdline")
    finally:  # a run that is refused logs its settings too
        settings.setdict({"HTTPAUTH_USER": "", "HTTPAUTH_PASS": ""}, "cmdline")


def _site_headers(settings: BaseSettings) -> dict[str, str]:
    """The headers that the user gave. No error names a value, as it may be a secret."""
    defaults = (
        settings.getdict("DEFAULT_REQUEST_HEADERS") if settings.getpriority("DEFAULT_REQUEST_HEADERS") else {}
    )
    given = {name: str(value) for name, value in defaults.items() if value is not None}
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
        headers[name.strip().title()] = value.strip()
    user, password = _setting(settings, "HTTPAUTH_USER"), _setting(settings, "HTTPAUTH_PASS")
    if user or password:
        headers["Authorization"] = basic_auth_header(user, password, "utf-8").decode()
    return headers


def _setting(settings: BaseSettings, name: str) -> str:
    """The environment keeps a secret out of the process list and the shell's history."""
    return str(settings.get(name) or os.environ.get(name, ""))
