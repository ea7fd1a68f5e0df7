import shutil

import pytest

from sitemapcrawl.policy import guard
from tests.publish.rig import ROOT, pages
from tests.support.server import Answer, html


@pytest.mark.parametrize(
    ("lost", "published", "refused"),
    [(10, 10, False), (11, 11, True), (11, 55, False), (11, 54, True), (200, 1000, False), (201, 1000, True)],
)
def test_a_loss_must_pass_both_limits(lost, published, refused):
    assert guard.loses_too_much(lost, published) == refused


@pytest.mark.parametrize("lose_state", [False, True])
def test_a_refusal_says_what_was_lost_and_why_until_force(rig, lose_state):
    rig.publish(pages(40), gzip=True)
    before = rig.files()
    if lose_state:
        rig.lose_state()
    barred = [{"path": path, "reason": "http_error", "status": 403} for path in pages(12, 25)]
    rows = [*pages(25), *barred, *pages(100, 100)]  # new pages do not make up for lost ones
    for _ in range(2):
        assert rig.publish(rows).refusal.splitlines() == [
            "The sitemap would lose 15 of its 40 URLs (38%):",
            "  12 http_error (answered with another status than 200)",
            *(f"    {ROOT}p{number} (HTTP 403)" for number in (25, 26, 27)),
            "  3 unlinked (no longer linked, or no longer in the catalog)",
            *(f"    {ROOT}p{number}" for number in (37, 38, 39)),
            "If the loss is intended, run once with force=true. If not, fix the cause and run again.",
        ]
        assert rig.files() == before and len(rig.changes) == 115
    assert not rig.publish(rows, force=True).refusal
    assert not rig.publish(rows).refusal
    assert len(rig.listed()) == 125


def test_deleted_files_leave_nothing_to_guard(rig):
    rig.publish(pages(40))
    shutil.rmtree(rig.out)
    assert not rig.publish(pages(1)).refusal


def test_an_empty_result_is_explained_from_the_start_page_and_cannot_be_forced(rig):
    rows = [
        {"path": "/", "via": "start", "reason": "redirect", "target": ROOT + "en/", "target_key": 2},
        {"path": "/en/", "reason": "noindex", "detail": "X-Robots-Tag: none"},
    ]
    refusal = rig.publish(rows, force=True).refusal
    assert f"start page is left out as noindex (marked noindex): {ROOT}en/ (X-Robots-Tag: none)" in refusal
    assert "Remove noindex" in refusal
    assert "No URL was found" in rig.publish([]).refusal
    assert not rig.out.exists()


def test_a_night_on_which_most_pages_fail_is_refused_though_they_keep_their_entries(rig):
    def night(failing):
        kept = [{"path": path, "failed": 1, "status": 0, "detail": "timed out"} for path in pages(failing)]
        unrequested = [{"path": path, "reason": "robots", "status": 0} for path in pages(20, 100)]
        return [*kept, *pages(10 - failing, failing), *unrequested]

    rig.publish(pages(10))
    assert not rig.publish(night(5)).refusal
    refusal = rig.publish(night(6)).refusal
    assert "6 of the 10 requested pages" in refusal and f"{ROOT}p0 (timed out)" in refusal
    assert not rig.publish(night(6), force=True).refusal


def test_yesterday_1000_pages_and_today_403(serve, crawl, tmp_path):
    def files():
        return {path.name: path.read_bytes() for path in (tmp_path / "sitemaps").iterdir()}

    site = serve({"/": html(*pages(999)), "/robots.txt": Answer(status=404)}, lambda hit: html(text=hit.path))
    assert len(crawl(site.url).paths) == 1000
    yesterday = files()
    site.fallback = Answer("Forbidden", 403)
    today = crawl(site.url)
    assert today.code != 0 and "Traceback" not in today.said
    assert "lose 999 of its 1,000 URLs" in today.said and "403" in today.said
    assert files() == yesterday
