import msgspec
import pytest

from sitemapcrawl.ledger import links
from sitemapcrawl.records.outcome import Publication
from sitemapcrawl.records.summary import BrokenLink, Summary
from sitemapcrawl.report.text import duration, printable, summary_text
from tests.report.ledgers import GONE, ORIGIN, PUBLISHED, ledger_of, messy_ledger, redirect, summary_of


def test_summary_of_a_messy_site():
    assert summary_text(summary_of(messy_ledger())) == (
        "Published the sitemap of https://example.com/ in 4.2 s\n"
        "\n"
        "  Listed        4 (1 failed this time, and kept for now)\n"
        "  Left out      13\n"
        "                  5  redirect       redirects to another URL\n"
        "                  3  not_found      answered 404 or 410\n"
        "                  2  trap           part of an endless family of URLs that yields nothing new\n"
        "                  1  invalid_url    the link is not a valid URL\n"
        "                  1  redirect_loop  redirects in a loop, or too many times\n"
        "                  1  robots         forbidden by robots.txt\n"
        "  Broken links  4\n"
        "                  /gone (404) on / and 1 other page\n"
        "                  /lost (404) on / and 1 other page\n"
        "                  http://[oops (invalid_url) on /\n"
        "  Problems      1 canonical, 1 orphan\n"
        "  Changes       1 added, 1 changed, 1 removed (1 not_found)\n"
        "  Files         sitemaps/sitemap.xml and sitemap1.xml\n"
        "  Report        sitemap-report/index.html\n"
        "\n"
        "Note: A calendar was cut.\n"
        "\n"
        "The line for robots.txt:\n"
        "Sitemap: https://example.com/sitemap.xml"
    )


def test_the_summary_survives_json():
    summary = summary_of(messy_ledger())
    assert msgspec.json.decode(msgspec.json.encode(summary), type=Summary) == summary
    assert (summary.started, summary.finished) == ("2023-11-14T22:13:20Z", "2023-11-14T22:13:24Z")


def test_a_refusal_comes_last_and_names_no_file():
    refused = Publication(refusal="It would lose too much.\nRun with force=true.", output="sitemaps")
    text = summary_text(summary_of(messy_ledger(), refused))
    assert text.endswith("\n\nNo sitemap was published. It would lose too much.\nRun with force=true.")
    assert "Published" not in text and "Sitemap:" not in text and "sitemap-report/index.html" in text


def test_a_run_that_failed_before_any_page_says_only_why():
    summary = Summary(published=False, error="The host is dead. Check the URL.", site=ORIGIN)
    assert summary_text(summary) == "No sitemap was published. The host is dead. Check the URL."


@pytest.mark.parametrize(
    ("changes", "line"),
    [
        ({"rewritten": []}, "sitemaps/sitemap.xml and sitemap1.xml (unchanged)"),
        ({"files": ["i.xml", "1", "2", "3"]}, "sitemaps/i.xml and 3 files of entries (2 rewritten)"),
    ],
)
def test_files(changes, line):
    publication = msgspec.structs.replace(PUBLISHED, **changes)
    assert f"{line}\n" in summary_text(summary_of(ledger_of({"/": {}}), publication))


def test_a_first_run_has_no_diff_and_standard_output_no_sitemap_line():
    text = summary_text(summary_of(ledger_of({"/": {}}), Publication(output="-", first=True)))
    assert not any(word in text for word in ("Changes", "Files", "Sitemap:"))


@pytest.mark.parametrize("keys_a_pass", [1, 1000])
def test_a_broken_url_counts_once_and_only_if_a_page_links_to_it(monkeypatch, keys_a_pass):
    monkeypatch.setattr(links, "KEYS_A_PASS", keys_a_pass)
    ledger = ledger_of(
        {
            "/": {"links": ["/gone", "/old", "/a", "/ring"]},
            "/a": {"links": ["/old"], "depth": 1},
            "/old": redirect("/gone"),
            "/gone": GONE,
            "/seed": GONE,
            "/ring": redirect("/ring2"),
            "/ring2": redirect("/ring"),
        }
    )
    summary = summary_of(ledger)
    assert summary.broken_links == 1
    assert summary.broken_examples == [
        BrokenLink(f"{ORIGIN}/gone", "not_found", 404, 2, [f"{ORIGIN}/", f"{ORIGIN}/a"])
    ]


def test_a_sites_text_puts_no_escape_sequence_on_the_terminal():
    hostile = "http://[\x1b]0;owned\x07\x9b2J\r\nSitemap: x\u202e"
    ledger = ledger_of({"/": {"links": [hostile]}, hostile: {"reason": "invalid_url"}}, notices=["a\x1b[2J"])
    text = summary_text(summary_of(ledger, Publication(refusal="b\x1b[31m")))
    assert r"http://[\x1b]0;owned\x07\x9b2J\r\nSitemap: x\u202e" in text
    assert text.replace("\n", "").isprintable()


def test_printable_keeps_every_script():
    text = "thé 茶 چای می\u200cروم 👩\u200d💻"
    assert printable(text) == text
    assert printable("\udc80") == r"\udc80"


def test_duration():
    assert [duration(s) for s in (0.04, 59.97, 61, 7320)] == ["0.0 s", "1 min 0 s", "1 min 1 s", "2 h 2 min"]
