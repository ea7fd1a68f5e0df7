"""Two reasons to hold a claim back: `max_pages`, and a page that may be what kills workers."""

from collections.abc import Collection, Sequence

from sitemapcrawl.options.model import Options
from sitemapcrawl.records.page import Via
from sitemapcrawl.store.base import Claim, Commit, Store

# A worker dies holding many claims, and most are innocent. After this many losses a page is tried alone.
SUSPECT_AFTER = 2
MOST_LONE_TRIES = 2


def is_suspect(claim: Claim) -> bool:
    return claim.lost >= SUSPECT_AFTER


class Limits:
    def __init__(self, options: Options) -> None:
        self._max_pages = options.max_pages
        self._own_pages = 0
        self._shared_own_pages = 0  # the part of them that the store has counted
        self._others_pages = 0

    @property
    def enough_pages(self) -> bool:
        return self._max_pages is not None and self._own_pages + self._others_pages >= self._max_pages

    def may_start(self, claim: Claim, out: Collection[Claim]) -> bool:
        if not out:
            return True
        if is_suspect(claim) or is_suspect(next(iter(out))):
            return False
        if self._max_pages is None or self.enough_pages:
            return True
        return self._own_pages + self._others_pages + len(out) < self._max_pages

    def committed(self, commit: Commit) -> None:
        self._own_pages += _is_page(commit)

    def sync(self, store: Store, run: int, commits: Sequence[Commit]) -> None:
        if self._max_pages is not None:
            new = sum(map(_is_page, commits))
            self._shared_own_pages += new
            self._others_pages = store.count(run, {"pages": new})["pages"] - self._shared_own_pages


def _is_page(commit: Commit) -> bool:
    page = commit.page
    return page is not None and page.reason is None and page.target_key is None and page.via is not Via.SOURCE
