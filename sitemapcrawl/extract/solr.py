"""Metacat's Solr query API: the query for its objects, and the replies."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from urllib.parse import quote

import msgspec
from msgspec import Struct

from sitemapcrawl.records.content import History
from sitemapcrawl.records.objects import Objects

ROWS = 1000
FIRST_CURSOR = "*"


class Document(Struct, rename="camel", gc=False):
    id: str = ""
    series_id: str | None = None
    format_id: str = ""
    format_type: str = ""
    date_modified: datetime | None = None
    # The query filters on these. They are read too, in case something on the way dropped a filter.
    is_public: bool = True
    obsoleted_by: str | None = None
    archived: bool | None = None


class _Header(Struct, rename="camel"):
    status: int = 0
    partial_results: bool = False


class _Results(Struct, rename="camel"):
    num_found: int
    docs: list[Document]


class SolrReply(Struct, rename="camel"):
    response: _Results
    response_header: _Header = msgspec.field(default_factory=_Header)
    next_cursor_mark: str | None = None


def read_reply(body: bytes) -> SolrReply:
    """Raises ValueError, with what is wrong, unless this is a whole reply of Solr's."""
    reply = msgspec.json.decode(body, type=SolrReply, strict=False)
    if reply.response_header.status:
        raise ValueError(f"its status is {reply.response_header.status}")
    if reply.response_header.partial_results:
        raise ValueError("it is marked as partial")
    return reply


def query_url(metacat: str, formats: Sequence[str], position: str | int) -> str:
    """The request for the objects from a cursor, or from an offset, onward."""
    base = re.sub(r"(/d1/mn(/v[12](/query/solr)?)?)?/*$", "", metacat, count=1)
    parameters = [
        ("q", " OR ".join(map(_format_clause, formats)) or "formatType:METADATA"),
        ("fq", "isPublic:true"),
        ("fq", "-obsoletedBy:*"),
        ("fq", "-archived:true"),
        ("fl", ",".join(Document.__struct_encode_fields__)),
        ("sort", "id asc"),
        ("rows", str(ROWS)),
        ("cursorMark" if isinstance(position, str) else "start", str(position)),
        ("wt", "json"),
    ]
    return f"{base}/d1/mn/v2/query/solr/?" + "&".join(f"{name}={_encode(text)}" for name, text in parameters)


def _format_clause(pattern: str) -> str:
    if "*" in pattern:  # a wildcard does not work inside quotes
        return "formatId:" + re.sub(r"[^\w.*]", r"\\\g<0>", pattern)
    return 'formatId:"' + re.sub(r'["\\]', r"\\\g<0>", pattern) + '"'


def _encode(value: str) -> str:
    """Metacat decodes the query twice, sparing `+`, so `%` and `&` are encoded twice."""
    return quote(value.replace("%", "%25").replace("&", "%26"), safe=":*,")


def as_objects(documents: Sequence[Document]) -> Objects:
    return Objects(
        identifiers=[document.id for document in documents],
        series=[document.series_id or "" for document in documents],
        modified=[_history(document.date_modified) for document in documents],
        formats=[document.format_id for document in documents],
        format_types=[document.format_type for document in documents],
        private=[not document.is_public for document in documents],
        obsoleted=[bool(document.obsoleted_by) for document in documents],
        archived=[bool(document.archived) for document in documents],
    )


def _history(moment: datetime | None) -> History | None:
    return History(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp(), "catalog") if moment else None
