"""The guard: whether a result may replace the published sitemap, and if not, why."""

from collections.abc import Sequence
from typing import NamedTuple

from sitemapcrawl.records.reasons import Reason

MOST_LOST_SHARE = 0.2
MOST_LOST_URLS = 10


class Group(NamedTuple):
    """URLs that share a reason."""

    reason: Reason
    size: int
    examples: Sequence[str]


def loses_too_much(lost: int, published: int) -> bool:
    return lost > MOST_LOST_URLS and lost > published * MOST_LOST_SHARE


def mostly_failed(failed: int, requested: int) -> bool:
    return failed * 2 > requested


def empty_refusal(start: Group | None, left_out: Sequence[Group]) -> str:
    lines = ["The sitemap would be empty."]
    if start:
        lines.append(f"The start page is left out as {_named(start.reason)}: {start.examples[0]}")
    if sum(group.size for group in left_out) > bool(start):
        lines += ["Left out:", *_listing(left_out)]
    cause = start or (left_out[0] if left_out else None)
    lines.append(_ADVICE.get(cause.reason, _CHECK) if cause else "No URL was found. Check the options.")
    return "\n".join(lines)


def failure_refusal(failed: int, requested: int, examples: Sequence[str]) -> str:
    return "\n".join(
        [
            f"Most of the site failed: {failed:,} of the {requested:,} requested pages ended in a server "
            "error, a time-out or the like.",
            *(f"  {example}" for example in examples),
            "Run again when the site is well. If those pages always fail, leave them out with deny, or "
            "set force=true to publish all the same.",
        ]
    )


def loss_refusal(published: int, lost: Sequence[Group]) -> str:
    count = sum(group.size for group in lost)
    return "\n".join(
        [
            f"The sitemap would lose {count:,} of its {published:,} URLs ({count / published:.0%}):",
            *_listing(lost),
            "If the loss is intended, run once with force=true. If not, fix the cause and run again.",
        ]
    )


def _named(reason: Reason) -> str:
    return f"{reason.value} ({reason.meaning})"


def _listing(groups: Sequence[Group]) -> list[str]:
    lines = []
    for group in groups:
        lines.append(f"  {group.size:,} {_named(group.reason)}")
        lines += [f"    {example}" for example in group.examples]
    return lines


_CHECK = "Check the start URL and the options."
_RETRY = "Check that the site is up and can be reached from here, and run again."
_STAGING = "For a staging site of your own, set ignore_robots=true."
_ADVICE = {
    Reason.ROBOTS: f"Allow the agent sitemapcrawl in robots.txt. {_STAGING}",
    Reason.NOINDEX: "Remove noindex from the pages that search engines should list.",
    Reason.DENIED: "Check the patterns in allow and deny.",
    Reason.RULE: "Check the rules in the config file.",
    Reason.HTTP_ERROR: (
        "Check that the site and its firewall let this crawler in. For a login, see docs/staging.md."
    ),
    Reason.REDIRECT: "Start at the URL that it redirects to.",
    Reason.OUT_OF_SCOPE: "Start at a URL of the site or folder that you want listed.",
    Reason.CANONICAL: "If this is a copy of another site, give that site's URL as entry_base.",
    Reason.SERVER_ERROR: _RETRY,
    Reason.NETWORK_ERROR: _RETRY,
    Reason.FORMAT: "Check the option formats.",
    Reason.NOT_PUBLIC: "Check which objects the catalog marks as public.",
    Reason.OBSOLETED: "Check that the catalog holds the current versions.",
    Reason.ARCHIVED: "Check which objects the catalog marks as archived.",
}
