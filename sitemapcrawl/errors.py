"""Errors whose message is written for the user: it names the cause and what to do."""

from typing import TYPE_CHECKING

from sitemapcrawl.records.reasons import Reason

if TYPE_CHECKING:
    from sitemapcrawl.records.summary import Summary


class SitemapError(Exception):
    """The run cannot go on, or published nothing. Shown without a traceback."""

    summary: "Summary | None" = None  # of a run that ended and was refused


class OptionError(SitemapError):
    """An option is unknown, or its value cannot be used."""


class StoreError(SitemapError):
    """The store cannot be trusted or reached, and waiting will not help."""


class LeftOut(Exception):
    """One URL ends here, for a stated reason. The run goes on."""

    def __init__(self, reason: Reason, detail: str = "") -> None:
        super().__init__(detail or reason.value)
        self.reason = reason
        self.detail = detail
