"""One run's way from the ledger to the readers: diff, guard, stage, validate, swap."""

import gzip
import io
import sqlite3
from collections.abc import Callable
from itertools import islice
from typing import BinaryIO

from sitemapcrawl.errors import SitemapError
from sitemapcrawl.options.model import Options
from sitemapcrawl.publish import indexnow, verdict
from sitemapcrawl.publish.baseline import Baseline
from sitemapcrawl.publish.blobs import Blobs
from sitemapcrawl.publish.diff import fill_changes
from sitemapcrawl.publish.placement import Placement
from sitemapcrawl.publish.survey import Survey
from sitemapcrawl.publish.target import Target
from sitemapcrawl.records.outcome import Publication
from sitemapcrawl.records.site import Site
from sitemapcrawl.sitemap.marker import marker
from sitemapcrawl.sitemap.validate import MAX_ENTRIES, validate_file
from sitemapcrawl.sitemap.writer import sitemapindex, urlset
from sitemapcrawl.store.base import Evicted

FAULTS_SHOWN = 5


class Edition:
    """With no store, the published files are the only baseline."""

    def __init__(
        self,
        ledger: sqlite3.Connection,
        store: Blobs | None,
        options: Options,
        site: Site,
        now: float,
        still_leading: Callable[[], bool] = lambda: True,
    ) -> None:
        self._ledger = ledger
        self._store = store
        self._options = options
        self._site = site
        self._now = now
        self._still_leading = still_leading
        self._baseline = Baseline(ledger, store, options)
        self._placement = Placement(ledger, options)

    def to_target(self, target: Target, survey: Survey, *, elsewhere: bool = False) -> Publication:
        """Publish an index and its files. `elsewhere` says that the last ones may be on another disk."""
        options = self._options
        self._baseline.load(target, survey)
        result = self._judge(options.output, guarded=bool(survey.limit) or elsewhere)
        if result.refusal:
            return result

        changed: dict[str, int] = {}
        staged = []
        for name, entries in self._placement.files(self._baseline, survey):
            if len(changed) == MAX_ENTRIES:
                raise SitemapError(f"An index holds {MAX_ENTRIES:,} files at most. Raise max_urls_per_file.")
            xml = urlset(entries, marker(name, options.index_name, options.max_urls_per_file))
            changed[name] = self._baseline.record(name, xml, entries, self._now).changed
            self._placement.note(name, entries)
            entries.clear()  # or two files' worth would be in memory while the next one is made
            if self._stage(target, survey, name, xml):
                staged.append(name)
            del xml
        index = sitemapindex(
            ((self._site.location_base + name, min(at, self._now)) for name, at in changed.items()),
            marker(options.index_name, options.index_name, options.max_urls_per_file),
        )
        staged_index = [options.index_name] if self._stage(target, survey, options.index_name, index) else []

        if taken := (set(staged) - survey.ours) & set(target.names()):
            raise SitemapError(
                f"Another program has just written {min(taken)} in {options.output}. Run again."
            )
        self._before_swap(result)
        # In this order, an index never names a file that is not there.
        target.swap(staged)
        target.swap(staged_index)
        self._baseline.save(list(changed), index, self._now)
        for name in sorted(survey.ours - {options.index_name, *changed}):
            try:
                target.remove(name)
            except OSError as error:
                result.notices.append(f"The stale file {name} could not be removed ({error}). Delete it.")

        result.index_url = self._site.location_base + options.index_name
        result.files = [options.index_name, *changed]
        result.rewritten = staged_index + staged
        return result

    def to_stream(self, stream: BinaryIO, name: str) -> Publication:
        """Write one urlset, whole or not at all."""
        self._baseline.load_stored()
        result = self._judge(name, guarded=True)
        if result.refusal:
            return result
        supply = self._placement.all_entries()
        entries = supply.take()
        if supply:
            raise SitemapError(
                f"The URLs do not fit in one file ({self._options.max_urls_per_file:,} URLs, 50 MiB), and "
                f"{name} takes only one. Set output to a folder."
            )
        xml = urlset(entries)
        self._validate(name, xml)
        self._baseline.record("sitemap1.xml", xml, entries, self._now)
        self._placement.note(name, entries)
        self._before_swap(result)
        stream.write(xml)
        stream.flush()
        self._baseline.save(["sitemap1.xml"], b"", self._now)
        if self._options.news:
            result.notices.append(f"There is no news sitemap on {name}. Set output to a folder to get one.")
        return result

    def _judge(self, output: str, *, guarded: bool) -> Publication:
        fill_changes(self._ledger, self._baseline, self._options, self._now)
        published = self._baseline.size if guarded else 0
        refusal = verdict.refusal(self._ledger, published, self._options.force)
        return Publication(refusal=refusal, output=output, first=not self._baseline.size)

    def _stage(self, target: Target, survey: Survey, name: str, xml: bytes) -> bool:
        """Validate and stage a file, unless the published one has the same bytes."""
        data = gzip.compress(xml, 6, mtime=0) if name.endswith(".gz") else xml
        if name in survey.ours and target.holds(name, data):
            return False
        self._validate(name, data)
        target.stage(name, data)
        return True

    def _validate(self, name: str, data: bytes) -> None:
        if faults := list(islice(validate_file(io.BytesIO(data), name, now=self._now), FAULTS_SHOWN)):
            raise SitemapError(
                "\n  ".join(["The new sitemap is not valid, so it was not published:", *map(str, faults)])
                + "\nCorrect those entries at their source, or leave them out with deny."
            )

    def _before_swap(self, result: Publication) -> None:
        # Queued first, since after the swap a kill would leave no diff to announce.
        if self._options.indexnow_key and self._store:
            result.notices += indexnow.queue_changes(self._ledger, self._store, self._site)
        if not self._still_leading():
            raise Evicted
