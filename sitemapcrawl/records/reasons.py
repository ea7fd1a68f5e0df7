"""Why a URL is not in the sitemap. The values are stored, and users' scripts read them."""

from enum import StrEnum


class Reason(StrEnum):
    meaning: str

    def __new__(cls, value: str, meaning: str = "") -> "Reason":
        member = str.__new__(cls, value)
        member._value_ = value
        member.meaning = meaning
        return member

    INVALID_URL = "invalid_url", "the link is not a valid URL"
    OUT_OF_SCOPE = "out_of_scope", "outside the site, or the folder being crawled"
    TOO_LONG = "too_long", "the URL has 2,048 characters or more"
    DENIED = "denied", "excluded by allow or deny"
    RULE = "rule", "excluded by a rule in the config file"
    NOFOLLOW = "nofollow", "reached only by nofollow links"
    ROBOTS = "robots", "forbidden by robots.txt"
    MAX_DEPTH = "max_depth", "deeper than max_depth"
    MAX_PAGES = "max_pages", "the crawl stopped at max_pages"

    REDIRECT = "redirect", "redirects to another URL"
    REDIRECT_LOOP = "redirect_loop", "redirects in a loop, or too many times"
    NOT_FOUND = "not_found", "answered 404 or 410"
    HTTP_ERROR = "http_error", "answered with another status than 200"
    SERVER_ERROR = "server_error", "kept answering 5xx, 408 or 429"
    NETWORK_ERROR = "network_error", "timed out, or the connection failed"
    TOO_LARGE = "too_large", "the body is over the size limit"
    CONTENT_TYPE = "content_type", "neither HTML nor PDF"
    NOINDEX = "noindex", "marked noindex"
    CANONICAL = "canonical", "names another URL as its canonical"
    DUPLICATE = "duplicate", "the same content is listed under another URL"
    SOFT_404 = "soft_404", "answered 200 with the site's not-found page"
    TRAP = "trap", "part of an endless family of URLs that yields nothing new"
    RENDER_FAILED = "render_failed", "the browser could not draw it"
    CRASH = "crash", "processing it failed, or killed the worker"
    DROPPED = "dropped", "dropped by a custom Scrapy component"

    PORTAL_ACTION = "portal_action", "a portal action or resource URL, which is never requested"
    PORTAL_OPAQUE = "portal_opaque", "a portal URL whose delta may hide an action"
    PORTAL_UNDECODABLE = "portal_undecodable", "a portal URL whose state does not decode"

    NOT_PUBLIC = "not_public", "the catalog does not say that it is public"
    FORMAT = "format", "not of a listed format"
    OBSOLETED = "obsoleted", "a newer version replaces it"
    ARCHIVED = "archived", "archived in the catalog"

    UNLINKED = "unlinked", "no longer linked, or no longer in the catalog"


# Failures that may be gone tomorrow, so the page keeps its entry for a while.
PASSING = frozenset({Reason.SERVER_ERROR, Reason.NETWORK_ERROR, Reason.RENDER_FAILED, Reason.CRASH})

# A link to such a URL is a broken link.
BROKEN = frozenset(
    {
        Reason.INVALID_URL,
        Reason.NOT_FOUND,
        Reason.HTTP_ERROR,
        Reason.SERVER_ERROR,
        Reason.NETWORK_ERROR,
        Reason.REDIRECT_LOOP,
        Reason.SOFT_404,
    }
)
