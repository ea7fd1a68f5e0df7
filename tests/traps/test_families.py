import pytest

from sitemapcrawl.policy.soft404 import says_not_found
from sitemapcrawl.urls.families import Kind, family_of, far_member
from sitemapcrawl.urls.tokens import slots_of

SITE = "https://example.com"


@pytest.mark.parametrize(
    ("referrer", "path", "kind", "far"),
    [
        ("/2027/02", "/2027/01", Kind.DATED, "/1976/01"),
        ("/c?d=2024-02-28", "/c?d=2024-02-29", Kind.DATED, "/c?d=2036-02-29"),
        ("/c?month=1&year=2027", "/c?month=2&year=2027", Kind.DATED, "/c?month=2&year=2036"),
        ("/c/04.01.2027", "/c/05.01.2027", Kind.DATED, "/c/05.01.2036"),
        ("/?m=202701", "/?m=202702", Kind.DATED, "/?m=203602"),
        ("/c?t=1799971200", "/c?t=1800057600", Kind.DATED, "/c?t=2084054400"),
        ("/blog/", "/blog/page/2/", Kind.PAGED, "/blog/page/98765400/"),
        ("/l?cat=a&offset=20", "/l?cat=a&offset=40", Kind.PAGED, "/l?cat=a&offset=98765400"),
        ("/item?id=1", "/item?id=2", Kind.NUMBERED, "/item?id=98765400"),
        ("/a/b/", "/a/b/b/", Kind.DEEPER, "/a/b/b/b/b/b/b/b/b/b/b/"),
        ("/shop", "/shop?c=red", Kind.FILTERED, None),
        ("/shop", "/shop?sort=price", Kind.COMBINED, None),
        ("/shop?c=red", "/shop?c=red,blue", Kind.COMBINED, None),
        ("/", "/item?id=2", None, None),
        ("/p/202701", "/p/202702", None, None),
        ("/2027/01/first-post", "/2027/01/second-post", None, None),
        ("/api/a/A.html", "/api/b/B.html", None, None),
    ],
)
def test_families(referrer, path, kind, far):
    family = family_of(SITE + path, SITE + referrer, 3)
    assert (family and family.kind) is kind
    if far:
        assert far_member(kind, SITE + path, SITE + referrer)[0] == SITE + far


def test_a_calendar_at_the_root_is_one_family_in_all_years():
    assert family_of(f"{SITE}/2027/02", f"{SITE}/2027/01", 3) == family_of(
        f"{SITE}/2031/02", f"{SITE}/2031/01", 3
    )


@pytest.mark.parametrize(
    ("path", "without"),
    [
        ("/a?zx=9f8e7d6c&b=1", ["/a?b=1"]),
        ("/a;zx=9f8e7d6c?b=1", ["/a?b=1"]),
        ("/9f8e7d6c5b/a", ["/a"]),
        ("/a?id=9f8e7d6c", []),
        ("/a?offset=1000000", []),
        ("/a?kept=9f8e7d6c", []),
    ],
)
def test_places_that_may_hold_a_session_id(path, without):
    assert [slot.without for slot in slots_of(SITE + path, ("kep*",))] == [SITE + one for one in without]


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Page not found | Shop", True),
        ("404 Not Found", True),
        ("Oops! That page can't be found.", True),
        ("Seite nicht gefunden", True),
        ("Page 404", False),
        ("How to fix a page not found", False),
        ("FileNotFoundException", False),
    ],
)
def test_titles_that_say_not_found(title, expected):
    assert says_not_found(title) is expected


def test_a_kept_parameter_is_never_taken_for_a_session_id():
    url = f"{SITE}/a?f%5Bkey%5D=9f8e7d6c5b4a&visit=1a2b3c4d5e6f"
    assert [slot.name for slot in slots_of(url, ())] == ["f%5Bkey%5D", "visit"]
    assert [slot.name for slot in slots_of(url, ("F[*]",))] == ["visit"]
