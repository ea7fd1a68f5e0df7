import pytest

from sitemapcrawl.policy.robots import MAX_BYTES, Robots, robots_text

SITE = "https://example.com"


@pytest.mark.parametrize(
    ("text", "path", "line"),
    [
        ("User-agent: *\nDisallow: /a", "/ab", "line 2: Disallow: /a"),
        ("User-agent: *\nDisallow: /a\nAllow: /a/b", "/a/b", None),
        ("User-agent: *\nDisallow: /a\nDisallow: /a/b # why", "/a/b", "line 3: Disallow: /a/b"),
        ("User-agent: *\r\nDisallow: /*.pdf$", "/x.pdf", "line 2: Disallow: /*.pdf$"),
        ("User-agent: *\nDisallow: /thé", "/th%C3%A9", "line 2: Disallow: /thé"),
        ("User-agent: sitemap\nDisallow: /", "/", None),
        ("User-agent: SitemapCrawl/1.0\nDisallow: /a", "/a", "line 2: Disallow: /a"),
        ("User-agent: sitemapcrawl\nDisallow:\n\nUser-agent: *\nDisallow: /", "/", None),
        ("User-agent: x\nDisallow: /a/b\nUser-agent: *\nDisallow: /a", "/a/b", "line 4: Disallow: /a"),
    ],
)
def test_the_deciding_line(text, path, line):
    assert Robots(text).forbids(SITE + path) == (f"robots.txt {line}" if line else "")


@pytest.mark.parametrize(
    ("value", "delay"), [("0.5", 0.5), ("86400", 60), ("soon", 0), ("-1", 0), ("nan", 0)]
)
def test_crawl_delay(value, delay):
    assert Robots(f"User-agent: *\nCrawl-delay: {value}").delay == delay


def test_a_rule_that_the_limit_cuts_is_dropped_whole():
    head = b"User-agent: *\n#".ljust(MAX_BYTES - len("\nDisallow: /"), b"x")
    assert not Robots(robots_text(head + b"\nDisallow: /private")).forbids(SITE + "/")
