"""hreflang across pages: an alternate is written only if it is listed itself, and links back."""

import sqlite3
from collections import Counter
from collections.abc import Callable
from functools import lru_cache

from sitemapcrawl.policy.hreflang import DEFAULT, code_fault
from sitemapcrawl.records.reasons import Reason
from sitemapcrawl.urls.scope import Scope

Report = Callable[[str], None]


class Alternates:
    """First `admit` every listed page's alternates, then ask what each page's entry gets."""

    def __init__(self, ledger: sqlite3.Connection, scope: Scope, publish: Callable[[str], str]) -> None:
        self._ledger = ledger
        self._scope = scope
        self._publish = publish
        # Every version of a page names the same few URLs.
        self._look_up = lru_cache(maxsize=10_000)(self._find)
        ledger.executescript("""
            CREATE TEMP TABLE alternates (
                page INTEGER, position INTEGER, code TEXT, loc TEXT,
                target INTEGER,  -- NULL where the crawl did not cover it
                PRIMARY KEY (page, position)
            ) WITHOUT ROWID;
            CREATE INDEX temp.alternates_by_pair ON alternates (page, target);
        """)

    def admit(self, page: int, alternates: list[tuple[str, str]], report: Report) -> None:
        """Keep those that are sound when seen from this page alone."""
        sound: dict[tuple[str, str], tuple[str, str, int | None]] = {}
        for code, url in alternates:
            loc, target, fault = self._look_up(url)
            if fault := code_fault(code) or fault:
                report(f'"{code}" ({url}) is left out: {fault}')
            else:
                sound.setdefault((code.lower(), loc), (code, loc, target))
        uses = Counter(code for code, _ in sound)
        rows = []
        for position, (code, loc, target) in enumerate(sound.values()):
            if uses[code.lower()] > 1:
                report(f'"{code}" ({loc}) is left out: the page gives that code to several URLs')
            else:
                rows.append((page, position, code, loc, target))
        self._ledger.executemany("INSERT INTO alternates VALUES (?, ?, ?, ?, ?)", rows)

    def confirmed(self, page: int, own_loc: str, report: Report) -> list[tuple[str, str]]:
        rows = self._ledger.execute(
            """SELECT code, loc, target, (
                   SELECT group_concat(back.code) FROM alternates AS back
                   WHERE back.page = link.target AND back.target = link.page
               ) FROM alternates AS link WHERE page = ? ORDER BY position""",
            (page,),
        )
        kept = []
        own_codes = []  # what the other versions call this page
        for code, loc, target, codes_back in rows:
            if target is None:
                report(f'"{code}" ({loc}) is kept unchecked: it is outside the crawl')
            elif codes_back is None:
                report(f'"{code}" ({loc}) is left out: that page has no return link (a one-way pair)')
                continue
            else:
                own_codes += codes_back.split(",")
            kept.append((code, loc))
        if kept and all(loc != own_loc for _, loc in kept):
            taken = {code.lower() for code, _ in kept}
            free = sorted((code for code in own_codes if code.lower() not in taken), key=DEFAULT.__eq__)
            report("the page does not name itself" + (f'; "{free[0]}" was added' if free else ""))
            kept[:0] = [(code, own_loc) for code in free[:1]]
        return kept

    def close(self) -> None:
        self._ledger.execute("DROP TABLE temp.alternates")

    def _find(self, url: str) -> tuple[str, int | None, str]:
        """Its published URL, its key if the crawl covers it, and why it cannot be an alternate."""
        link = self._scope.judge(url)
        if link.reason is Reason.OUT_OF_SCOPE:
            return self._publish(self._scope.own_spelling(url)), None, ""
        row = self._ledger.execute("SELECT loc, reason FROM urls WHERE key = ?", (link.key,)).fetchone()
        if not row and not link.reason:
            return "", link.key, "the crawl did not reach it"
        loc, reason = row or ("", link.reason)
        return loc, link.key, f"{Reason(reason).meaning} [{reason}]" if reason else ""
