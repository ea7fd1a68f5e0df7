"""The leading worker's last job: from the finished run in the store to the sitemap and the report."""

import sqlite3
import time
from collections.abc import Callable
from contextlib import closing

from scrapy.settings import BaseSettings

from sitemapcrawl.crawl.runs import result_blobs
from sitemapcrawl.errors import SitemapError
from sitemapcrawl.ledger.build import build_ledger
from sitemapcrawl.ledger.review import review
from sitemapcrawl.policy.robots import Robots
from sitemapcrawl.publish.indexnow import announce
from sitemapcrawl.publish.publisher import publish
from sitemapcrawl.records.outcome import Publication
from sitemapcrawl.records.summary import Summary
from sitemapcrawl.report.summary import summarize
from sitemapcrawl.report.verdicts import verdict_blobs
from sitemapcrawl.report.write import write_report
from sitemapcrawl.store.base import Evicted, Run, Store
from sitemapcrawl.urls.scope import Scope

RUNS_REMEMBERED = 5  # a page that comes back within so many runs keeps its lastmod


def close_run(
    workers_store: Store,
    run: Run,
    worker: str,
    scope: Scope,
    robots: Robots,
    settings: BaseSettings,
    still_leading: Callable[[], bool],
) -> Summary:
    """Blocks, so it runs in a thread, on a store of its own. If it raises, the run stays open."""
    options, site, now = scope.options, scope.site, time.time()
    try:
        with closing(workers_store.twin()) as store:
            with closing(build_ledger(store, run, scope, robots, now)) as ledger:
                if refusal := review(ledger, options):
                    publication = Publication(refusal=refusal, output=options.output)
                else:
                    publication = publish(ledger, store, options, site, now, still_leading, settings)
                summary = summarize(ledger, publication, options, site, run, time.time())
                if summary.published and options.indexnow_key and (notice := announce(store, options, site)):
                    summary.notices.append(notice)
                try:
                    write_report(ledger, summary, options)
                except SitemapError as error:
                    summary.notices.append(str(error))
                blobs = verdict_blobs(ledger) | result_blobs(run, summary)
            if summary.published:
                store.prune(run.id - RUNS_REMEMBERED)
            if not store.finish(run.id, worker, blobs):
                raise Evicted
    except sqlite3.OperationalError as error:
        raise SitemapError(
            f"Cannot sort the crawl's results in the temporary folder: {error}. Free some space, or set TMPDIR. "
            "The same command then goes on from here."
        ) from None
    return summary
