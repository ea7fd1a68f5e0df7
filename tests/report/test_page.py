"""The report's page, in Debian's Chromium."""

import pytest

from sitemapcrawl.crawl.render import CHROMIUM_FLAGS
from sitemapcrawl.options.model import Options
from sitemapcrawl.records.outcome import Publication
from sitemapcrawl.records.summary import Summary
from sitemapcrawl.report import findings, table
from sitemapcrawl.report.write import write_report
from tests.report.ledgers import GONE, ORIGIN, PUBLISHED, ledger_of, messy_ledger, redirect, report_on
from tests.support.needs import program

sync_api = pytest.importorskip("playwright.sync_api", reason="needs the package playwright")


@pytest.fixture(scope="module")
def browser():
    executable = program("chromium")
    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, args=CHROMIUM_FLAGS)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a ledger's report from its file. The test fails on any console message, dialog or request."""
    context = browser.new_context(offline=True)
    address = (tmp_path / "index.html").as_uri()
    noise = []

    def open_page(ledger, publication=PUBLISHED):
        if ledger:
            report_on(ledger, tmp_path, publication)
        page = context.new_page()
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda what: noise.append(what))
        page.on("request", lambda request: request.url == address or noise.append(request.url))
        page.goto(address)
        return page

    yield open_page
    context.close()
    assert noise == []


def texts(page, selector):
    return [" ".join(text.split()) for text in page.locator(selector).all_inner_texts()]


def shown(page):
    return texts(page, "#table td:first-child > .url")


def test_it_opens_with_the_result_and_shows_every_finding(show):
    page = show(messy_ledger())
    assert texts(page, "h2")[0] == "Published 4 URLs"
    assert texts(page, "#outcome code") == [f"Sitemap: {ORIGIN}/sitemap.xml"]
    assert texts(page, ".notice") == ["A calendar was cut."]
    for chart in ("reason", "status", "depth"):
        assert sum(map(int, texts(page, f"#by-{chart} .count"))) == 17
    assert texts(page, "#sections .folder")[1:] == ["/ 4 12", "docs/ 3 1", "the rest 1 11"]
    assert texts(page, "#broken li")[:2] == ["404/gone / /docs/a", "404/lost / /docs/a"]
    assert "/older301 →/old301 →/lostnot_found" in texts(page, "#redirects li")[:3]
    assert "/out301 →https://other.test/" in texts(page, "#redirects li")
    assert texts(page, "#problems li") == ["/docs/a its canonical answers 404"]
    assert texts(page, "#traps li") == ["/cal?d=* 2 URLs cut, such as /cal?d=1"]
    assert texts(page, "#orphans li") == ["/docs/deep/c a seed"]
    assert texts(page, "#changes li") == ["/gone not_found: answered 404 or 410", "/docs/b", "/"]
    for target in page.eval_on_selector_all("a[href^='#']", "links => links.map(link => link.hash)"):
        assert page.locator(target).count() == 1


def test_search_filter_and_sort_by_keyboard(show):
    urls = {"/": {}, "/th%C3%A9": {"depth": 10}, "/b": {"title": "Green Tea", "depth": 9}, "/c": GONE}
    page = show(ledger_of(urls))
    assert shown(page) == ["/", "/b", "/c", "/th%C3%A9"]
    for words, found in {"TEA green": ["/b"], "thé": ["/th%C3%A9"], "(": []}.items():
        page.fill("#search", words)
        assert shown(page) == found
    assert texts(page, "#matches") == ["0 of 4"]

    page.fill("#search", "")
    for _ in range(5):
        page.keyboard.press("Tab")
    assert texts(page, ":focus") == ["Depth"]
    page.keyboard.press("Enter")
    assert shown(page) == ["/", "/c", "/b", "/th%C3%A9"]
    page.keyboard.press("Space")
    assert shown(page) == ["/th%C3%A9", "/b", "/", "/c"]
    assert page.get_attribute("th:has(:focus)", "aria-sort") == "descending"

    page.select_option("#result", "left out")
    assert shown(page) == ["/c"]
    page.press("#by-reason [data-result=listed]", "Enter")
    assert shown(page) == ["/th%C3%A9", "/b", "/"]


def test_a_sites_text_stays_text(show):
    markup = """</script><!--<script>"'><img src=x onerror=alert(1)>$body &amp;"""
    urls = {
        "/": {"title": markup, "links": [markup, "javascript:alert(1)", f"/{markup}"]},
        f"/{markup}": redirect("javascript:alert(2)"),
        f"/{markup}/1": {"reason": "trap", "detail": markup},
        f"/{markup}/2": {},
        markup: {"reason": "invalid_url"},
        "javascript:alert(1)": {"reason": "invalid_url"},
    }
    ledger = ledger_of(urls, [("added", f"/{markup}", None)], [("video", "/", markup)], [markup])
    page = show(ledger, Publication(refusal=markup))
    for part in ("outcome", "broken", "redirects", "problems", "traps", "changes", "table"):
        assert markup in page.inner_text(f"#{part}")
    assert {markup, "javascript:alert(1)"} < set(shown(page))
    assert markup in texts(page, "#table bdi")
    assert page.locator("img, [onerror], a[href^=javascript]").count() == 0
    assert page.locator("script").count() == 2


def test_a_large_site_says_what_is_left_out_and_keeps_the_rare_results(show, monkeypatch):
    monkeypatch.setattr(table, "MOST_ROWS", 100)
    monkeypatch.setattr(findings, "MOST_ROWS", 20)
    gone = {f"/gone{number}": GONE for number in range(300)}
    urls = {f"/{number}": {} for number in range(700)} | gone | {"/": {"reason": "noindex", "links": gone}}
    page = show(ledger_of(urls))
    assert texts(page, "#scope") == [
        "This table has a sample of 100 of the 1,001 URLs, and leaves out 901. pages.csv has every URL."
    ]
    assert "This page has 20 of the 300. broken-links.csv has them all." in page.inner_text("#broken")
    assert len(shown(page)) == 50
    page.click("#more")
    assert len(set(shown(page))) == 100
    assert page.is_hidden("#more")
    page.select_option("#result", "noindex")
    assert shown(page) == ["/"]


def test_nothing_overflows_a_phone_and_dark_is_dark(show):
    ledger = messy_ledger()
    ledger.execute("UPDATE urls SET url = url || ?1, title = ?1, detail = ?1", ["x" * 300])
    page = show(ledger)
    page.set_viewport_size({"width": 320, "height": 640})
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    red = "parseInt(getComputedStyle(document.body).backgroundColor.slice(4))"
    light = page.evaluate(red)
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(red) < 64 and light > 192


def test_a_failure_before_any_page(show, tmp_path):
    failure = Summary(published=False, error="robots.txt answers 503.\nRun again later.", site=ORIGIN)
    write_report(None, failure, Options(report=str(tmp_path)))
    assert texts(show(None), "main") == ["No sitemap was published robots.txt answers 503. Run again later."]
