"""Every option, with its type, default and meaning."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Changefreq = Literal["always", "hourly", "daily", "weekly", "monthly", "yearly", "never"]
Priority = Annotated[float, Meta(ge=0, le=1)]
_LARGEST = 2**63 - 1  # that SQLite and msgpack can hold


def _about(description: str, default: str = "") -> Meta:
    return Meta(description=description, extra={"default": default})


class UrlRule(Struct, frozen=True, forbid_unknown_fields=True):
    match: str
    follow: bool | None = None
    list: bool | None = None
    priority: Priority | None = None
    changefreq: Changefreq | None = None


class Options(Struct, frozen=True, kw_only=True):
    url: Annotated[
        str,
        _about(
            "Start URL; a bare host means https. The site is the origin that it ends on after redirects "
            "between http and https or with and without `www`. A URL that ends in `/` limits the crawl to "
            "that folder; any other means the whole site."
        ),
    ] = ""
    config: Annotated[str, _about("TOML file of options. The command line wins over it.")] = ""
    output: Annotated[
        str, _about("Folder, `s3://bucket/prefix`, or `-` for one `urlset` on standard output.")
    ] = "sitemaps"
    state: Annotated[str, _about("Folder of the embedded store. It can hold several sites.")] = (
        ".sitemapcrawl"
    )
    report: Annotated[
        str,
        _about(
            "Folder for `index.html`, `pages.csv` and `summary.json`. It names private URLs, so it may not "
            "lie inside `output`."
        ),
    ] = "sitemap-report"
    location_base: Annotated[
        str,
        _about(
            "Where the files will be served: the first part of the URLs in the index. A full URL or an "
            "absolute path.",
            "the entries' root",
        ),
    ] = ""
    entry_base: Annotated[
        str,
        _about(
            "The first part of each entry's URL, in place of the crawl's root. Links and canonicals under "
            "it count as the site's own. With `metacat` or `catalog` it is what identifiers are put under "
            "instead. A full URL or an absolute path.",
            "the crawl's root",
        ),
    ] = ""
    allow: Annotated[
        tuple[str, ...],
        _about(
            "Regular expressions, searched in the absolute URL. Only URLs that match one are followed and "
            "listed. The start page is always read.",
            "the whole scope",
        ),
    ] = ()
    deny: Annotated[
        tuple[str, ...],
        _about("Regular expressions. A URL that matches one is neither requested nor listed."),
    ] = ()
    rules: Annotated[
        tuple[UrlRule, ...],
        _about(
            "TOML only, as `[[rules]]`: `match`, with any of `follow`, `list`, `priority` and `changefreq`. "
            "The first match wins."
        ),
    ] = ()
    strip_params: Annotated[
        tuple[str, ...],
        _about("Query parameters to strip, besides tracking and session ones. `*` is a wildcard."),
    ] = ()
    keep_params: Annotated[
        tuple[str, ...], _about("Query parameters that are never stripped. `*` is a wildcard.")
    ] = ()
    concurrency: Annotated[
        Annotated[int, Meta(ge=1, le=10_000)],
        _about("Most requests in flight to the site, over all workers. The crawl adapts below it."),
    ] = 8
    delay: Annotated[
        Annotated[float, Meta(ge=0, le=3600)],
        _about("Least seconds between requests, over all workers.", "0, or `Crawl-delay` if longer"),
    ] = 0.0
    workers: Annotated[Annotated[int, Meta(ge=1, le=256)], _about("Crawling processes on this machine.")] = 1
    run: Annotated[
        str, _about("Name of a shared run. A worker that arrives after that run has ended exits at once.")
    ] = ""
    max_pages: Annotated[
        Annotated[int, Meta(ge=1, le=_LARGEST)] | None, _about("Stop at this many pages.")
    ] = None
    max_depth: Annotated[
        Annotated[int, Meta(ge=0, le=_LARGEST)] | None,
        _about("Follow at most this many links from the start page."),
    ] = None
    max_urls_per_file: Annotated[
        Annotated[int, Meta(ge=1, le=50_000)], _about("Most entries in a file. Files are also cut at 50 MiB.")
    ] = 50_000
    gzip: Annotated[bool, _about("Write `sitemap1.xml.gz`. The index stays plain.")] = False
    index_name: Annotated[
        str, _about("File name of the index.", "`sitemap.xml`; `sitemap_index.xml` with `metacat`")
    ] = "sitemap.xml"
    order: Annotated[
        Literal["length", "url"], _about("Order of the entries in a file: `length` (ties by URL) or `url`.")
    ] = "length"
    lastmod: Annotated[
        Literal["auto", "today", "none"],
        _about("`auto`: from evidence, else left out. `today`: from evidence, else today. `none`."),
    ] = "auto"
    changefreq: Annotated[
        Changefreq | Literal["auto"] | None,
        _about("A fixed value, or `auto` for each page's observed history. Google and Bing ignore it."),
    ] = None
    priority: Annotated[
        Priority | Literal["auto"] | None,
        _about("From 0 to 1, or `auto` for link depth and inbound links. Google and Bing ignore it."),
    ] = None
    force: Annotated[bool, _about("Publish a result that the guard would refuse, unless it is empty.")] = (
        False
    )
    every: Annotated[
        str, _about("Run now, and then at this interval (`24h`) or on this cron expression.")
    ] = ""
    indexnow_key: Annotated[str, _about("Announce what changed through IndexNow, with this key.")] = ""
    indexnow_url: Annotated[str, _about("The IndexNow endpoint.")] = "https://api.indexnow.org/indexnow"
    portal: Annotated[
        str, _about("How portal URLs are reduced: `min`, `max`, `off`, or the path of an XSL style sheet.")
    ] = "min"
    metacat: Annotated[str, _about("List the objects of the Metacat repository at this URL.")] = ""
    catalog: Annotated[str, _about("List the rows of this CSV or JSON Lines file.")] = ""
    formats: Annotated[
        tuple[str, ...],
        _about("The object formats to list. `*` is a wildcard.", "DataONE's metadata formats"),
    ] = ()
    portal_base: Annotated[
        str,
        _about(
            "What a catalog's portals are put under. A full URL or an absolute path.", "`/metacatui/portals`"
        ),
    ] = ""
    seeds: Annotated[str, _about("More start URLs: a text file, or a sitemap's path or URL.")] = ""
    images: Annotated[bool, _about("Add each page's images.")] = False
    videos: Annotated[bool, _about("Add each page's videos.")] = False
    hreflang: Annotated[bool, _about("Add each page's language alternates.")] = False
    news: Annotated[str, _about("The publication's name. Writes a news sitemap.")] = ""
    render: Annotated[
        Literal["off", "auto", "always"],
        _about("Find links with a browser: `always`, or `auto` for pages that are empty without it."),
    ] = "off"
    ignore_robots: Annotated[
        bool,
        _about(
            "For the owner of a staging site that forbids all robots: disregard robots.txt, and `noindex` "
            "and `nofollow` in the `X-Robots-Tag` header."
        ),
    ] = False
