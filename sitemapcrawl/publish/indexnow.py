"""IndexNow: the diff is queued in the store before the swap, and announced after it."""

import sqlite3
from http.client import HTTPException, HTTPResponse
from urllib.parse import urlsplit
from urllib.request import HTTPErrorProcessor, Request, build_opener

from msgspec import json

from sitemapcrawl import __version__
from sitemapcrawl.options.model import Options
from sitemapcrawl.publish.blobs import Blobs, pack, unpacked
from sitemapcrawl.records.site import Site
from sitemapcrawl.report.text import plural
from sitemapcrawl.urls.normalize import origin_of

BATCH = 10_000  # the protocol's limit
BACKLOG = 100_000
TIMEOUT = 30  # seconds
_REFUSALS = {
    400: "it finds the request malformed; check indexnow_url and indexnow_key",
    403: "it does not accept the key; serve the key as the text of {origin}/KEY.txt",
    422: "it finds that the URLs or the key do not belong to {origin}",
    429: "too many requests",
}


class _AnyStatus(HTTPErrorProcessor):
    """Follows no redirect, which would turn the POST into a GET whose 200 means nothing."""

    def http_response(self, request: Request, response: HTTPResponse) -> HTTPResponse:
        return response

    https_response = http_response


def queue_changes(ledger: sqlite3.Connection, store: Blobs, site: Site) -> list[str]:
    """Add the ledger's changes to the backlog. Returns notices."""
    # The key vouches for one host. After a change of entry_base, the removed URLs are another's.
    origin = origin_of(site.entry_root)
    own = "FROM changes WHERE instr(loc, ?) = 1"
    (changes,) = ledger.execute(f"SELECT count(*) {own}", (origin + "/",)).fetchone()
    if not changes:
        return []
    urls = [
        loc for (loc,) in ledger.execute(f"SELECT loc {own} ORDER BY change LIMIT {BACKLOG}", (origin + "/",))
    ]
    backlog = list(dict.fromkeys(urls + _backlog(store, origin)))
    _keep(store, origin, backlog[:BACKLOG])
    if dropped := changes - len(urls) + len(backlog[BACKLOG:]):
        return [
            f"IndexNow is told of {BACKLOG:,} URLs at most, so {dropped:,} are left for search engines to "
            "find in the sitemap."
        ]
    return []


def announce(store: Blobs, options: Options, site: Site) -> str:
    """Send the backlog, and keep what is not received. Returns a sentence or ""; never raises."""
    origin = origin_of(site.entry_root)
    sent, backlog, failure = 0, [], ""
    try:
        backlog = _backlog(store, origin)
        while backlog and not (failure := _post(backlog[:BATCH], options, origin)):
            sent += len(backlog[:BATCH])
            del backlog[:BATCH]
            _keep(store, origin, backlog)
    except Exception as error:  # the sitemap is out, and nothing here may undo that
        failure = " ".join(str(error).split()) or type(error).__name__
    if not failure:
        return f"Announced {plural(sent, 'URL')} through IndexNow." if sent else ""
    return f"IndexNow failed: {failure}. Announced {plural(sent, 'URL')}; kept {len(backlog):,} for the next run."


def _post(urls: list[str], options: Options, origin: str) -> str:
    """Why the batch was not received, or ""."""
    body = {
        "host": urlsplit(origin).hostname,
        "key": options.indexnow_key,
        "keyLocation": f"{origin}/{options.indexnow_key}.txt",
        "urlList": urls,
    }
    headers = {"Content-Type": "application/json; charset=utf-8", "User-Agent": f"sitemapcrawl/{__version__}"}
    request = Request(options.indexnow_url, json.encode(body), headers)
    try:
        with build_opener(_AnyStatus).open(request, timeout=TIMEOUT) as reply:
            status = reply.status
    except (OSError, HTTPException) as error:
        return f"{options.indexnow_url} could not be reached ({getattr(error, 'reason', error)})"
    if status in (200, 202):
        return ""
    meaning = f" ({_REFUSALS[status].format(origin=origin)})" if status in _REFUSALS else ""
    return f"{options.indexnow_url} answered {status}{meaning}"


def _backlog(store: Blobs, origin: str) -> list[str]:
    blob = store.blob(f"indexnow:{origin}")
    return unpacked(blob, list[str]) if blob else []


def _keep(store: Blobs, origin: str, urls: list[str]) -> None:
    store.put_blobs({f"indexnow:{origin}": pack(urls) if urls else None})
