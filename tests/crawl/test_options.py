"""What each option does to a real crawl."""

import time

from lxml import etree

from tests.support.runs import NS, entry_files
from tests.support.server import html, redirect


def pages(links):
    return {path: html(*targets, text=f"About {path}") for path, targets in links.items()}


def test_a_folder_limits_the_crawl_and_a_page_does_not(serve, crawl):
    site = serve(
        pages({"/docs/": ["a", "/blog", "/docs-old"], "/docs/a": ["./"], "/blog": [], "/docs-old": []})
    )
    assert crawl(site.url + "docs/").paths == ["/docs/", "/docs/a"]
    assert "/blog" not in site.requested
    assert crawl(site.url + "docs/a").paths == ["/blog", "/docs-old", "/docs/", "/docs/a"]


def test_the_config_file_rules_and_the_command_line(serve, crawl, tmp_path):
    links = ["/en/a?sort=1&id=2&utm_id=3", "/en/tags/", "/en/leaf", "/en/never", "/en/x.tmp", "/fr/"]
    site = serve(
        pages({"/": links, "/en/a?id=2&utm_id=3": [], "/en/tags/": ["/en/tagged"], "/en/tagged": []})
        | pages({"/en/leaf": ["/en/behind-leaf"]})
    )
    (tmp_path / "site.toml").write_text(
        f"""
        url = "{site.url}"
        allow = ['/en/']
        deny = ['\\.tmp$']
        strip_params = ["sort"]
        keep_params = ["utm_id"]
        priority = 0.3
        changefreq = "daily"
        [[rules]]
        match = '/tags/'
        list = false
        [[rules]]
        match = '/leaf$'
        follow = false
        priority = 0.95
        changefreq = "never"
        [[rules]]
        match = '/never|/leaf'
        follow = false
        list = false
        """
    )
    result = crawl(config="site.toml", changefreq="weekly")
    assert result.field("priority") == {"/en/a?id=2&utm_id=3": "0.3", "/en/tagged": "0.3", "/en/leaf": "0.95"}
    assert sorted(result.field("changefreq").values()) == ["never", "weekly", "weekly"]
    assert result.reasons == {
        "/": "denied",
        "/fr/": "denied",
        "/en/x.tmp": "denied",
        "/en/tags/": "rule",
        "/en/never": "rule",
        "/en/behind-leaf": "nofollow",
    }
    assert not {"/fr/", "/en/x.tmp", "/en/never", "/en/behind-leaf"} & set(site.requested)


def test_max_depth_counts_the_shortest_path_however_slow(serve, crawl):
    site = serve(pages({"/": ["/quick", "/slow"], "/quick": ["/q2"], "/q2": ["/hub"], "/end": ["/past"]}))
    site.pages["/slow"] = lambda hit: time.sleep(0.4) or html("/moved")
    site.pages |= {"/moved": redirect("/hub"), "/hub": html("/end")}
    result = crawl(site.url, max_depth=3)
    assert result.paths == ["/", "/end", "/hub", "/q2", "/quick", "/slow"]
    assert result.reasons["/past"] == "max_depth"


def test_max_pages_stops_the_requests(serve, crawl):
    paths = [f"/p{n}" for n in range(100)]
    site = serve(pages({"/start": paths} | {path: [] for path in paths}) | {"/": redirect("/start")})
    result = crawl(site.url, max_pages=10)
    assert len(result.paths) == 10
    assert len(set(site.requested) & set(paths)) == 9
    assert list(result.reasons.values()).count("max_pages") == 91


def test_staging_is_published_for_production(serve, crawl):
    live = "https://www.example.com/shop"
    site = serve(
        {"/": html(f"{live}/a", head=f'<link rel="canonical" href="{live}/">'), "/a": html(text="a")}
    )
    result = crawl(site.url, entry_base=live, location_base="/maps", gzip="yes", max_urls_per_file=1)
    assert result.urls == [f"{live}/", f"{live}/a"]
    index = etree.parse(result.folder / "sitemaps/sitemap.xml")
    assert index.xpath("//s:loc/text()", namespaces=NS) == [
        f"https://www.example.com/maps/sitemap{n}.xml.gz" for n in (1, 2)
    ]
    assert "Sitemap: https://www.example.com/maps/sitemap.xml" in result.stdout


def test_the_command_writes_one_urlset_to_standard_output(serve, cli):
    site = serve(pages({"/": ["/b", "/aa"], "/b": [], "/aa": []}))
    result = cli("crawl", "--force", site.url, "--output", "-", "--order", "url", "--lastmod", "today")
    root = etree.fromstring(result.stdout.encode())
    assert root.xpath("//s:loc/text()", namespaces=NS) == [site.url, site.url + "aa", site.url + "b"]
    assert len(root.xpath("//s:lastmod", namespaces=NS)) == 3
    assert not (result.folder / "sitemaps").exists()


def test_one_state_folder_holds_several_sites(serve, crawl, tmp_path):
    one, two = serve(pages({"/": ["/one"], "/one": []})), serve(pages({"/": ["/two"], "/two": []}))
    assert crawl(one.url).paths == ["/", "/one"]
    assert crawl(two.url, index_name="other.xml").paths == ["/", "/two"]
    assert one.url in entry_files(tmp_path / "sitemaps")[0].read_text()


def test_normalize(cli):
    given = {
        "HTTP://Example.COM:80/a/../b?utm_source=x&id=1#top": "http://example.com/b?id=1",
        "example.com": "https://example.com/",
        "http://[oops": "skip: invalid_url",
        "mailto:a@example.com": "skip: out_of_scope",
        "https://example.com/admin": "skip: denied",
    }
    typed = "\ufeff" + "\r\n".join(given) + "\r\n"
    assert cli("normalize", "--deny", "/admin", stdin=typed).stdout.splitlines() == list(given.values())
    result = cli("normalize", "--url", "example.com/docs/", "/docs/a b", "https://example.com/blog")
    assert result.stdout.splitlines() == ["https://example.com/docs/a%20b", "skip: out_of_scope"]


def test_an_unknown_flag_names_the_nearest(cli):
    result = cli("crawl", "http://127.0.0.1:1/", "--max-page", "3")
    assert result.code == 1
    assert "'--max-pages'" in result.stderr
