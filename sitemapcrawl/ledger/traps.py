"""Leaves out what a trap yielded before it was recognised, and tells the user of each cut."""

import sqlite3
from collections.abc import Iterator

from sitemapcrawl.policy.sessions import lone_pattern
from sitemapcrawl.policy.traps import Sketch, Trait
from sitemapcrawl.records.reasons import Reason
from sitemapcrawl.report.text import plural
from sitemapcrawl.urls.families import Kind, family_of, local, repeats_segment
from sitemapcrawl.urls.scope import Scope
from sitemapcrawl.urls.tokens import slots_of

_MOST_NOTICES = 10
_PORTAL_PATTERN = "/(!|%21)ut/p/"

_TABLES = """
CREATE TEMP TABLE cuts (grp TEXT, pattern TEXT, referrer TEXT);
CREATE TEMP TABLE members (
    key INTEGER PRIMARY KEY, url TEXT UNIQUE, referrer TEXT, kind TEXT, family TEXT, grp TEXT, pattern TEXT,
    traits INTEGER, fingerprint INTEGER, repeats INTEGER
);
CREATE TEMP TABLE tokened (key INTEGER, url TEXT, pattern TEXT, page TEXT, fingerprint INTEGER, traits INTEGER);
"""
_BARREN, _EMPTY, _NEW_LINKS = (
    f"traits & {trait.value}" for trait in (Trait.BARREN, Trait.EMPTY, Trait.NEW_LINKS)
)

# The pages at which a family was cut show what its empty pages look like; for a calendar, whose sidebar
# may change, so do the fifty before them. Where a list repeats its last page, the first of those is real.
_PAST_THE_END = f"""
    WITH RECURSIVE tail (grp, fingerprint, referrer, steps) AS (
        SELECT grp, fingerprint, referrer, 0 FROM members WHERE url IN (SELECT referrer FROM cuts) AND {_BARREN}
        UNION SELECT members.grp, members.fingerprint, members.referrer, steps + 1
        FROM tail JOIN members ON url = tail.referrer WHERE kind = 'DATED' AND {_BARREN} AND steps < 50
    )
    SELECT key, pattern FROM (
        SELECT *, (grp, fingerprint) IN (SELECT grp, fingerprint FROM tail) AS is_void, row_number() OVER (
            PARTITION BY family, fingerprint ORDER BY kind = 'NUMBERED' AND {_BARREN}, length(url), url
        ) AS place
        FROM members WHERE kind IN ('DATED', 'PAGED', 'NUMBERED') AND grp IN (SELECT grp FROM cuts)
    )
    WHERE CASE kind
        WHEN 'DATED' THEN is_void OR ({_EMPTY} AND {_BARREN})
        ELSE is_void AND ({_EMPTY} OR ({_BARREN} AND place > 1))
    END
"""
# Which combination was first to link to an item is chance, so only text of its own keeps one listed.
_COMBINATIONS = f"""
    SELECT key, pattern FROM (
        SELECT *, avg({_BARREN} > 0) OVER (PARTITION BY family) AS barren_share
        FROM members WHERE kind = 'COMBINED' AND grp IN (SELECT grp FROM cuts)
    )
    WHERE barren_share >= 0.5 AND ({_BARREN} OR {_NEW_LINKS} OR {_EMPTY})
"""
_COPIES = """
    WITH suspects AS (
        SELECT key, pattern, digest FROM members JOIN urls USING (key)
        WHERE kind = 'DEEPER' AND (repeats OR pattern IN (SELECT pattern FROM cuts))
    )
    SELECT key, pattern FROM suspects JOIN (
        SELECT key, row_number() OVER (PARTITION BY digest ORDER BY length(url), url) AS place
        FROM urls WHERE reason IS NULL AND digest IN (SELECT digest FROM suspects)
    ) USING (key)
    WHERE place > 1
"""
# Pages that differ only in naming their own path. One with an exact copy is settled above.
_ECHOES = f"""
    SELECT key, pattern FROM members JOIN urls USING (key)
    WHERE kind = 'DEEPER' AND {_BARREN} AND pattern IN (SELECT pattern FROM cuts)
        AND digest NOT IN (SELECT digest FROM urls WHERE digest IS NOT NULL GROUP BY digest HAVING count(*) > 1)
"""
# One URL for each page: that without a session id if it is listed, or else the first.
_SESSIONS = f"""
    WITH ranked AS (
        SELECT *, row_number() OVER (PARTITION BY pattern, page, fingerprint ORDER BY length(url), url) AS place
        FROM tokened
    ), learned AS (
        SELECT pattern FROM cuts UNION SELECT pattern FROM tokened WHERE traits & {Trait.SESSION.value}
    ), repeating AS (
        SELECT pattern FROM ranked GROUP BY pattern HAVING avg(place > 1) >= 0.5
    )
    SELECT key, pattern FROM ranked
    WHERE place > 1 AND (pattern IN learned OR pattern IN repeating)
        OR pattern IN learned AND page IN (SELECT url FROM urls WHERE reason IS NULL)
"""


