"""Commits the pages that a custom component dropped, failed on or swallowed, so that no claim is left open."""

import time
from typing import Any

from scrapy import signals
from scrapy.crawler import Crawler

from sitemapcrawl.component import SiteComponent
from sitemapcrawl.items import PageItem, Visit
from sitemapcrawl.pipelines.dedupe import DedupePipeline
from sitemapcrawl.pipelines.normalize import NormalizePipeline
from sitemapcrawl.records.reasons import Reason


class Rescue(SiteComponent):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        crawler.signals.connect(self._dropped, signals.item_dropped)
        crawler.signals.connect(self._failed, signals.item_error)
        crawler.signals.connect(self._idle, signals.spider_idle)

    def _dropped(self, item: Any, exception: Exception) -> None:
        if isinstance(item, PageItem):
            self._leave_out(item.visit, Reason.DROPPED, str(exception))

    def _failed(self, item: Any) -> None:
        if isinstance(item, PageItem):
            item.visit.outcome.page.failed = True
            self._leave_out(item.visit, Reason.CRASH, "an item pipeline failed")

    def _idle(self) -> None:
        worker, detail = self.spider.worker, "its item never reached the pipelines"
        if worker.crawling and not worker.frontier.stopping:
            for claim in worker.frontier.abandoned():
                outcome = self.spider.referee.left_out(
                    claim.task, claim.previous, Reason.CRASH, detail, time.time()
                )
                self._commit(Visit(claim, claim.task, outcome))

    def _leave_out(self, visit: Visit, reason: Reason, detail: str) -> None:
        """Its links are followed all the same."""
        page = visit.outcome.page
        if not page.reason:
            page.reason, page.detail = reason, detail
        self._commit(visit)

    def _commit(self, visit: Visit) -> None:
        normalize = self.crawler.get_item_pipeline(NormalizePipeline)
        dedupe = self.crawler.get_item_pipeline(DedupePipeline)
        assert normalize and dedupe
        visit.unfollowed.clear()
        normalize.normalize(visit)
        dedupe.commit(visit)
