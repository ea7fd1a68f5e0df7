import random

import pytest

from sitemapcrawl.ledger.bulk import NULL, insert_all
from sitemapcrawl.ledger.tables import empty_ledger


@pytest.mark.parametrize("count", [0, 1, 100, 250])
def test_rows_go_in_whole_and_in_order(count):
    ledger = empty_ledger()
    ledger.execute("CREATE TABLE firsts (key INTEGER PRIMARY KEY, place, absent)")
    keys = random.Random(1).choices(range(120), k=count)
    rows = ((key, place, NULL) for place, key in enumerate(keys))
    assert insert_all(ledger, "INSERT OR IGNORE INTO firsts {rows}", rows) == len(set(keys))
    assert set(ledger.execute("SELECT * FROM firsts")) == {(key, keys.index(key), None) for key in keys}
