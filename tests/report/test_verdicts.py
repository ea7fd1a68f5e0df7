import random

import pytest

from sitemapcrawl.report import verdicts
from sitemapcrawl.report.verdicts import Verdict, Verdicts, verdict_blobs
from sitemapcrawl.urls.keys import pack_keys, url_key
from tests.report.ledgers import absolute, ledger_of


@pytest.mark.parametrize("published", [True, False])
def test_every_url_gets_back_what_the_ledger_said(monkeypatch, published):
    monkeypatch.setattr(verdicts, "ROWS_A_CHUNK", 3)
    pick = random.Random(1)
    reasons = {f"/{number}": pick.choice([None, "trap", "obsoleted"]) for number in range(100)}
    problems = [("video", path, str(number)) for path in reasons for number in range(int(path[1:]) % 8)]
    urls = {path: {"reason": reason, "detail": path * (reason == "trap")} for path, reason in reasons.items()}
    ledger = ledger_of(urls, [("removed", "/gone", "unlinked"), ("added", "/1", None)], problems)
    if published:
        for file in "0123456789":
            keys = [url_key(absolute(path)) for path in reasons if path[-1] == file and not reasons[path]]
            ledger.execute("INSERT INTO placements VALUES (?, ?)", (file, pack_keys(keys)))
    blobs = verdict_blobs(ledger)
    assert ("placements" in blobs) == published

    stored = Verdicts(blobs["verdicts"], blobs.get("placements"))
    for path, reason in reasons.items():
        url = absolute(path)
        assert stored.on(url_key(url)) == Verdict(reason or "", urls[path]["detail"])
        assert stored.files(url_key(url)) == ([path[-1]] if published and not reason else [])
        assert sorted(stored.problems(url)) == [(kind, text) for kind, on, text in problems if on == path]
        assert not stored.removed(url)
    assert stored.removed(absolute("/gone"))
    assert stored.on(url_key(absolute("/gone"))) is None


def test_the_halves_of_two_keys_are_no_key():
    ledger = ledger_of({})
    ledger.execute("INSERT INTO placements VALUES ('f', ?)", [pack_keys([1 << 32, 2])])
    blobs = verdict_blobs(ledger)
    stored = Verdicts(blobs["verdicts"], blobs["placements"])
    assert (stored.files(2), stored.files(1 + (2 << 32))) == (["f"], [])
