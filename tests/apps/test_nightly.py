"""Crawl, edit through the application, and crawl again."""

from lxml import etree

from tests.support.apps import DokuWiki
from tests.support.runs import NS, path_of


def locs(sitemap):
    return {path_of(loc) for loc in etree.fromstring(sitemap).xpath("//s:loc/text()", namespaces=NS)}


def moved(before, after):
    return {path for path in before.keys() & after.keys() if before[path] != after[path]}


def test_dokuwiki(crawl, tmp_path):
    def page(name):
        return f"/doku.php?id={name}"

    with DokuWiki(tmp_path / "wiki") as wiki:
        wiki.save(
            {
                "start": "====== Tea ======\n[[green]], [[black]], [[white]], [[kinds:index]]",
                "green": "====== Green ======\nSteep it for two minutes. See [[black]].",
                "black": "====== Black ======\nSteep it for four minutes.",
                "white": "====== White ======\nSteep it gently.",
                "kinds:index": "====== Kinds ======\n[[assam]]",
                "kinds:assam": "====== Assam ======\nMalty.",
                "orphan": "No page links here.",
            }
        )
        first = crawl(wiki.url).field("lastmod")
        assert set(first.values()) == {None}, "its pages state no date"
        assert crawl(wiki.url).field("lastmod") == first

        wiki.save(
            {
                "black": "====== Black ======\nSteep it for five minutes.",
                "kinds:index": "====== Kinds ======\n[[assam]], [[ceylon]]",
                "kinds:ceylon": "====== Ceylon ======\nBright.",
                "white": "",
            }
        )
        result = crawl(wiki.url)
        second = result.field("lastmod")
        # The start page's link to the deleted page changes only its class and its rel.
        assert moved(first, second) == {page("black"), page("kinds:index")}
        assert second.keys() - first.keys() == {page("kinds:ceylon")}
        assert first.keys() - second.keys() == {page("white")}

        own = locs(wiki.own_sitemap())
        assert second.keys() - own == {"/"}, "the start page names / as its canonical"
        assert own - second.keys() == {page("start"), page("orphan")}
        assert result.reasons[page("start")] == "canonical"


def test_wordpress(crawl, wordpress):
    wordpress.clear()
    posts = {
        name: wordpress.publish(name, f"<p>All about {name} tea.</p>", post_date=f"2020-01-0{day} 12:00:00")
        for day, name in enumerate(("green", "black", "white"), 1)
    }
    about = wordpress.publish("about", "<p>We sell tea.</p>", post_type="page")
    wordpress.publish("visit", "<p>Open daily.</p>", post_type="page")
    first = crawl(wordpress.url).field("lastmod")
    assert set(first.values()) == {None}, "without a plugin, its pages state no date"

    # A new page enters every page's menu, and saving a post unchanged renews its modified date.
    wordpress.publish("contact", "<p>Write to us.</p>", post_type="page")
    wordpress.edit(posts["green"], post_title="green")
    wordpress.edit(about, post_content="<p>We sell coffee.</p>")
    second = crawl(wordpress.url).field("lastmod")
    assert moved(first, second) == {"/about/"}
    assert second.keys() - first.keys() == {"/contact/"}

    wordpress.edit(posts["black"], post_content="<p>All about strong tea.</p>")
    wordpress.delete(posts["white"])
    wordpress.publish("oolong", "<p>All about oolong tea.</p>")
    third = crawl(wordpress.url).field("lastmod")
    assert moved(second, third) == {"/black/", "/", "/category/uncategorized/"}
    assert third.keys() - second.keys() == {"/oolong/"}
    assert second.keys() - third.keys() == {"/white/"}

    own = set().union(*(locs(wordpress.get(path)) for path in locs(wordpress.get("/wp-sitemap.xml"))))
    assert own - third.keys() == {"/author/editor/"}, "this theme has no link to an author's page"
    assert third.keys() <= own
