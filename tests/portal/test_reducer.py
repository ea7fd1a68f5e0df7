import pytest

from sitemapcrawl.errors import OptionError
from sitemapcrawl.records.reasons import Reason
from sitemapcrawl.urls.portal import looks_like_portal
from sitemapcrawl.urls.portal.document import add_text, new_state
from sitemapcrawl.urls.portal.reducer import Portal
from sitemapcrawl.urls.portal.sheets import Sheet
from tests.portal.mock import View, delta, page_id, state
from tests.portal.test_crawl import PAGES_ONLY

SITE = "https://portal.example"
MIN = Portal("min")


def url(view, front="/wps/portal", tail="", codec="z1"):
    return f"{SITE}{front}/!ut/p/{codec}/{state(view, codec)}/{tail}"


def key(text):
    return MIN.reduce(text).key


def test_the_key_is_the_state_and_not_the_friendly_path_or_codec():
    assert key(url(View(1), "/wps/portal/home/news")) == key(url(View(1))) == key(url(View(1), codec="z0"))


def test_what_selects_other_content_has_another_key():
    urls = [
        *map(url, [View(1), View(2), View(1, 2), View(1, 4), View(1, 3), View(1, 5), View(1, locale="de")]),
        url(View(1), "/wps/myportal"),
        url(View(1), tail="?WCM_GLOBAL_CONTEXT=/news/a"),
        url(View(1), tail=f"p0/IZ7_A=C{page_id(1)}=MEid!5=/"),
    ]
    assert [MIN.reduce(one).reason for one in urls] == [None] * len(urls)
    assert len(set(map(key, urls))) == len(urls)


@pytest.mark.parametrize(
    ("change", "view"),
    [
        ("/gA!!/gAA!/gA!!", View(1, 3)),
        (f"/gIA!/QKwA/4NlE/{page_id(1)}", View(1, 3)),
        (f"/gIA!/QKwA/4JkE/{page_id(2)}", View(2)),
        (f"/wIw!/QGwBwMA!/4IUE/{page_id(2)}", View(2)),
        ("/ICRiSQ!!/wGkAJFsA/4NWqiA!!/sk", View(1, 3, "sk")),
        ("/IGJJ/wDMAFkAEgA!!/4NVE/zh_hk", View(1, 3, "zh_hk")),
    ],
)
def test_understood_deltas_are_applied(change, view):
    assert MIN.reduce(url(View(1, 3), tail=delta(change))).url == MIN.reduce(url(view)).url


@pytest.mark.parametrize(
    ("tail", "reason"),
    [
        (delta("/gA!!/gAA!/gA!!") + "pw/Z7_A/res/id=x/", Reason.PORTAL_ACTION),
        ("pw/Z7_A/act/id=0/", Reason.PORTAL_ACTION),
        ("p0/IZ7_A=CZ6_B=NJgetData=/", Reason.PORTAL_ACTION),
        ("p0/IZ7_A%3DCZ6_B%3DLA0%3D/", Reason.PORTAL_ACTION),
        (delta("/ICSI/IDRA/4BEj/Z7_A/sa.spf_ActionListener"), Reason.PORTAL_ACTION),
        (delta("/ICSI/IDRA/4BEj/Z7_A/detail"), Reason.PORTAL_OPAQUE),
        (delta("/gIA!/QKwA/4NlE/Z6_B/more"), Reason.PORTAL_OPAQUE),
        ("dz/d5/x/", Reason.PORTAL_OPAQUE),
        ("p0/IZ7_A=CZ6_B=Q1=/", Reason.PORTAL_OPAQUE),
    ],
)
def test_a_rule_can_allow_what_is_opaque_and_never_an_action(tail, reason):
    link = MIN.reduce(url(View(1), tail=tail))
    assert link.reason is reason
    assert link.key != key(url(View(1)))
    allowed = MIN.reduce(link.url, allow_opaque=True)
    assert (allowed.url, allowed.reason) == (link.url, reason if reason is Reason.PORTAL_ACTION else None)