def settle_traps(ledger: sqlite3.Connection, scope: Scope) -> None:
    ledger.executescript(_TABLES)
    ledger.executemany("INSERT INTO cuts VALUES (?, ?, ?)", _cuts(ledger))
    has_cuts = ledger.execute("SELECT 1 FROM cuts").fetchone() is not None
    ledger.executemany(
        "INSERT OR IGNORE INTO members VALUES (?,?,?,?,?,?,?,?,?,?)", _members(ledger, has_cuts)
    )
    ledger.executemany("INSERT INTO tokened VALUES (?,?,?,?,?,?)", _tokened(ledger, scope))
    for query in (_SESSIONS, _COPIES, *((_PAST_THE_END, _COMBINATIONS, _ECHOES) if has_cuts else ())):
        ledger.execute(
            f"UPDATE urls SET reason = ?, detail = dropped.pattern FROM ({query}) AS dropped"
            " WHERE urls.key = dropped.key AND reason IS NULL",
            (Reason.TRAP.value,),
        )
    ledger.executemany("INSERT INTO notices VALUES (?)", [(text,) for text in _notices(ledger)])


def _cuts(ledger: sqlite3.Connection) -> Iterator[tuple[str, str, str]]:
    query = "SELECT url, referrer, depth, detail FROM urls WHERE reason = ?"
    for url, referrer, depth, pattern in ledger.execute(query, (Reason.TRAP.value,)):
        family = family_of(url, referrer, depth)
        yield (family.group, pattern, referrer) if family and family.pattern == pattern else ("", pattern, "")


def _members(ledger: sqlite3.Connection, has_cuts: bool) -> Iterator[tuple[object, ...]]:
    query = "SELECT key, url, referrer, depth, sketch FROM urls WHERE length(sketch)"
    for key, url, referrer, depth, packed in ledger.execute(query):
        traits, fingerprint, _ = Sketch.unpack(packed)
        repeats = repeats_segment(local(url).partition("?")[0])
        if fingerprint and (has_cuts or repeats) and (family := family_of(url, referrer, depth)):
            kind, name, group, pattern = family
            if kind is not Kind.FILTERED:
                yield key, url, referrer, kind.name, name, group, pattern, int(traits), fingerprint, repeats


def _tokened(ledger: sqlite3.Connection, scope: Scope) -> Iterator[tuple[object, ...]]:
    cut = {pattern for (pattern,) in ledger.execute("SELECT DISTINCT pattern FROM cuts")}
    query = "SELECT key, url, sketch FROM urls WHERE reason IS NULL AND length(sketch) AND NOT shell"
    for key, url, packed in ledger.execute(query):
        traits, _, fingerprint = Sketch.unpack(packed)
        for slot in slots_of(url, scope.options.keep_params) if fingerprint else ():
            # An id that was learned for one page says nothing about the same name on another.
            pattern = slot.pattern if slot.pattern in cut else lone_pattern(slot)
            yield key, url, pattern, slot.without, fingerprint, int(traits)


def _notices(ledger: sqlite3.Connection) -> Iterator[str]:
    query = """
        SELECT detail, count(*), count(*) OVER () FROM urls WHERE reason = ?
        GROUP BY detail ORDER BY count(*) DESC, detail LIMIT ?
    """
    patterns = 0
    for pattern, count, patterns in ledger.execute(query, (Reason.TRAP.value, _MOST_NOTICES)):  # noqa: B007
        yield (
            f"Cut a crawler trap: left out {plural(count, 'URL')} matching {pattern} that led to nothing new. "
            f"If they are real pages, {_rule(pattern)}"
        )
    if patterns > _MOST_NOTICES:
        yield f"Cut {patterns - _MOST_NOTICES:,} more traps. The report has the pattern of each."
    opaque = "SELECT count(*) FROM urls WHERE reason = ?"
    if count := ledger.execute(opaque, (Reason.PORTAL_OPAQUE.value,)).fetchone()[0]:
        yield (
            f"Skipped {plural(count, 'URL')} with a portal delta that is not understood and may hide an action. "
            f"If you know that they are safe, {_rule(_PORTAL_PATTERN)}"
        )


def _rule(pattern: str) -> str:
    return f"add this to the config file:\n[[rules]]\nmatch = '{pattern}'\nfollow = true"
