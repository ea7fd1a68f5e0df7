"""DokuWiki and WordPress put real pages and endless variants under the same path."""

from tests.support.runs import path_of


def test_dokuwiki(dokuwiki, crawl):
    # A chain of pages that differ only in a number, longer than a trap's allowance.
    pages = {f"chain:n{n}": f"====== Page {n} ======\n[[chain:n{min(n + 1, 319)}]]" for n in range(320)}
    dokuwiki.save(pages)

    result = crawl(dokuwiki.url + "doku.php?id=chain:n0", allow="id=chain")

    listed = {path.replace("%3A", ":") for path in result.paths}
    assert {f"/doku.php?id={name}" for name in pages} <= listed


def test_wordpress(wordpress, crawl):
    wordpress.clear()
    dates = [f"{2010 + n // 2}-0{n % 9 + 1}-15 10:00:00" for n in range(24)]
    posts = [
        wordpress.publish(f"Post {n}", f"<p>Post {n}</p>", post_date=date) for n, date in enumerate(dates)
    ]
    links = wordpress.php("return array_map('get_permalink', $posts);", posts=posts)

    result = crawl(wordpress.url)

    assert set(map(path_of, links)) <= set(result.paths)
    assert not {"trap", "soft_404"} & set(result.reasons.values())