@pytest.mark.parametrize(
    ("given", "reduced"),
    [
        (
            "/web/news?p_p_id=blog&p_p_lifecycle=0&p_p_state=normal&p_p_mode=view&p_p_col_id=c1&p_p_auth=x"
            "&_blog_id=7&_blog_redirect=%2Fweb&p_l_back_url=%2F&p_r_p_tag=a%20b",
            "/web/news?p_p_id=blog&_blog_id=7&p_r_p_tag=a%20b",
        ),
        ("/web/news?p_p_id=blog&p_p_lifecycle=0&p_p_state=normal", "/web/news"),
        (
            "/c/layout?p_p_state=maximized&p_l_id=9&p_p_id=b&x=1",
            "/c/layout?p_l_id=9&p_p_id=b&p_p_state=maximized&x=1",
        ),
        ("/web/news?p_p_id=blog&p_p_lifecycle=1&p_auth=x", None),
        ("/web/news?p_p_id=blog&p_p_lifecycle=2", None),
        (
            "/pluto/portal/News/__pdb.B!2;0/__pda.A!1;1/__pm0;view/__ws1;maximized/__rp1;id:7:8/__sp1;tag:x",
            "/pluto/portal/News/__pda.A!1;0/__ws0;maximized/__rp0;id:7:8/__sp0;tag:x",
        ),
        ("/pluto/portal/News/__pda.A!1;0/__pm0;view", "/pluto/portal/News"),
        ("/pluto/portal/News/__pma0x2A_help", "/pluto/portal/News/__pma0x2A_help"),
        ("/pluto/portal/News/__pda.A!1;0/__ac0", None),
        ("/pluto/portal/News/__pda.A!1;0/__rs0/__rix", None),
        (
            "/uPortal/f/home/p/news/max/render.uP?pCm=view&pP_id=7",
            "/uPortal/f/home/p/news/max/render.uP?pP_id=7",
        ),
        ("/uPortal/f/home/render.uP?pCt=news&pCs=normal", "/uPortal/f/home/render.uP"),
        ("/uPortal/f/home/p/news/action.uP?pP_op=delete", None),
        ("/uPortal/p/news/max/feed.resource.uP", None),
    ],
)
def test_other_portals(given, reduced):
    assert looks_like_portal(SITE + given)
    link = MIN.reduce(SITE + given)
    if reduced is None:
        assert link.reason is Reason.PORTAL_ACTION
    else:
        assert (link.url, link.reason) == (SITE + reduced, None)
        assert MIN.reduce(link.url) == link._replace(original="")


def test_a_custom_sheet_serves_every_kind_of_portal(tmp_path):
    (tmp_path / "own.xsl").write_bytes(PAGES_ONLY.replace("\n", "\r\n").encode("utf-8-sig"))
    portal = Portal(str(tmp_path / "own.xsl"))
    for page, state_part in [
        ("/web/news", "?p_p_id=blog&p_p_mode=help&_blog_id=7"),
        ("/pluto/portal/News", "/__pda;0/__rp0;id:7"),
        ("/uPortal/p/news/render.uP", "?pCm=help&pP_id=7"),
    ]:
        assert portal.reduce(SITE + page + state_part).url == SITE + page


@pytest.mark.parametrize(
    "path",
    [
        "/",
        "/shop_p_1?top_p_id=2",
        "/__assets/app",
        "/__account/2",
        "/about/p/1",
        "/x.uPload",
        "/py/__class__.html",
    ],
)
def test_ordinary_urls_are_no_portals(path):
    assert not looks_like_portal(SITE + path)


@pytest.mark.parametrize(
    ("sheet", "kept"), [("min", ["locale"]), ("max", ["locale", "screen-template", "solo"])]
)
def test_the_states_that_the_stock_sheets_keep(sheet, kept):
    document, navigational = new_state("page")
    for tag in ("solo", "theme-template", "screen-template", "locale", "expansions"):
        add_text(navigational, tag, "x")
    assert [child.tag for child in Sheet(sheet).apply(document)[0]] == ["selection", *kept]


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ('<xsl:template match="text()"/>', "<xsl:template>< </xsl:template>", 4),
        ('<xsl:template match="text()"/>', '<xsl:include href="other.xsl"/>', 4),
        ('<xsl:template match="text()"/>', '<xsl:template match="]["/>', 4),
        ('select="selection"', "select=\"document('other.xsl')\"", 9),
        ('select="selection"', 'select="$undefined"', 9),
        ('<xsl:apply-templates select="selection"/>', "<xsl:valu-of/>", 9),
        ('<xsl:apply-templates select="selection"/>', '<xsl:apply-templates select="."/>', 9),
        ('match="root"', 'match="Root"', 2),
    ],
)
def test_a_broken_sheet_is_refused_with_its_line(tmp_path, old, new, line):
    (tmp_path / "other.xsl").write_text(PAGES_ONLY)
    (tmp_path / "own.xsl").write_text(PAGES_ONLY.replace(old, new))
    with pytest.raises(OptionError, match=f"at line {line}:"):
        Portal(str(tmp_path / "own.xsl"))


def test_a_sheet_can_neither_read_an_entity_nor_write_a_file(tmp_path):
    (tmp_path / "text").write_text("private")
    reading = PAGES_ONLY.replace("?>", f'?><!DOCTYPE x [<!ENTITY e SYSTEM "{tmp_path}/text">]>').replace(
        "</xsl:copy>", "&e;</xsl:copy>"
    )
    writing = PAGES_ONLY.replace(
        "</xsl:copy>", f'<xsl:document href="{tmp_path}/written">x</xsl:document></xsl:copy>'
    )
    for text in (reading, writing):
        (tmp_path / "own.xsl").write_text(text)
        with pytest.raises(OptionError):
            Portal(str(tmp_path / "own.xsl"))
    assert not (tmp_path / "written").exists()


def test_a_missing_sheet_names_the_choices():
    with pytest.raises(OptionError, match="min, max, off"):
        Portal("mini")
