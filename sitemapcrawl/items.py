"""The item: one for each URL that the crawl takes up."""

from dataclasses import InitVar, dataclass, field

from sitemapcrawl.policy.outcome import Outcome
from sitemapcrawl.records.page import Link, Task, Via
from sitemapcrawl.store.base import Claim


@dataclass(slots=True)
class Visit:
    """What the pipelines need in order to commit the page."""

    claim: Claim
    task: Task
    outcome: Outcome
    by_rule: list[tuple[str, int]] = field(default_factory=list)  # URLs that a subclass's Rules found
    links: list[Link] = field(default_factory=list)
    unfollowed: list[tuple[list[Link], str]] = field(default_factory=list)  # each group with what said so
    named: list[tuple[Link, Via, int | None]] = field(default_factory=list)  # met other than by a plain link


@dataclass
class PageItem:
    """`listed` is what the page alone decides. Duplicates are found later, when the run is whole."""

    url: str
    status: int
    listed: bool
    reason: str | None
    depth: int
    referrer: str
    lastmod: str | None
    title: str
    of: InitVar[Visit]

    def __post_init__(self, of: Visit) -> None:
        self.visit = of  # not a field, so that feeds leave it out
