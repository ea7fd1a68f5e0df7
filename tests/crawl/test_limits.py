"""Awkward sizes: each gets a refusal with a reason, in bounded memory, and the rest of the crawl is whole."""

import gzip
import itertools
import sys
import time

import brotli

from tests.support import runs
from tests.support.server import Answer, html

# Runs a command, and prints its peak memory in MB.
MEASURE = (
    "import resource, subprocess, sys; code = subprocess.call(sys.argv[1:]);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // (1 << (20 if sys.platform == 'darwin' else 10)));"
    "sys.exit(code)"
)


def measured_crawl(url, folder, **arguments):
    result = runs.run([sys.executable, "-c", MEASURE, *runs.crawl_command(url, **arguments)], folder)
    return result, int(result.stdout.split()[-1])


def drip(hit):
    def chunks():
        for _ in range(300):
            time.sleep(0.1)
            yield b" " * 10

    return Answer(chunks())


def brotli_bomb():
    compressor = brotli.Compressor(quality=1)
    return b"".join([*(compressor.process(bytes(1 << 24)) for _ in range(64)), compressor.finish()])


def test_bombs_endless_bodies_and_drips(serve, tmp_path):
    awkward = {
        "/gzip-bomb": Answer(gzip.compress(bytes(1 << 24)) * 64, headers={"Content-Encoding": "gzip"}),
        "/brotli-bomb": Answer(brotli_bomb(), headers={"Content-Encoding": "br"}),
        "/endless": lambda hit: Answer(itertools.repeat(b"<p>more</p>" * 10_000, 20_000)),
        "/announced": Answer(b"", headers={"Content-Length": str(1 << 40)}),
        "/drip": drip,
        "/cut-short": Answer(b"<p>Half", headers={"Content-Length": "999", "Connection": "close"}),
        "/not-gzip": Answer(b"<p>Plain", headers={"Content-Encoding": "gzip"}),
    }
    sound = {
        "/zipped": Answer(gzip.compress(html("/behind").encode()), headers={"Content-Encoding": "gzip"}),
        "/nested": "<div>" * 100_000 + '<a href="/deep">deep</a>',
        "/left-open": "<nav>" * 6000 + "Some words. " * 100_000 + '<a href="/past-them">link</a>',
        "/long-header": Answer(html(), headers={"Content-Security-Policy": "a" * 30_000}),
        "/untyped": Answer(html(text="sniffed"), type=None),
    }
    site = serve(
        {
            "/": html(*awkward, *sound),
            "/behind": html(),
            "/deep": html(),
            "/past-them": html(),
            **awkward,
            **sound,
        }
    )
    result, megabytes = measured_crawl(site.url, tmp_path, settings={"DOWNLOAD_TIMEOUT": 4, "RETRY_TIMES": 0})
    assert result.paths == sorted(["/", "/behind", "/deep", "/past-them", *sound])
    assert result.reasons == {
        **dict.fromkeys(["/gzip-bomb", "/brotli-bomb", "/endless", "/announced"], "too_large"),
        **dict.fromkeys(["/drip", "/cut-short", "/not-gzip"], "network_error"),
    }
    assert megabytes < 300


def test_a_page_with_100_000_links(serve, tmp_path):
    site = serve({"/": html(*(f"/p/{n}" for n in range(100_000))), "/p/99999": html(text="last")})
    result, megabytes = measured_crawl(site.url, tmp_path, allow="/$|/99999$")
    assert result.paths == ["/", "/p/99999"]
    assert len(result.rows) == 100_001
    assert megabytes < 300


def test_an_endless_robots_txt_is_read_to_500_kib(serve, tmp_path):
    def robots(hit):
        rules = (b"Disallow: /rule-%d/\n" % n for n in range(20_000))
        filler = itertools.repeat(b"Disallow: /late\n" + b"# filler\n" * 10_000, 20_000)
        head = b"User-agent: *\n" + b"".join(rules) + b"# filler\n" * 10_000
        return Answer(itertools.chain([head], filler), type="text/plain")

    site = serve({"/robots.txt": robots, "/": html("/rule-19999/", "/late"), "/late": html(text="late")})
    result, megabytes = measured_crawl(site.url, tmp_path)
    assert (result.paths, result.reasons) == (["/", "/late"], {"/rule-19999/": "robots"})
    assert megabytes < 300


def test_many_large_pages_are_not_kept_in_memory(serve, tmp_path):
    large = gzip.compress(html(text="Some words. " * 250_000).encode())
    bomb = gzip.compress(bytes(1 << 23)) * 2
    bodies = {f"/large{n}": large for n in range(120)} | {f"/bomb{n}": bomb for n in range(60)}
    pages = {path: Answer(body, headers={"Content-Encoding": "gzip"}) for path, body in bodies.items()}
    site = serve({"/": html(*pages), **pages})
    result, megabytes = measured_crawl(site.url, tmp_path, settings={"DOWNLOAD_MAXSIZE": 1 << 23})
    assert (len(result.paths), set(result.reasons.values())) == (121, {"too_large"})
    assert megabytes < 300
