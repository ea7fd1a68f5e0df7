"""What each family of URLs yields, and the cuts that follow from that.

A family is cut in two stages. The first stops the links that its barren pages make, which is what makes
it endless. The second, for calendar days and filters only, also stops those invited by other pages.
"""

import time
from collections import OrderedDict
from collections.abc import Callable, Sequence

from sitemapcrawl.crawl.findings import Findings
from sitemapcrawl.policy.novelty import Memory, offering
from sitemapcrawl.policy.traps import COMBINED_ALLOWANCE, Evidence, Sketch, Trait, emptiness, patience
from sitemapcrawl.records.content import Content
from sitemapcrawl.records.page import Task
from sitemapcrawl.urls.dated import DATE
from sitemapcrawl.urls.families import PAGING, Family, Kind, filters, listing_path, local, repeats_segment

_MOST_FAMILIES = 2_000
_BREEDING = 4  # links with a query; a page with fewer does not multiply its family


class YieldWatch:
    def __init__(self, findings: Findings, probe: Callable[[Kind, Task, Evidence], None]) -> None:
        self._findings = findings
        self._probe = probe
        self._memory = Memory()
        self._evidence: OrderedDict[str, Evidence] = OrderedDict()

    def examine(self, family: Family, task: Task, content: Content, text: str, *, is_copy: bool) -> Sketch:
        kind, url = family.kind, task.url
        path = local(url).partition("?")[0]
        # Most deeper pages are files, or have a name of their own, and need no second look.
        is_plain = kind is Kind.DEEPER and not is_copy and not repeats_segment(path)
        if is_plain and "." in path.rpartition("/")[2]:
            return Sketch()
        is_new_choice = bool(self._memory.learn(family.group, _choices(kind, url)))
        if is_plain and is_new_choice:
            return Sketch()
        page = offering(url, f"{content.title} {text}", content.hrefs)
        is_series = kind in (Kind.PAGED, Kind.NUMBERED)
        news = self._memory.news(family.name if is_series else family.group, page)
        if kind is Kind.PAGED:
            self._memory.news(f"list {listing_path(url)}", page)  # its filters will show the same items
        fingerprint = page.fingerprint()
        is_known = (kind is Kind.DEEPER and is_copy) or self._memory.knows(family.name, [fingerprint])
        traits = emptiness(kind, url, text, page, time.time())
        if is_known or not any(news):
            traits |= Trait.BARREN
        elif news.links:
            traits |= Trait.NEW_LINKS
        if kind is Kind.FILTERED or (kind is Kind.COMBINED and is_new_choice):
            return Sketch(traits, fingerprint)
        if Trait.BARREN not in traits:
            self._yielded(family, text=news.text)
        elif kind is not Kind.COMBINED or _breeds(url, content.hrefs):
            self._was_barren(family, task, Sketch(traits, fingerprint), page.words)
        return Sketch(traits, fingerprint)

    def recall(self, family: Family, task: Task, content: Content, sketch: Sketch) -> None:
        """After a 304 there is no text, so the page counts as it did in the last run."""
        is_new_choice = bool(self._memory.learn(family.group, _choices(family.kind, task.url)))
        if not sketch.fingerprint or family.kind is Kind.FILTERED:
            return
        if Trait.BARREN not in sketch.traits:
            self._yielded(family, text=False)
        elif family.kind is not Kind.COMBINED or (not is_new_choice and _breeds(task.url, content.hrefs)):
            self._memory.learn(family.name, [sketch.fingerprint])
            self._was_barren(family, task, sketch, None)

    def is_cut(self, family: Family, task: Task) -> bool:
        count = self._findings.count
        if family.kind is Kind.COMBINED:
            is_ended = count(f"cut {family.name}") or count(f"waste {family.group}") >= COMBINED_ALLOWANCE
        else:
            is_ended = bool(count(f"cut {family.name}"))
        if is_ended and self._findings.is_barren(task.referrer):
            return family.kind is not Kind.COMBINED or self._is_known(family, task)
        return bool(count(f"closed {family.name}")) and self._is_known(family, task)

    def counters(self, family: Family) -> list[str]:
        """The shared counters that the family's fate depends on, once its group has had a barren page."""
        own = [f"{name} {family.name}" for name in ("streak", "invited", "cut", "closed")]
        return [*own, f"waste {family.group}"]

    def _is_known(self, family: Family, task: Task) -> bool:
        """Each value of a filter is tried at least once."""
        return self._memory.knows(family.group, _choices(family.kind, task.url))

    def _yielded(self, family: Family, *, text: bool) -> None:
        findings, evidence = self._findings, self._evidence_of(family)
        streak = findings.count(f"streak {family.name}")
        if evidence.doubts_yield(streak):
            return
        evidence.add_yield(text=text)
        findings.add(f"streak {family.name}", -streak)
        findings.add(f"waste {family.group}", -streak)
        findings.add(f"invited {family.name}", -findings.count(f"invited {family.name}"))

    def _was_barren(self, family: Family, task: Task, sketch: Sketch, words: list[str] | None) -> None:
        findings, kind, name = self._findings, family.kind, family.name
        evidence = self._evidence_of(family)
        path = local(task.url).partition("?")[0]
        ends_in_number = path.rstrip("/")[-1:].isdigit()
        may_be_list = kind is Kind.DEEPER and not repeats_segment(path) and not ends_in_number
        evidence.add_barren(sketch, words, may_be_list=may_be_list)
        for counter in (f"streak {name}", f"waste {family.group}", f"watched {family.group}"):
            findings.add(counter)
        is_index = kind is Kind.DATED and not DATE.search(task.referrer)  # a list of dates is finite
        findings.add(f"invited {name}", not is_index and not findings.is_barren(task.referrer))
        streak, wasted = findings.count(f"streak {name}"), findings.count(f"waste {family.group}")
        is_endless = evidence.shows_endless(kind)
        if is_endless or streak < 2 * evidence.probed_at or not evidence.probed_at:
            findings.mark_barren(task.url)
        allowed = evidence.invited_patience(kind, wasted)
        is_spent = streak >= patience(kind, wasted)
        is_closed = allowed is not None and findings.count(f"invited {name}") >= allowed
        if is_endless:
            findings.add(f"cut {name}", is_spent or is_closed)
            findings.add(f"closed {name}", is_closed)
        elif (is_spent or is_closed) and evidence.wants_probe(streak):
            evidence.probed_at = streak
            self._probe(kind, task, evidence)

    def _evidence_of(self, family: Family) -> Evidence:
        if family.name not in self._evidence:
            self._evidence[family.name] = Evidence()
            if len(self._evidence) > _MOST_FAMILIES:
                self._evidence.popitem(last=False)
        self._evidence.move_to_end(family.name)
        return self._evidence[family.name]


def _choices(kind: Kind, url: str) -> list[tuple[str, str]]:
    """The parts of a URL that combinations are made of."""
    if kind is Kind.DEEPER:
        return [
            ("choice", segment) for segment in local(url).partition("?")[0].split("/") if "." not in segment
        ]
    return [("choice", pair) for pair in filters(url)] if kind in (Kind.FILTERED, Kind.COMBINED) else []


def _breeds(url: str, hrefs: Sequence[str]) -> bool:
    return sum("=" in href for href in hrefs) >= _BREEDING or PAGING.search(url) is not None
