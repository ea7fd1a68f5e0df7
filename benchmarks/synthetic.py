"""Sites of any size, with no files: a tree in which page 12 links to pages 120 to 129."""

import asyncio
import subprocess
import sys
from contextlib import contextmanager

from benchmarks.harness import served
from tests.support.needs import free_port, wait_for_port

FILLER = "<p>A paragraph of ordinary length, as every page of this site has a few of.</p>" * 20
FRAME = "<nav>" + "".join(f'<a href="/p/{digit}">Section {digit}</a>' for digit in range(1, 10)) + "</nav>"


def page(number, has_children):
    children = (
        "".join(f'<a href="/p/{number}{digit}">Page</a>' for digit in range(10)) if has_children else ""
    )
    return f"<!doctype html><title>Page {number}</title>{FRAME}<main><h1>Page {number}</h1>{FILLER}{children}</main>"


def tree_by_nginx(digits):
    """10 ** digits pages, the home page among them."""
    extra = f"""
        access_log off; default_type text/html;
        location = / {{ return 200 '{page("home", False)}'; }}
        location ~ "^/p/([1-9][0-9]{{{digits - 1}}})$" {{ return 200 '{page("$1", False)}'; }}
        location ~ "^/p/(?<number>[1-9][0-9]*)$" {{ return 200 '{page("${number}", True)}'; }}
        location / {{ return 404; }}
    """
    return served("/nonexistent", extra=extra)


@contextmanager
def slow_tree(digits, latency):
    """The same tree, where each reply takes `latency` seconds. Yields its URL."""
    port = free_port()
    server = subprocess.Popen([sys.executable, "-m", __name__, str(port), str(digits), str(latency)])
    try:
        wait_for_port(port)
        yield f"http://127.0.0.1:{port}/"
    finally:
        server.terminate()
        server.wait()


class SlowPages(asyncio.Protocol):
    def __init__(self, digits, latency):
        self.digits, self.latency = digits, latency

    def connection_made(self, transport):
        self.transport = transport

    def data_received(self, request):
        path = request.split(b" ", 2)[1].decode()
        number = path.removeprefix("/p/")
        found = path == "/" or number.isdecimal()
        body = page(number, number.isdecimal() and len(number) < self.digits) if found else ""
        head = f"HTTP/1.1 {200 if found else 404} -\r\nContent-Type: text/html\r\nContent-Length: {len(body)}"
        asyncio.get_running_loop().call_later(
            self.latency, self.transport.write, f"{head}\r\n\r\n{body}".encode()
        )


async def serve(port, digits, latency):
    server = await asyncio.get_running_loop().create_server(
        lambda: SlowPages(digits, latency), "127.0.0.1", port
    )
    await server.serve_forever()


if __name__ == "__main__":
    import uvloop

    uvloop.run(serve(int(sys.argv[1]), int(sys.argv[2]), float(sys.argv[3])))
