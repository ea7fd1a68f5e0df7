"""Acting on session ids under unknown names, once they are learned."""

from collections.abc import Iterable, Sequence

from sitemapcrawl.crawl.findings import Findings
from sitemapcrawl.policy.sessions import SessionEvidence, fingerprint, lone_pattern
from sitemapcrawl.policy.traps import is_exempt
from sitemapcrawl.records.content import Content
from sitemapcrawl.records.page import Link, Task
from sitemapcrawl.urls.keys import hash64, url_key
from sitemapcrawl.urls.scope import Scope
from sitemapcrawl.urls.tokens import Slot, slots_of

_MOST_PAGES = 100_000


class SessionWatch:
    def __init__(self, scope: Scope, findings: Findings) -> None:
        self._scope = scope
        self._findings = findings
        self._keep_params = scope.options.keep_params
        self._evidence = SessionEvidence()
        self._covered: set[int] = set()  # pages that were fetched or queued, whatever their id
        self._is_active = False

    def wanted(self, urls: Iterable[str]) -> set[str]:
        """The counters that say whether these URLs have a session id."""
        slots = (slot for url in urls for slot in self._slots(url))
        return {f"session {pattern}" for slot in slots for pattern in (slot.pattern, lone_pattern(slot))}

    def observe(self, url: str, content: Content, text: str | None, known: int) -> tuple[int, list[Link]]:
        """Returns the page's fingerprint, which was `known` on a 304, and pages to fetch without an id."""
        bare: list[Link] = []
        page_fingerprint = known
        for slot in self._slots(url):
            page_fingerprint = known if text is None else fingerprint(slot, content, text)
            self._cover(slot.without)
            if not self._learned(slot) and (pattern := self._evidence.weigh(slot, content, page_fingerprint)):
                self._findings.add(f"session {pattern}")
                fetched = self._evidence.fetched(pattern)
                bare += [self._scope.judge_resolved(one) for one in fetched if slot.name]
            if self._learned(slot):
                self._is_active = True
                bare += [self._scope.judge_resolved(slot.without)] if slot.name else []
        return page_fingerprint, bare

    def rewrite(self, links: Sequence[Link]) -> Sequence[Link]:
        """The links without their session ids. Each keeps its own URL, for a site that insists on it."""
        if not self._is_active:
            return links
        rewritten: dict[int, Link] = {}
        for link in links:
            if slot := next(filter(self._learned, self._slots(link.url)), None):
                self._cover(slot.without)
                if slot.name:
                    link = self._scope.judge_resolved(slot.without)._replace(original=link.url)
                else:  # a path without one of its segments seldom leads to the same page
                    link = link._replace(key=url_key(slot.without))
            rewritten.setdefault(link.key, link)
        return list(rewritten.values())

    def verdict(self, task: Task) -> str:
        """Of the links that were queued before the id was learned, one for each page goes on."""
        for slot in self._slots(task.url):
            if (pattern := self._learned(slot)) and task.key != url_key(slot.without):
                self._is_active = True
                is_again = task.attempts or task.fetch_url or task.unconfirmed is not None
                if hash64(slot.without) in self._covered and not is_again:
                    return pattern
                self._cover(slot.without)
        return ""

    def _slots(self, url: str) -> list[Slot]:
        slots = slots_of(url, self._keep_params)
        return [] if slots and is_exempt(self._scope, url) else slots

    def _learned(self, slot: Slot) -> str:
        patterns = (slot.pattern, lone_pattern(slot))
        return next((pattern for pattern in patterns if self._findings.count(f"session {pattern}")), "")

    def _cover(self, url: str) -> None:
        if len(self._covered) >= _MOST_PAGES:
            self._covered.clear()
        self._covered.add(hash64(url))
