import csv
import gzip

from tests.check.samples import index, url, urlset
from tests.support.runs import path_of
from tests.support.server import Answer, html

PAGES = {
    "/robots.txt": "User-agent: *\nDisallow: /private",
    "/": html("/linked"),
    **{path: html(text=path) for path in ("/linked", "/behind", "/private", "/bare")},
    "/orphan": html("/behind", text="orphan"),
    "/hidden": html(head='<meta name="robots" content="noindex">'),
}


def test_seeds_pass_the_same_checks_as_links(serve, crawl, tmp_path):
    server, other = serve(PAGES), serve()
    seeds = ["URL", "/linked", server.url + "orphan?utm_source=x", "private", "/hidden", "/gone", other.url]
    (tmp_path / "seeds.txt").write_text("\r\n".join([*seeds, f"127.0.0.1:{server.port}/bare"]), "utf-8-sig")
    result = crawl(server.url, seeds="seeds.txt")
    assert result.paths == ["/", "/bare", "/behind", "/linked", "/orphan"]
    assert (
        result.reasons.items() >= {"/private": "robots", "/hidden": "noindex", "/gone": "not_found"}.items()
    )
    assert result.summary["problems"]["orphan"] == 2
    assert "/private" not in server.requested
    assert other.requested == []


def test_a_seed_is_no_orphan_where_a_link_leads_to_it_indirectly(serve, crawl, tmp_path):
    def moved(path):
        return Answer(status=301, headers={"Location": path})

    server = serve(
        {
            "/": html(text="no links"),
            "/hub": html("/older", "/copy", text="hub"),
            "/older": moved("/old"),
            "/old": moved("/moved"),
            "/copy": html(head='<link rel="canonical" href="/original">', text="copy"),
            "/vain": html("/mirror", text="links only to itself"),
            "/mirror": moved("/vain"),
            "/unlinked": moved("/lonely"),
            **{path: html(text=path) for path in ("/moved", "/original", "/lonely")},
        }
    )
    (tmp_path / "seeds.txt").write_text("/hub\n/moved\n/original\n/vain\n/unlinked\n/lonely")
    crawl(server.url, seeds="seeds.txt")
    problems = (tmp_path / "sitemap-report/problems.csv").read_text("utf-8-sig").splitlines()
    orphans = [path_of(url) for kind, url, _ in csv.reader(problems) if kind == "orphan"]
    assert orphans == ["/hub", "/lonely", "/vain"]


def test_the_last_output_as_seeds(serve, crawl):
    server, production = serve(PAGES | {"/": html("/orphan")}), serve()
    options = {"gzip": True, "max_urls_per_file": 2, "entry_base": production.url + "shop/"}
    first = crawl(server.url, **options).paths
    assert first == ["/shop/", "/shop/behind", "/shop/orphan"]
    server.pages["/"] = html(text="no links")
    assert crawl(server.url, seeds="sitemaps/sitemap.xml", **options).paths == first
    assert production.requested == []


def test_a_served_index_and_its_failure(serve, crawl):
    server, other = serve(PAGES), serve()
    server.pages["/index.xml"] = index(server.url + "1.xml.gz")
    server.pages["/1.xml.gz"] = Answer(
        gzip.compress(urlset(url(server.url + "orphan")).encode()), type="application/gzip"
    )
    good = crawl(server.url, seeds=server.url + "index.xml")
    assert "/orphan" in good.paths

    server.pages["/index.xml"] = index(other.url + "1.xml")
    bad = crawl(server.url, seeds=server.url + "index.xml")
    assert bad.code == 1
    assert "Cannot read the seeds" in bad.said
    assert "Traceback" not in bad.said
    assert "/orphan" in good.paths
    assert other.requested == []
