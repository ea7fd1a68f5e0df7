"""Listing each page once: canonicals, index files, and redirects that never end."""

import sqlite3

from sitemapcrawl.policy.canonical import Node, canonical_fault, redirects_for_ever, shorter_twin
from sitemapcrawl.records.reasons import Reason
from sitemapcrawl.urls.keys import url_key
from sitemapcrawl.urls.scope import Scope


def settle_duplicates(ledger: sqlite3.Connection, scope: Scope) -> None:
    def lookup(key: int) -> Node | None:
        row = ledger.execute("SELECT reason, target_key FROM urls WHERE key = ?", (key,)).fetchone()
        return Node(*row) if row else None

    # Verdicts are set aside until all are made, so that none depends on the order of the rows.
    ledger.execute("CREATE TEMP TABLE verdicts (key INTEGER PRIMARY KEY, reason TEXT, detail TEXT)")
    ledger.execute("CREATE TEMP TABLE ignored (key INTEGER PRIMARY KEY)")
    pointing = "SELECT key, url, reason, target, target_key FROM urls WHERE target != ''"
    for key, url, reason, target, target_key in ledger.execute(pointing):
        if reason == Reason.REDIRECT and redirects_for_ever(key, lookup):
            _set_aside(ledger, key, Reason.REDIRECT_LOOP, f"redirects to {target}, and on without end")
        elif reason is None and (fault := canonical_fault(key, target_key, lookup)):
            detail = f"its canonical {target} {fault}, so it is ignored"
            ledger.execute("INSERT INTO problems VALUES ('canonical', ?, ?)", (url, detail))
            ledger.execute("INSERT INTO ignored VALUES (?)", (key,))
        elif reason is None:
            _set_aside(ledger, key, Reason.CANONICAL, f"its canonical is {target}")
    _apply(ledger)
    _drop_index_files(ledger)
    _list_ignored_once(ledger, scope.options.hreflang)


def _drop_index_files(ledger: sqlite3.Connection) -> None:
    candidates = (
        "SELECT key, url, digest FROM urls WHERE reason IS NULL AND digest IS NOT NULL"
        " AND (url LIKE '%/index.%' OR url LIKE '%/default.%' OR url LIKE '%?')"
    )
    same = "SELECT 1 FROM urls WHERE key = ? AND digest = ? AND reason IS NULL"
    for key, url, digest in ledger.execute(candidates):
        if (twin := shorter_twin(url)) and ledger.execute(same, (url_key(twin), digest)).fetchone():
            _set_aside(ledger, key, Reason.DUPLICATE, f"the same content as {twin}")
    _apply(ledger)


def _list_ignored_once(ledger: sqlite3.Connection, hreflang: bool) -> None:
    """A page whose canonical is ignored gives way to another with its content: first a sound one, then the shortest."""
    if not ledger.execute("SELECT 1 FROM ignored").fetchone():
        return
    ledger.execute(
        """
        INSERT INTO verdicts
        SELECT key, ?, 'the same content as ' || first FROM (
            SELECT key, url, media, key IN ignored AS is_ignored,
                first_value(url) OVER (PARTITION BY digest ORDER BY key IN ignored, length(url), url) AS first
            FROM urls
            WHERE reason IS NULL AND digest IN (SELECT digest FROM ignored JOIN urls USING (key))
        )
        -- Two regional versions may have the same text.
        WHERE is_ignored AND url != first AND NOT (? AND media IS NOT NULL)
        """,
        (Reason.DUPLICATE.value, hreflang),
    )
    _apply(ledger)


def _set_aside(ledger: sqlite3.Connection, key: int, reason: Reason, detail: str) -> None:
    ledger.execute("INSERT INTO verdicts VALUES (?, ?, ?)", (key, reason.value, detail))


def _apply(ledger: sqlite3.Connection) -> None:
    ledger.execute(
        "UPDATE urls SET (reason, detail) = (SELECT reason, detail FROM verdicts WHERE verdicts.key = urls.key)"
        " WHERE key IN (SELECT key FROM verdicts)"
    )
    ledger.execute("DELETE FROM verdicts")
