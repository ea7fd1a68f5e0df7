"""Fetching a document that the run cannot do without."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from sitemapcrawl.errors import LeftOut, SitemapError
from sitemapcrawl.records.reply import Fetch, Reply

ATTEMPTS = 4

T = TypeVar("T")


class BadReply(Exception):
    """A reply is not what was asked for, and the next one may be. The text continues "The URL ..."."""


async def back_off(attempt: int, retry_wait: float) -> None:
    """Wait before an attempt, counted from 0: not at all, `retry_wait`, then twice as long each time."""
    if attempt:
        await asyncio.sleep(retry_wait * 2 ** (attempt - 1))


async def fetch_patiently(
    fetch: Fetch, url: str, read: Callable[[Reply], T], *, retry_wait: float, name: str = ""
) -> T:
    """What `read` makes of the reply, trying again after a failure that may pass.

    Those are no reply, 408, 429, 5xx, and a BadReply from `read`, which sees every other status.
    When the attempts run out, the SitemapError speaks of `name`, or else of the URL.
    """
    for attempt in range(ATTEMPTS):
        await back_off(attempt, retry_wait)
        try:
            reply = await fetch(url)
            if reply.status in (408, 429) or reply.status >= 500:
                raise BadReply(f"answered {reply.status}")
            return read(reply)
        except LeftOut as error:
            fault = f"gave no complete reply ({error})"
        except BadReply as error:
            fault = str(error)
    raise SitemapError(
        f"{name or url} {fault}, at the last of {ATTEMPTS} attempts. "
        "Check the address and the server, and run again."
    )
