"""Pages that honour conditional requests."""

import zlib

from tests.support.server import Answer

OLD = "Wed, 01 Jan 2020 00:00:00 GMT"
OLD_LASTMOD = "2020-01-01T00:00:00Z"


def tagged(body, headers=None, **kwargs):
    """With an ETag that follows the body. Like Apache's, its 304 leaves the other headers out."""
    etag = {"ETag": f'"{zlib.crc32(body.encode())}"'}

    def answer(hit):
        if hit.headers["If-None-Match"] == etag["ETag"]:
            return Answer(status=304, headers=etag, type=None)
        return Answer(body, headers=etag | (headers or {}), **kwargs)

    return answer


def dated(body, modified=OLD):
    def answer(hit):
        if hit.headers["If-Modified-Since"] == modified:
            return Answer(status=304, type=None)
        return Answer(body, headers={"Last-Modified": modified})

    return answer


def statuses(server):
    """Each path's statuses since the last call."""
    found = {}
    for hit in server.hits:
        found.setdefault(hit.path, []).append(hit.status)
    server.hits.clear()
    return found
