from collections import Counter

from sitemapcrawl.ledger.priority import assign_priorities
from sitemapcrawl.ledger.tables import empty_ledger
from sitemapcrawl.urls.keys import pack_keys


def priorities(links, redirects=None, given=None):
    """Page 0 is the start. The stored depths are nonsense, as they may be after a race."""
    ledger = empty_ledger()
    rows = [(key, None, None, (given or {}).get(key)) for key, to in links.items()]
    rows += [(key, "redirect", target, None) for key, target in (redirects or {}).items()]
    ledger.executemany(
        "INSERT INTO urls (key, reason, target_key, priority, url, via, depth)"
        " VALUES (?1, ?2, ?3, ?4, '', iif(?1, 'link', 'start'), 9 - ?1)",
        rows,
    )
    ledger.executemany("INSERT INTO links VALUES (?, ?)", [(key, pack_keys(to)) for key, to in links.items()])
    assign_priorities(ledger)
    return dict(ledger.execute("SELECT key, priority FROM urls WHERE priority NOT NULL"))


def test_few_pages_stand_at_the_top():
    tree = priorities(
        {n: [child for child in range(10 * n + 1, 10 * n + 11) if child < 1111] for n in range(1111)}
    )
    assert Counter(tree.values()) == {"1.0": 1, "0.9": 10, "0.7": 100, "0.5": 1000}
    flat = priorities({0: list(range(1, 500))} | {n: [0] for n in range(1, 500)})
    assert Counter(flat.values()) == {"1.0": 1, "0.5": 499}


def test_the_shortest_path_counts_and_a_redirect_is_no_click():
    found = priorities({2: [3, 10], 3: [4], 4: [5], 5: [], 6: [], 9: []}, {0: 1, 1: 2, 10: 11, 11: 6, 12: 12})
    assert found[2] == "1.0"
    assert found[3] > found[4] >= found[5] > found[9]
    assert found[6] > found[4]
    assert 0 not in found


def test_inbound_links_count_and_a_rule_wins():
    found = priorities({0: list(range(1, 9))} | {n: [1, 20] for n in range(1, 9)}, {20: 2}, given={8: "0.1"})
    assert found[1] == found[2] > found[3]
    assert found[8] == "0.1"
