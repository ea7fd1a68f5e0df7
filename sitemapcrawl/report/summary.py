"""A finished run, in numbers."""

import sqlite3
from collections import Counter
from typing import TYPE_CHECKING

from sitemapcrawl.options.model import Options
from sitemapcrawl.policy.lastmod import time_text
from sitemapcrawl.records.outcome import Publication
from sitemapcrawl.records.site import Site
from sitemapcrawl.records.summary import Summary
from sitemapcrawl.report.broken import count_broken, worst_broken
from sitemapcrawl.report.tally import tallies

if TYPE_CHECKING:
    from sitemapcrawl.store.base import Run

BROKEN_EXAMPLES = 3


def summarize(
    ledger: sqlite3.Connection, publication: Publication, options: Options, site: Site, run: "Run", now: float
) -> Summary:
    listed = kept = 0
    left_out: Counter[str] = Counter()
    for tally in tallies(ledger):
        if tally.reason:
            left_out[tally.reason] += tally.urls
        else:
            listed += tally.urls
            kept += tally.failed
    removed = _commonest(ledger, "coalesce(reason, 'unlinked')", "changes WHERE change = 'removed'")
    added, changed = ledger.execute(
        "SELECT total(change = 'added'), total(change = 'changed') FROM changes"
    ).fetchone()
    notices = [text for (text,) in ledger.execute("SELECT text FROM notices")] + publication.notices
    return Summary(
        published=not publication.refusal,
        error=publication.refusal,
        site=site.root,
        run=run.id,
        run_name=run.name,
        started=time_text(run.started),
        finished=time_text(now),
        seconds=round(max(now - run.started, 0), 1),
        met=listed + left_out.total(),
        listed=listed,
        left_out=dict(left_out.most_common()),
        kept_after_error=kept,
        broken_links=count_broken(ledger),
        broken_examples=worst_broken(ledger, BROKEN_EXAMPLES, BROKEN_EXAMPLES),
        problems=_commonest(ledger, "kind", "problems"),
        first=publication.first,
        added=int(added),
        changed=int(changed),
        removed=sum(removed.values()),
        removed_by_reason=removed,
        notices=list(dict.fromkeys(notices)),
        output=publication.output,
        files=publication.files,
        rewritten=publication.rewritten,
        sitemap_url=publication.index_url,
        report=options.report,
    )


def _commonest(ledger: sqlite3.Connection, value: str, rows: str) -> dict[str, int]:
    """How often each value comes, the commonest first."""
    return dict(ledger.execute(f"SELECT {value}, count(*) FROM {rows} GROUP BY 1 ORDER BY 2 DESC, 1"))
