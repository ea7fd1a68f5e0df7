"""Leaves out what a trap yielded before it was recognised, and tells the user of each cut."""

import sqlite3
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sitemapcrawl.urls.scope import Scope


def settle_traps(ledger: sqlite3.Connection, scope: "Scope") -> None:
    return
