"""A real HTTP server on loopback whose pages a test writes."""

import threading
import time
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Answer:
    body: object = b""  # str, bytes, or an iterator of bytes, which is sent until it ends
    status: int = 200
    headers: object = field(default_factory=dict)  # a dict, or pairs where a name repeats
    type: str | None = "text/html; charset=utf-8"


@dataclass
class Hit:
    method: str
    path: str
    headers: Message
    body: bytes
    started: float
    in_flight: int  # with this one
    status: int = 0


def html(*links, head="", text=""):
    anchors = "".join(f'<a href="{link}">link</a>' for link in links)
    return f"<!doctype html><html><head>{head}</head><body><p>{text}</p>{anchors}</body></html>"


def redirect(location, status=301):
    return Answer(status=status, headers={"Location": location})


class Server:
    """Serves `pages`: a path with its query maps to a str, an Answer, or a function of the Hit.

    `fallback(hit)` answers for other paths; None from it, or no fallback, means 404.
    """

    def __init__(self, pages=None, fallback=None, tls=None):
        self.pages = dict(pages or {})
        self.fallback = fallback
        self.hits = []
        self._in_flight = 0
        self._lock = threading.Lock()
        self._http = _Http(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        if tls:
            self._http.socket = tls.wrap_socket(self._http.socket, server_side=True)
        self.port = self._http.server_address[1]
        self.origin = f"{'https' if tls else 'http'}://127.0.0.1:{self.port}"
        self.url = self.origin + "/"
        threading.Thread(target=self._http.serve_forever, args=(0.02,), daemon=True).start()

    @property
    def requested(self):
        return [hit.path for hit in self.hits]

    def close(self):
        self._http.shutdown()
        self._http.server_close()

    def answer(self, method, path, headers, body):
        with self._lock:
            self._in_flight += 1
            hit = Hit(method, path, headers, body, time.monotonic(), self._in_flight)
            self.hits.append(hit)
        try:
            answer = self.pages.get(path, self.fallback)
            if callable(answer):
                answer = answer(hit)
        finally:
            with self._lock:
                self._in_flight -= 1
        if answer is None:
            answer = Answer("Not found", 404)
        elif not isinstance(answer, Answer):
            answer = Answer(answer)
        hit.status = answer.status
        return answer


class _Http(ThreadingHTTPServer):
    request_queue_size = 256

    def handle_error(self, request, client_address):
        """Crawlers hang up on bodies that they do not want."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        answer = self.server.owner.answer(self.command, self.path, self.headers, sent)
        body = answer.body.encode() if isinstance(answer.body, str) else answer.body
        headers = list(answer.headers.items() if isinstance(answer.headers, dict) else answer.headers)
        self.send_response_only(answer.status)
        defaults = {"Date": self.date_time_string(), "Content-Type": answer.type}
        if isinstance(body, bytes):
            defaults["Content-Length"] = len(body)
        else:
            defaults["Connection"] = "close"
        for name, value in defaults.items():
            if value is not None and name not in dict(headers):
                self.send_header(name, value)
        for name, value in headers:
            self.send_header(name, value)
        self.end_headers()
        for chunk in [body] if isinstance(body, bytes) else body:
            self.wfile.write(chunk)

    do_POST = do_GET
