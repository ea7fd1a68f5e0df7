from pathlib import Path

import pytest

from sitemapcrawl.errors import OptionError
from sitemapcrawl.options.describe import options_table
from sitemapcrawl.options.load import load_options


def load(**given):
    return load_options({"url": "example.com"} | given)


@pytest.mark.parametrize(
    ("name", "typed", "value"),
    [
        ("gzip", "Yes", True),
        ("force", "0", False),
        ("concurrency", "16", 16),
        ("delay", "0.5", 0.5),
        ("priority", ".5", 0.5),
        ("priority", 1, 1.0),
        ("priority", "AUTO", "auto"),
        ("changefreq", "Daily", "daily"),
        ("strip_params", "a, b", ("a", "b")),
        ("deny", r"\d{1,3}", (r"\d{1,3}",)),
        ("output", Path("out"), "out"),
        ("run", 7, "7"),
        ("portal", "MAX", "max"),
    ],
)
def test_values_as_people_type_them(name, typed, value):
    assert getattr(load(**{name: typed}), name) == value


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"conccurency": 1}, "'conccurency'.*'concurrency'"),
        ({"order": "lenght"}, "order.*'length'"),
        ({"concurrency": "many"}, "concurrency.*whole number"),
        ({"max_urls_per_file": 50_001}, "max_urls_per_file.*50000"),
        ({"priority": "2"}, "priority.*0 to 1"),
        ({"gzip": "maybe"}, "gzip.*true"),
        ({"url": "ftp://example.com"}, "url.*http"),
        ({"url": "http://[oops"}, "url.*not a valid URL"),
        ({"url": ""}, "nothing to crawl"),
        ({"entry_base": "example.com"}, "entry_base.*full URL"),
        ({"index_name": "../sitemap.xml"}, "index_name"),
        ({"index_name": "sitemap1.xml"}, "index_name"),
        ({"output": "www", "report": "www/report"}, "report.*inside"),
        ({"rules": "x"}, r"\[\[rules\]\]"),
        ({"rules": [{"match": "a", "folow": True}]}, "'folow'.*'follow'"),
        ({"rules": [{"match": "a", "gzip": True}]}, "above the first"),
        ({"rules": [{"match": "*.pdf"}]}, "rules.*regular expression"),
        ({"deny": "a{99999999999}"}, "deny.*regular expression"),
        ({"max_pages": "9" * 19}, "max_pages.*whole number <="),
        ({"max_depth": "9" * 20}, "max_depth.*whole number <="),
        ({"output": Path("caf\udce9")}, "output.*UTF-8"),
        ({"allow": ["a", "caf\udce9"]}, "allow.*UTF-8"),
        ({"config": "absent.toml"}, "absent.toml"),
    ],
)
def test_refusals_name_the_option_and_the_cause(given, words):
    with pytest.raises(OptionError, match=words):
        load(**given)


def test_a_password_in_the_url_is_not_repeated():
    with pytest.raises(OptionError, match="HTTPAUTH_PASS") as refusal:
        load(url="https://me:hunter2@example.com")
    assert "hunter2" not in str(refusal.value)


def test_a_config_file_saved_on_windows(tmp_path):
    (tmp_path / "a.toml").write_bytes("\ufeffMax-Pages = 5\r\ngzip = true\r\n".encode())
    options = load(config=tmp_path / "a.toml", gzip="false")
    assert (options.max_pages, options.gzip) == (5, False)


def test_the_options_page_is_made_from_the_model():
    page = (Path(__file__).parents[1] / "docs/options.md").read_text()
    assert options_table() in page, "paste in the output of: python -m sitemapcrawl.options.describe"
