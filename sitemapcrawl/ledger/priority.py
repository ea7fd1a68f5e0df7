"""`priority=auto`: from a page's link depth and its inbound links."""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import count

from sitemapcrawl.urls.keys import unpack_keys

# Behind the start pages, the best-ranked share of the entries that gets each value.
_SHARES = ((0.01, "0.9"), (0.05, "0.8"), (0.15, "0.7"), (0.30, "0.6"), (0.55, "0.5"), (0.80, "0.4"))
_LOWEST = "0.3"
_BATCH = 100_000
_UNREACHED = 1_000_000  # the depth of a page that only a seed or a catalog names


def assign_priorities(ledger: sqlite3.Connection) -> None:
    """Give a priority to each listed URL that has none."""
    _find_depths(ledger)
    _count_inbound(ledger)
    # Inbound links count by their order of magnitude, so that one new link seldom rewrites a file.
    ledger.create_function("magnitude", 1, int.bit_length, deterministic=True)
    bands = " ".join(f"WHEN place <= {share} THEN '{value}'" for share, value in _SHARES)
    ledger.executescript(
        f"""
        CREATE TEMP TABLE ranked AS
        SELECT key, coalesce(depths.depth, {_UNREACHED}) AS depth,
            magnitude(coalesce(inbound.links, 0)) AS fame
        FROM urls LEFT JOIN depths USING (key) LEFT JOIN inbound USING (key) WHERE reason IS NULL;

        -- Pages that tie share the place in the middle of their group, so a large group is never at the top.
        CREATE TEMP TABLE bands (depth INTEGER, fame INTEGER, priority TEXT, PRIMARY KEY (depth, fame));
        INSERT INTO bands
        SELECT depth, fame, CASE WHEN depth = 0 THEN '1.0' {bands} ELSE '{_LOWEST}' END FROM (
            SELECT depth, fame,
                (sum(count(*)) OVER (ORDER BY depth, fame DESC) - count(*) / 2.0)
                / sum(count(*)) OVER () AS place
            FROM ranked GROUP BY depth, fame
        );
        UPDATE urls SET priority = bands.priority FROM ranked JOIN bands USING (depth, fame)
        WHERE urls.key = ranked.key AND urls.priority IS NULL;

        DROP TABLE depths; DROP TABLE inbound; DROP TABLE ranked; DROP TABLE bands;
        """
    )


def _find_depths(ledger: sqlite3.Connection) -> None:
    """Breadth first, as the depth at which the crawl met a page depends on which reply came first."""
    ledger.executescript(
        """
        CREATE TEMP TABLE depths (key INTEGER PRIMARY KEY, depth INTEGER NOT NULL);
        CREATE INDEX temp.depths_by_level ON depths (depth);
        INSERT INTO depths SELECT key, 0 FROM urls WHERE via = 'start';
        """
    )
    level = "FROM depths JOIN urls USING (key) WHERE depths.depth = :depth"
    links = "SELECT targets FROM depths JOIN links USING (key) WHERE depth = :depth"
    for depth in count():
        # A redirect or a canonical is no click away.
        follow = f"INSERT OR IGNORE INTO depths SELECT target_key, :depth {level} AND target_key NOT NULL"
        while ledger.execute(follow, {"depth": depth}).rowcount:
            pass
        added = 0
        for keys in _link_counts(ledger.execute(links, {"depth": depth})):
            rows = ((key, depth + 1) for key in sorted(keys))
            added += ledger.executemany("INSERT OR IGNORE INTO depths VALUES (?, ?)", rows).rowcount
        if not added:
            return


def _count_inbound(ledger: sqlite3.Connection) -> None:
    ledger.execute("CREATE TEMP TABLE inbound (key INTEGER PRIMARY KEY, links INTEGER NOT NULL)")
    add = "ON CONFLICT DO UPDATE SET links = links + excluded.links"
    of_listed = "SELECT targets FROM links CROSS JOIN urls USING (key) WHERE reason IS NULL"
    for keys in _link_counts(ledger.execute(of_listed)):
        ledger.executemany(f"INSERT INTO inbound VALUES (?, ?) {add}", sorted(keys.items()))
    ledger.execute(
        "INSERT INTO inbound SELECT target_key, sum(inbound.links) FROM urls JOIN inbound USING (key) "
        f"WHERE reason NOT NULL AND target_key NOT NULL GROUP BY target_key {add}"
    )


def _link_counts(rows: Iterable[tuple[bytes]]) -> Iterator[Counter[int]]:
    """How many of the pages link to each key, in batches of bounded size."""
    counts: Counter[int] = Counter()
    for (links,) in rows:
        counts.update(set(unpack_keys(links)))
        if len(counts) >= _BATCH:
            yield counts
            counts = Counter()
    yield counts
