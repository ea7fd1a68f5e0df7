import pytest

from sitemapcrawl.policy.hreflang import code_fault
from tests.media.reading import SITE, alternates, read


@pytest.mark.parametrize("code", ["en", "EN-gb", "zh-Hant", "zh-Hans-TW", "x-default", "uk", "uk-UA"])
def test_good_code(code):
    assert code_fault(code) == ""


@pytest.mark.parametrize(
    ("code", "hint"),
    {
        "": "639-1",
        "us": "639-1",
        "eng": "639-1",
        "en-UK": "GB",
        "en_US": "hyphen",
        "es-419": "3166-1",
        "en-": "3166-1",
        "en-US-x": "3166-1",
        "zh-TW-Hant": "3166-1",
    }.items(),
)
def test_bad_code(code, hint):
    assert hint in code_fault(code)


def test_tags_and_headers():
    head = (
        '<base href="/base/"><link rel="ALTERNATE" hreflang=" de " href="de">'
        '<link rel="alternate" type="application/rss+xml" hreflang="fr" href="/feed">'
        '<link rel="help" hreflang="it" href="/help">' + alternates(de="/base/de", nl="http://[oops")
    )
    media = read(head=head, headers={"Link": '<es>; rel="alternate"; hreflang=es, </a.css>; rel=preload'})
    assert media.alternates == [("de", SITE + "/base/de"), ("es", SITE + "/blog/es")]
    assert [(kind, detail[:4]) for kind, detail in media.problems] == [("hreflang", '"nl"')]


def test_pdf_has_headers_only():
    media = read(headers={"Link": "</de.pdf>; rel=alternate; hreflang=de"}, kind="pdf")
    assert media.alternates == [("de", SITE + "/de.pdf")]
