"""The ledger's tables: a scratch SQLite file, so that joins and sorts need no memory, on either store."""

import sqlite3

SCHEMA = """
CREATE TABLE urls (          -- every URL met, once
    key INTEGER PRIMARY KEY,
    url TEXT NOT NULL,
    reason TEXT,             -- NULL where it is listed
    loc TEXT,                -- the published URL, listed or not
    lastmod TEXT,            -- as written in the sitemap
    via TEXT NOT NULL,
    detail TEXT NOT NULL DEFAULT '',
    status INTEGER NOT NULL DEFAULT 0,
    depth INTEGER NOT NULL DEFAULT 0,
    referrer TEXT NOT NULL DEFAULT '',
    target TEXT NOT NULL DEFAULT '',
    target_key INTEGER,
    title TEXT NOT NULL DEFAULT '',
    digest INTEGER,
    failed INTEGER NOT NULL DEFAULT 0,  -- its request ended in a passing error, entry kept or not
    shell INTEGER NOT NULL DEFAULT 0,
    changefreq TEXT,
    priority TEXT,
    sketch BLOB,             -- Page.sketch
    media BLOB               -- msgpack of Media; once settled, exactly what the entry gets
);
-- Most questions are about the few URLs that are not plainly listed.
CREATE INDEX urls_left_out ON urls (reason) WHERE reason NOT NULL;
CREATE INDEX urls_failed ON urls (failed) WHERE failed;
CREATE TABLE links (         -- apart, as they would be most of what each pass over `urls` reads
    key INTEGER NOT NULL UNIQUE,
    targets BLOB NOT NULL    -- Page.links
);
CREATE TABLE problems (      -- findings that need not cost a page its entry
    kind TEXT NOT NULL,      -- canonical, hreflang, video, news, image, orphan, source
    url TEXT NOT NULL,
    detail TEXT NOT NULL
);
CREATE TABLE notices (text TEXT NOT NULL);  -- sentences for the summary, each with what to do
CREATE TABLE changes (       -- filled by the publisher, for a refused run too
    change TEXT NOT NULL,    -- added, changed, removed
    loc TEXT NOT NULL,
    reason TEXT              -- of a removal
);
CREATE TABLE placements (    -- filled by the publisher once the files are out
    file TEXT NOT NULL,
    keys BLOB NOT NULL       -- packed like Page.links
);
"""


def empty_ledger() -> sqlite3.Connection:
    """A private database that spills to a temporary file, which goes when it is closed."""
    ledger = sqlite3.connect("")
    ledger.executescript(
        "PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF; PRAGMA page_size=16384; PRAGMA threads=1;"
        "PRAGMA cache_size=-8000;" + SCHEMA  # a sort takes as much again, for each of its two threads
    )
    return ledger
