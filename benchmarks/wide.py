"""Each interface and feature on inputs that nothing was tuned to, and awkward sizes at one and ten times."""

import sys
from functools import partial

from benchmarks.harness import Timing, print_table, race, run_parts, scratch, served, timed, timed_crawl
from benchmarks.synthetic import tree_by_nginx
from tests.portal.mock import MockPortal
from tests.support.nginx import MANUALS
from tests.support.redis import RedisServer
from tests.support.runs import BIN, read_entries
from tests.support.scrapyd import deploy_egg, run_job, running_scrapyd
from tests.support.server import Answer, Server, html
from tests.support.tls import make_private_ca

COMMAND = BIN / "sitemapcrawl"


def crawl_by(*command):
    with scratch() as folder:
        timing = timed(command, folder)
        timing.pages = len(read_entries(folder / "sitemaps"))
    return timing


def on_redis(url):
    with scratch() as folder, RedisServer(folder) as redis:
        return timed_crawl(url, settings={"REDIS_URL": redis.url})


def under_scrapyd(url):
    """The job's own time, from its start to its end. Scrapyd does not tell its CPU time or memory."""
    with scratch() as folder, running_scrapyd(folder) as address:
        deploy_egg(address, folder / "source")
        return Timing(run_job(address, url=url), 0, 0, pages=len(read_entries(folder / "sitemaps")))


def interfaces():
    generate = "import sitemapcrawl, sys; sitemapcrawl.generate(sys.argv[1])"
    for manual in ("postgresql-doc-15", "python3.11-doc"):
        with scratch() as keys, served(MANUALS[manual]) as plain:
            trust = {"SITEMAP_CA_FILE": make_private_ca(keys).file}
            with served(
                MANUALS[manual], tls=(keys / "site.pem", keys / "site.key"), extra="gzip on;"
            ) as secure:
                contestants = {
                    "scrapy crawl site": partial(timed_crawl, plain.url),
                    "sitemapcrawl crawl": partial(crawl_by, COMMAND, "crawl", plain.url),
                    "generate()": partial(crawl_by, sys.executable, "-c", generate, plain.url),
                    "on Redis": partial(on_redis, plain.url),
                    "under scrapyd": partial(under_scrapyd, plain.url),
                    "TLS and gzip": partial(timed_crawl, secure.url, settings=trust),
                }
                timings = race(contestants, once=["under scrapyd"])
        assert len({timing.pages for timing in timings.values()}) == 1
        print_table(f"Interfaces, on {manual}", timings)


def crawl_of(pages=None, fallback=None, start="/", **options):
    server = Server(pages, fallback)
    try:
        return timed_crawl(server.origin + start, **options)
    finally:
        server.close()


def many_links(count):
    return crawl_of({"/": html(*(f"/p/{n}" for n in range(count)))}, allow="/$")


def deep_markup(levels):
    return crawl_of({"/": "<div>" * levels + '<a href="/a">a</a>', "/a": html(text="a")})


def long_robots(rules):
    text = "User-agent: *\n" + "".join(f"Disallow: /rule-{n}/\n" for n in range(rules))
    paths = [f"/p{n}" for n in range(500)]
    pages = {path: html(f"/rule-{n}/", text=path) for n, path in enumerate(paths)}
    return crawl_of({"/robots.txt": Answer(text, type="text/plain"), "/": html(*paths), **pages})


def portal(pages):
    return crawl_of(fallback=MockPortal(pages // 4, pages - pages // 4), start="/wps/portal")


def normalize(count):
    with scratch() as folder:
        urls = (f"https://example.com/a/{n}/thé?id={n}&utm_source=x\n" for n in range(count))
        (folder / "urls").write_text("".join(urls))
        timing = timed(["sh", "-c", '"$0" normalize < urls', COMMAND], folder)
    timing.pages = timing.output.count("th%C3%A9")
    return timing


def check(count):
    with tree_by_nginx(len(str(count)) - 1) as nginx, scratch() as folder:
        pages = timed_crawl(nginx.url, folder, concurrency=32).pages
        timing = timed([COMMAND, "check", "sitemaps/sitemap.xml"], folder)
    timing.pages = pages
    return timing


def growth():
    cases = (
        ("links on one page", many_links, 10_000),
        ("levels of markup", deep_markup, 100_000),
        ("rules in robots.txt", long_robots, 2_000),
        ("portal pages", portal, 400),
        ("URLs through `normalize`", normalize, 50_000),
        ("URLs through `check`", check, 10_000),
    )
    print("\n| Input | Size | CPU s | At ten times | Growth | MB then |\n" + "|---" * 6 + "|")
    for name, measure, size in cases:
        usual, tenfold = measure(size), measure(10 * size)
        print(
            f"| {name} | {size:,} | {usual.cpu:.2f} | {tenfold.cpu:.2f} | {tenfold.cpu / usual.cpu:.1f}x "
            f"| {tenfold.megabytes:.0f} |",
            flush=True,
        )


if __name__ == "__main__":
    run_parts(__doc__, {"interfaces": interfaces, "growth": growth})
