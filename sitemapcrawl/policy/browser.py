"""What a page in the browser may ask for."""

import json
import re
from collections.abc import Iterable
from ipaddress import ip_address

from sitemapcrawl.records.reasons import Reason
from sitemapcrawl.urls.normalize import origin_of
from sitemapcrawl.urls.scope import Scope
from sitemapcrawl.urls.trackers import is_tracker

_DATA = ("xhr", "fetch")
_FILE = re.compile(
    r"[^?]*\.(?:avif|gif|ico|jpe?g|png|svg|webp|eot|otf|ttf|woff2?|m3u8|m4[asv]|mov|mp[34d]|og[agv]|wav|webm)(?:\?|$)",
    re.IGNORECASE,
)
_QUERY = re.compile(r"\s*(?:#.*\n\s*)*+(?:\{|query\b|fragment\b)")
_WRITE = re.compile(r"\b(?:mutation|subscription)\b")


def is_needed(kind: str, url: str) -> bool:
    """Only scripts and their data make links. Images, fonts, media, frames and beacons do not."""
    return (kind == "script" or (kind in _DATA and not _FILE.match(url))) and not is_tracker(url)


def refusal(scope: Scope, kind: str, method: str, url: str, body: bytes) -> str:
    """Why the request is not to be sent, or an empty string. robots.txt has its own say."""
    if method != "GET" and not (method == "POST" and is_graphql_query(body)):
        return f"a {method} request may change the site"
    link = scope.judge_resolved(url)
    if link.reason is Reason.OUT_OF_SCOPE and scope.is_portal(url):
        link = scope.portal.reduce(url, allow_opaque=False)
    if link.reason in (Reason.PORTAL_ACTION, Reason.PORTAL_OPAQUE, Reason.PORTAL_UNDECODABLE):
        return link.reason.meaning
    # `allow`, and a `deny` such as "\?", choose pages. They are not meant for the scripts that draw them.
    if kind in _DATA and origin_of(url) == scope.site.origin:
        for pattern in scope.options.deny:
            if re.search(pattern, url):
                return f"deny = {pattern}"
    return ""


def is_graphql_query(body: bytes) -> bool:
    """GraphQL clients read by POST. Such a request says itself that it changes nothing."""
    try:
        sent = json.loads(body)
    except (ValueError, RecursionError):
        return False
    batch = sent if isinstance(sent, list) else [sent]
    queries = [operation.get("query") if isinstance(operation, dict) else None for operation in batch]
    return bool(queries) and all(
        isinstance(query, str) and _QUERY.match(query) and not _WRITE.search(query) for query in queries
    )


def may_reach(site_addresses: Iterable[str], host_addresses: Iterable[str]) -> bool:
    """A public site's scripts are kept out of the crawler's own network, and no site's reach link-local."""
    host = [ip_address(address) for address in host_addresses]
    host = [getattr(address, "ipv4_mapped", None) or address for address in host]
    if any(address.is_link_local for address in host):
        return False
    inside = any(not ip_address(address).is_global for address in site_addresses)
    return inside or all(address.is_global for address in host)
