"""Every extension on, from the site to the files."""

from datetime import UTC, datetime, timedelta

from usp.tree import sitemap_tree_for_homepage

from tests.media.reading import EVERYTHING, alternates, json_ld
from tests.support.needs import assert_schema_valid
from tests.support.runs import entry_files, path_of, read_entries
from tests.support.server import Answer, html, redirect

TITLE = 'Tea <b>&</b> "cake" ]]> 茶'
PUBLISHED = datetime.now(UTC).replace(microsecond=0) - timedelta(hours=5)
VIDEO = {
    "@type": "VideoObject",
    "name": "\x00\x1b" + TITLE + "\ud800\uffff",
    "description": "How to brew",
    "thumbnailUrl": "/t.jpg",
    "contentUrl": "/v.mp4?a=1&b=2",
    "embedUrl": "https://player.test/1",
    "duration": "PT2M",
    "uploadDate": "2024-01-02",
    "expires": "2099-01-01T00:00Z",
}


def article(published):
    return json_ld(
        {
            "@type": "NewsArticle",
            "headline": "\x08" + TITLE,
            "inLanguage": "en-GB",
            "datePublished": published.isoformat(),
        }
    )


def cacheable(body, headers=None):
    def answer(hit):
        if hit.headers["If-None-Match"] == '"1"':
            return Answer(status=304, headers={"ETag": '"1"'})
        return Answer(body, headers={"ETag": '"1"'} | (headers or {}))

    return answer


def pages():
    versions = alternates(
        en="/en", de="/de", en_AU="/au", fr="/fr", it="/it", nl="/nl", es="https://other.test/es"
    )
    lacking = json_ld({"@type": "VideoObject", "name": "Half", "description": "d", "contentUrl": "/h.mp4"})
    pictures = '<img src="data:," data-src="/p.png?w=1&amp;h=2"><img src="/private/q.png">'
    english = html(head=versions, text="The same words in England and Australia")
    return {
        "/robots.txt": Answer("User-agent: *\nDisallow: /private/", type="text/plain"),
        "/": html("/en", "/story", "/old"),
        "/story": cacheable(html(head=article(PUBLISHED) + json_ld(VIDEO) + lacking, text=pictures)),
        "/old": html(head=article(PUBLISHED - timedelta(days=2)), text="Old news"),
        "/en": cacheable(english),
        "/au": english,
        "/de": cacheable(
            html(text="Deutsch"),
            {"Link": "</en>; rel=alternate; hreflang=en, </de>; rel=alternate; hreflang=de"},
        ),
        "/fr": redirect("/en"),
        "/it": html(text="Italiano"),
    }


def test_every_extension(serve, crawl, tmp_path):
    site = serve(pages())
    result = crawl(site.url, **EVERYTHING)
    folder = tmp_path / "sitemaps"
    assert result.paths == ["/", "/au", "/de", "/en", "/it", "/old", "/story", "/story"]
    assert_schema_valid(folder)

    report = "".join(path.read_text() for path in (tmp_path / "sitemap-report").iterdir())
    for finding in (
        "lacks thumbnail_loc",
        "one-way",
        "unchecked",
        "[redirect]",
        "[not_found]",
        "/private/q.png",
    ):
        assert finding in report
    [story] = [entry for entry in result.entries if entry.find("{*}video") is not None]
    assert [child.text for child in story.find("{*}video")] == [
        site.url + "t.jpg",
        TITLE,
        "How to brew",
        site.url + "v.mp4?a=1&b=2",
        "https://player.test/1",
        "120",
        "2099-01-01T00:00:00+00:00",
        "2024-01-02",
    ]

    files = {path.name: path.read_bytes() for path in folder.glob("*.xml")}
    assert crawl(site.url, **EVERYTHING).code == 0
    assert {hit.path for hit in site.hits if hit.status == 304} == {"/story", "/en", "/de"}
    assert {path.name: path.read_bytes() for path in folder.glob("*.xml")} == files

    site.pages |= {f"/{name}": Answer(data, type="application/xml") for name, data in files.items()}
    read = list(sitemap_tree_for_homepage(site.url).all_pages())
    images = [(page.url, image.loc) for page in read for image in page.images or ()]
    assert images == [(site.url + "story", site.url + "p.png?w=1&h=2")]
    [news] = [page.news_story for page in read if page.news_story]
    assert (news.title, news.publish_date) == (TITLE, PUBLISHED)
    assert (news.publication_name, news.publication_language) == ("The Post", "en")
    versions = {
        path_of(page.url): {code: url.removeprefix(site.origin) for code, url in page.alternates}
        for page in read
        if page.alternates
    }
    assert versions == {
        "/en": {"en": "/en", "de": "/de", "en-AU": "/au", "es": "https://other.test/es"},
        "/au": {"en": "/en", "en-AU": "/au", "es": "https://other.test/es"},
        "/de": {"en": "/en", "de": "/de"},
    }


def test_switched_on_after_a_run_and_under_entry_base(serve, crawl, tmp_path):
    site = serve(pages())
    live = "https://www.example.com/"
    assert crawl(site.url, entry_base=live).paths == ["/", "/en", "/old", "/story"]
    assert b"google.com" not in entry_files(tmp_path / "sitemaps")[0].read_bytes()

    assert crawl(site.url, entry_base=live, **EVERYTHING).code == 0
    written = "".join(path.read_text() for path in entry_files(tmp_path / "sitemaps"))
    assert "127.0.0.1" not in written
    for name in ("p.png", "t.jpg", "v.mp4", 'de"'):
        assert live + name in written


def test_files_are_cut_by_bytes(serve, crawl, tmp_path):
    """28 entries of 2 MB."""
    gallery = "".join(f'<img src="https://cdn.test/{"a" * 1950}{n}.png">' for n in range(1000))
    site = serve({"/": html(*range(28)), "/robots.txt": None})
    site.pages |= {f"/{n}": html(text=f"Gallery {n}{gallery}") for n in range(28)}
    assert crawl(site.url, images=True).code == 0
    sizes = [path.stat().st_size for path in entry_files(tmp_path / "sitemaps")]
    assert max(sizes) <= 52_428_800 < sum(sizes)
    assert sum(len(entry.findall("{*}image")) for entry in read_entries(tmp_path / "sitemaps")) == 28_000
