"""When a page last changed. Fetch time is not change time, so every date comes with its evidence."""

import time
from datetime import UTC, datetime
from typing import Protocol

from msgspec import to_builtins
from msgspec.structs import replace

from sitemapcrawl.records.content import Content, History
from sitemapcrawl.records.page import Page

DAY = 86_400
KEEP_SECONDS = 7 * DAY  # how long a passing error keeps a page's entry
_MOST_UNSTEADY = 3
_MOST_VARIANTS = 12
_YEAR_ONE = datetime.min.replace(
    tzinfo=UTC
).timestamp()  # a database's least date, east of UTC, lies before it

_EVIDENCE = {
    "declared": "the page's own modified date",
    "header": "the Last-Modified header",
    "observed": "the run that saw its content change",
    "catalog": "the catalog's date",
    "catalog_date": "the catalog's date",
}


def advance(previous: Page | None, content: Content, now: float, *, volatile: bool = False) -> History:
    """The history of a page that has just answered with `content`, or confirmed it with a 304.

    `volatile` says that two fetches in this run gave different digests.
    """
    if previous is None or previous.content is None or previous.history is None:
        lastmod, evidence = _stated(content, 0, now)
        return History(lastmod, evidence, content.digest, first_seen=now)

    history = previous.history
    if content.digest == history.digest and not (history.unsteady or volatile):
        return history

    lastmod, evidence = _stated(content, _last_sight(previous, history), now)
    if not _comparable(previous.content, content):
        history = replace(history, digest=content.digest, variants=[])
        moved = evidence == "declared"
    elif evidence == "declared":
        moved = content.digest != history.digest
    else:
        history = _watched(history, previous.content.digest, volatile)
        moved = not history.unsteady and content.digest not in (history.digest, *history.variants)
    return _changed(history, content.digest, lastmod or now, evidence or "observed") if moved else history


def needs_confirming(previous: Page | None, content: Content) -> bool:
    """Whether the digest moved with nothing to vouch for it, so that only a second fetch can tell."""
    if previous is None or previous.content is None or previous.history is None:
        return False
    if content.digest == previous.content.digest or not _comparable(previous.content, content):
        return False
    last_sight = _last_sight(previous, previous.history)
    if (content.declared_date or 0) > last_sight:
        return False
    return bool(previous.history.unsteady) or (content.header_date or 0) <= last_sight


def describe(history: History) -> str:
    words = _EVIDENCE.get(history.evidence, "no evidence of when it changed")
    return f"{words}; it differs from fetch to fetch, which is no change" if history.unsteady else words


class Dated(Protocol):
    lastmod: float | None
    evidence: str


def lastmod_text(history: Dated | None, mode: str, now: float) -> str | None:
    """The entry's `lastmod` under the option of that name."""
    if mode == "none":
        return None
    if history is None or history.lastmod is None or not _YEAR_ONE <= history.lastmod <= now:
        return day_text(now) if mode == "today" else None
    if history.evidence == "catalog_date" or (history.evidence == "declared" and not history.lastmod % DAY):
        return day_text(history.lastmod)
    return time_text(history.lastmod)


def day_text(moment: float) -> str:
    return "%04d-%02d-%02d" % time.gmtime(moment)[:3]  # noqa: UP031


def time_text(moment: float) -> str:
    """As in 2024-05-31T18:30:00Z. msgspec writes it several times as fast as strftime."""
    text: str = to_builtins(datetime.fromtimestamp(moment // 1, UTC))
    return text


def _watched(history: History, last_digest: int, volatile: bool) -> History:
    """A page that picks from a few variants often repeats itself, so one steady run proves little."""
    if not volatile:
        return replace(history, unsteady=max(history.unsteady - 1, 0))
    variants = list(dict.fromkeys((last_digest, history.digest, *history.variants)))[:_MOST_VARIANTS]
    return replace(history, unsteady=min(history.unsteady + 1, _MOST_UNSTEADY), variants=variants)


def _changed(history: History, digest: int, when: float, evidence: str) -> History:
    gap = when - (history.lastmod or history.first_seen)
    interval = (history.interval + gap) / 2 if history.changes else gap
    return replace(
        history,
        lastmod=when,
        evidence=evidence,
        digest=digest,
        changes=history.changes + 1,
        interval=interval,
    )


def _last_sight(previous: Page, history: History) -> float:
    """When the old content was last known to stand. A page that was gone has only its history to tell."""
    return previous.content_at or max(history.first_seen, history.lastmod or 0)


def _stated(content: Content, after: float, now: float) -> tuple[float | None, str]:
    """The best date that the site gives for a change between the two times."""
    for date, evidence in ((content.declared_date, "declared"), (content.header_date, "header")):
        if date is not None and after < date <= now:
            return date, evidence
    return None, ""


def _comparable(before: Content, after: Content) -> bool:
    """Digests compare only if they were made alike, which a signature's first word tells."""
    return before.signature.partition(" ")[0] == after.signature.partition(" ")[0]
