from sitemapcrawl.urls.portal.recent import MOST_BYTES, Recent
from sitemapcrawl.urls.portal.reducer import Portal
from tests.portal.mock import View, delta, page_id, state


def test_what_is_kept_stays_within_its_size():
    recent = Recent()
    for key in "abcde":
        recent.put(key, key, MOST_BYTES // 2)
        assert recent.get(key) == key
        assert sum(recent.get(other) is not None for other in "abcde") <= 2
    recent.put("large", "large", MOST_BYTES + 1)
    assert recent.get("large") is None


def test_a_delta_does_not_reach_other_links_with_the_same_state():
    portal = Portal("min")
    url = f"https://portal.example/!ut/p/z1/{state(View(1, 7))}/"
    before = portal.reduce(url)
    other = portal.reduce(url + delta(f"/gIA!/QKwA/4NlE/{page_id(2)}"))
    assert other.key != before.key
    assert portal.reduce(url) == before
