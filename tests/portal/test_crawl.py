"""Whole crawls of the mock portal."""

import pytest

from tests.portal.mock import MockPortal, View

EXTRAS = [View(1, locale="de"), View(2, screen="Print")]
PAGES_ONLY = """<?xml version="1.0" encoding="UTF-8"?>
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:output method="xml" indent="yes"/>
  <xsl:template match="text()"/>
  <xsl:template match="root">
    <xsl:copy><xsl:copy-of select="@*"/><xsl:apply-templates select="state[@type='navigational']"/></xsl:copy>
  </xsl:template>
  <xsl:template match="state">
    <xsl:copy><xsl:copy-of select="@*"/><xsl:apply-templates select="selection"/></xsl:copy>
  </xsl:template>
  <xsl:template match="selection"><xsl:copy><xsl:copy-of select="@*"/></xsl:copy></xsl:template>
</xsl:stylesheet>"""


def views_of(result, portal):
    return sorted((portal.read(path)[0] for path in result.paths), key=repr)


@pytest.mark.parametrize("refuses", [None, "404"])
def test_400_pages_and_articles_are_each_listed_once(serve, crawl, refuses):
    portal = MockPortal(100, 300, refuses=refuses)
    server = serve(fallback=portal)

    result = crawl(server.origin + "/wps/portal")

    assert views_of(result, portal) == sorted(portal.views, key=repr)
    assert len(portal.views) == 400
    assert len(server.hits) <= 1000
    assert portal.actions == []
    assert set(result.paths) <= {hit.path for hit in server.hits if hit.status == 200}
    assert sum(portal.read(path)[1] for path in result.paths) == (0 if refuses else 400)
    assert "Skipped 400 URLs with a portal delta" in result.said
    assert "follow = true" in result.said


@pytest.mark.parametrize(("refuses", "tells_state"), [("redirect", True), ("home", True), ("home", False)])
def test_a_portal_that_answers_reduced_urls_with_its_home_page_loses_nothing(
    serve, crawl, refuses, tells_state
):
    portal = MockPortal(6, 12, refuses=refuses, tells_state=tells_state)

    result = crawl(serve(fallback=portal).origin + "/wps/portal")

    assert views_of(result, portal) == sorted(portal.views, key=repr)


@pytest.mark.parametrize(
    ("sheet", "kept"),
    [
        ("min", lambda view: not view.screen),
        ("max", lambda view: True),
        ("pages.xsl", lambda view: view == View(view.page)),
    ],
)
def test_each_sheet_gives_its_own_set(serve, crawl, tmp_path, sheet, kept):
    (tmp_path / "pages.xsl").write_text(PAGES_ONLY)
    portal = MockPortal(6, 12, codec="c5", extras=EXTRAS)

    result = crawl(serve(fallback=portal).origin + "/wps/portal", portal=sheet)

    assert views_of(result, portal) == sorted(filter(kept, portal.views), key=repr)
    assert portal.actions == []


def test_a_rule_allows_opaque_deltas_but_no_known_action(serve, crawl, tmp_path):
    (tmp_path / "rules.toml").write_text("[[rules]]\nmatch = '/(!|%21)ut/p/'\nfollow = true\n")
    portal = MockPortal(2, 0)

    result = crawl(serve(fallback=portal).origin + "/wps/portal", config="rules.toml")

    assert len(portal.actions) == 2
    assert all("dz/d5/L0lDU0NTQ1Fv" in path for path in portal.actions)
    assert set(result.reasons.values()) == {"portal_action", "redirect"}


def test_a_broken_sheet_stops_the_run_before_any_request(serve, crawl, tmp_path):
    (tmp_path / "broken.xsl").write_text(PAGES_ONLY.replace('select="selection"', 'select="selection["'))
    server = serve()

    result = crawl(server.url, portal="broken.xsl")

    assert result.code != 0
    assert "line 9" in result.said
    assert "Traceback" not in result.said
    assert server.hits == []


def test_normalize_prints_a_url_that_reduces_to_itself_and_shows_the_state(cli):
    url = "https://portal.example" + MockPortal(1, 0).link(View(3, 7))

    *states, reduced = cli("normalize", "--show-state", url).stdout.splitlines()

    before, after = "\n".join(states).split("After:")
    assert "<expansions>" in before
    assert "<expansions>" not in after
    assert "<value>news/7</value>" in after
    assert len(reduced) < len(url)
    assert cli("normalize", reduced).stdout == reduced + "\n"
