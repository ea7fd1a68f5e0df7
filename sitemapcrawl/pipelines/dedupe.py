"""The dedupe pipeline: commits a page together with those of its links that are new."""

from typing import Any

from scrapy.crawler import Crawler

from sitemapcrawl.component import SiteComponent
from sitemapcrawl.items import PageItem, Visit
from sitemapcrawl.records.page import Link, Page, Task, Via
from sitemapcrawl.records.reasons import Reason
from sitemapcrawl.store.base import Admission, Commit
from sitemapcrawl.urls.keys import hash64, pack_keys

REMEMBERED_KEYS = 200_000


class DedupePipeline(SiteComponent):
    """The store has the last word on what is new. This only spares it the links that were sent already."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._sent: set[int] = set()
        self._noted: set[int] = set()
        self._life = 0

    def process_item(self, item: Any) -> Any:
        if isinstance(item, PageItem):
            self.commit(item.visit)
        return item

    def commit(self, visit: Visit) -> None:
        worker = self.spider.worker
        frontier = worker.frontier
        if not frontier.holds(visit.claim):
            return
        if self._life != frontier.life or len(self._sent) + len(self._noted) > REMEMBERED_KEYS:
            self._sent, self._noted, self._life = set(), set(), frontier.life
        page = visit.outcome.page
        page.run = frontier.run.id
        first = visit.claim.previous
        if first and first.run == page.run and page.key in visit.task.redirects:
            page.via, page.referrer = first.via, first.referrer  # a second visit keeps the way of the first
        by_key = {link.key: link for link in visit.links if link.reason is not Reason.OUT_OF_SCOPE}
        unfollowed = [
            link if link.reason else link._replace(reason=Reason.NOFOLLOW, detail=why)
            for links, why in visit.unfollowed
            for link in links
            if link.reason is not Reason.OUT_OF_SCOPE and link.key not in by_key
        ]
        page.links = pack_keys(by_key.keys() | {link.key for link in unfollowed} if unfollowed else by_key)
        sent = self._sent
        new = [link for key, link in by_key.items() if key not in sent]
        followed = [link for link in new if not link.reason]
        if visit.outcome.content:
            followed = list(worker.traps.observe(visit.task, page, visit.outcome.text, followed))

        admissions: list[Admission] = []
        notes: list[Page] = []
        for link, via, rule in visit.named:
            if link.reason is not Reason.OUT_OF_SCOPE and (via is Via.REDIRECT or link.key not in sent):
                self._take_up(visit, link, via, rule, admissions, notes)
        for link in (*followed, *(link for link in new if link.reason), *unfollowed):
            self._take_up(visit, link, Via.LINK, None, admissions, notes)
        frontier.commit(visit.claim, Commit(page=page, admissions=admissions, notes=notes))

    def _take_up(
        self,
        visit: Visit,
        link: Link,
        via: Via,
        rule: int | None,
        admissions: list[Admission],
        notes: list[Page],
    ) -> None:
        page, max_depth = visit.outcome.page, self.spider.options.max_depth
        is_step = via in (Via.LINK, Via.ALTERNATE)
        depth = page.depth + is_step
        reason = link.reason or (Reason.MAX_DEPTH if max_depth is not None and depth > max_depth else None)
        redirects: tuple[int, ...] = ()
        if via is Via.REDIRECT:
            redirects = (*visit.task.redirects, page.key)
            if page.via is Via.START:  # the start page is read whatever allow and deny say
                via, reason = Via.START, None if reason in (Reason.DENIED, Reason.RULE) else reason
        if reason:
            if link.key not in self._noted and link.key not in self._sent:
                self._noted.add(link.key)
                notes.append(
                    Page(link.key, link.url, page.run, via, None, reason, link.detail, 0, depth, page.url)
                )
            return
        task = Task(link.key, link.url, depth, page.url, via, link.original, redirects=redirects, rule=rule)
        # A redirect back to an earlier URL is a second visit: the detour may have set a cookie.
        token = hash64(str(redirects)) if link.key in redirects else link.key
        # Level by level under max_depth, so that each page is first met by a shortest path.
        parked = is_step and (max_depth is not None or link.later)
        admissions.append(Admission(token, task, parked))
        if not parked:
            self._sent.add(link.key)
