import select
import socket
import threading
from socketserver import StreamRequestHandler, ThreadingTCPServer
from urllib.parse import urlsplit

import pytest

from tests.support.tls import make_private_ca


@pytest.fixture(scope="session")
def private_ca(tmp_path_factory):
    return make_private_ca(tmp_path_factory.mktemp("ca"))


class _Relay(StreamRequestHandler):
    """Passes bytes on to the one loopback port that the test has named."""

    def handle(self):
        head = b"".join(iter(lambda: self.rfile.readline().removeprefix(b"\r\n"), b""))
        self.server.heads.append(head.decode())
        method, target, version = head.decode().partition("\r\n")[0].split()
        if urlsplit(target if "//" in target else f"//{target}").port != self.server.site_port:
            return
        with socket.create_connection(("127.0.0.1", self.server.site_port)) as site:
            if method == "CONNECT":
                self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
            else:
                headers = [
                    line for line in head.splitlines(True)[1:] if not line.lower().startswith(b"proxy-")
                ]
                start = f"{method} /{target.split('/', 3)[3]} {version}\r\nConnection: close\r\n"
                site.sendall(start.encode() + b"".join(headers) + b"\r\n")
            other = (
                {site: self.connection, self.connection: site}
                if method == "CONNECT"
                else {site: self.connection}
            )
            while data := (source := select.select(list(other), [], [])[0][0]).recv(65_536):
                other[source].sendall(data)


@pytest.fixture
def proxy():
    """A forward proxy. Set `.site_port`; `.heads` holds the request heads that it was sent."""
    with ThreadingTCPServer(("127.0.0.1", 0), _Relay) as server:
        server.daemon_threads = True
        server.heads = []
        server.address = f"127.0.0.1:{server.server_address[1]}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()
