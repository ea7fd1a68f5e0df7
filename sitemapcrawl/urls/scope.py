"""What the options make of a URL: its spelling, its key, and whether it is to be requested."""

import re
from functools import cached_property
from typing import TYPE_CHECKING

from sitemapcrawl.options.model import Options, UrlRule
from sitemapcrawl.records.page import Link
from sitemapcrawl.records.reasons import Reason
from sitemapcrawl.records.site import Site
from sitemapcrawl.urls.identifiers import catalog_bases, catalog_spelling, longest_first
from sitemapcrawl.urls.keys import hash64, url_key
from sitemapcrawl.urls.normalize import origin_of, resolve
from sitemapcrawl.urls.params import ParamStripper
from sitemapcrawl.urls.portal import looks_like_portal

if TYPE_CHECKING:
    from sitemapcrawl.urls.portal.reducer import Portal

MAX_URL_LENGTH = 2047  # sitemaps.org: shorter than 2,048 characters


class Scope:
    def __init__(self, options: Options, site: Site) -> None:
        self.options = options
        self.site = site
        self._strip = ParamStripper(options.strip_params, options.keep_params)
        self._allow = [re.compile(pattern) for pattern in options.allow]
        self._deny = [re.compile(pattern) for pattern in options.deny]
        self._rules = [(re.compile(rule.match), rule) for rule in options.rules]
        self._catalog_bases = longest_first(*catalog_bases(options, site.origin))
        self._longest = MAX_URL_LENGTH - (len(site.entry_root) - len(site.root))

    @cached_property
    def portal(self) -> "Portal":
        from sitemapcrawl.urls.portal.reducer import Portal

        return Portal(self.options.portal)

    def judge(self, href: str, base: str = "", encoding: str = "UTF-8") -> Link:
        """A URL in any spelling. A relative one is resolved against `base`, or else the site's root."""
        try:
            url = resolve(base or self.site.root, href, encoding)
        except ValueError:
            return Link(hash64(href), href[:MAX_URL_LENGTH], Reason.INVALID_URL)
        return self.judge_resolved(url)

    def judge_resolved(self, url: str) -> Link:
        url = self._strip(self.own_spelling(url))
        if not url.startswith(self.site.root):
            return Link(hash64(url), url, Reason.OUT_OF_SCOPE, f"not under {self.site.root}")
        if self.is_portal(url):
            rule = self.rule_for(url)
            link = self.portal.reduce(url, allow_opaque=bool(rule and rule.follow))
        else:
            link = Link(
                url_key(catalog_spelling(url, self._catalog_bases) if self._catalog_bases else url), url
            )
        if link.reason:
            return link
        if len(link.url) > self._longest:
            return Link(link.key, link.url[: MAX_URL_LENGTH + 1], Reason.TOO_LONG)
        if denial := self._denial(link.url):
            return link._replace(reason=Reason.DENIED, detail=denial)
        if (rule := self.rule_for(link.url)) and rule.list is False and rule.follow is False:
            return link._replace(reason=Reason.RULE, detail=f"match = {rule.match}")
        return link

    def is_portal(self, url: str) -> bool:
        return self.options.portal != "off" and looks_like_portal(url)

    def own_spelling(self, url: str) -> str:
        """A URL under `entry_base` or on an alias, as the crawl would request it."""
        site = self.site
        if url.startswith(site.root):
            return url
        if url.startswith(site.entry_root):
            return site.root + url[len(site.entry_root) :]
        origin = origin_of(url)
        return site.origin + url[len(origin) :] if origin in site.aliases else url

    def rule_for(self, url: str) -> UrlRule | None:
        for pattern, rule in self._rules:
            if pattern.search(url):
                return rule
        return None

    def unlisted(self, url: str) -> tuple[Reason, str] | None:
        """Why the options keep a fetched page out of the sitemap. The start page is fetched regardless."""
        if denial := self._denial(url):
            return Reason.DENIED, denial
        if (rule := self.rule_for(url)) and rule.list is False:
            return Reason.RULE, f"match = {rule.match}"
        if len(url) > self._longest:
            return Reason.TOO_LONG, ""
        return None

    def _denial(self, url: str) -> str:
        for pattern in self._deny:
            if pattern.search(url):
                return f"deny = {pattern.pattern}"
        if self._allow and not any(pattern.search(url) for pattern in self._allow):
            return "no allow pattern matches"
        return ""
