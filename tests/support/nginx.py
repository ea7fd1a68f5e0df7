"""Debian's nginx on loopback, serving a folder."""

import subprocess
from pathlib import Path

from tests.support.needs import free_port, program, wait_for_port

MANUALS = {
    "postgresql-doc-15": Path("/usr/share/doc/postgresql-doc-15/html"),
    "python3.11-doc": Path("/usr/share/doc/python3.11/html"),
    "openjdk-17-doc": Path("/usr/share/doc/openjdk-17-doc/api"),
}

CONFIG = """
daemon off;
master_process off;
pid nginx.pid;
events {{ worker_connections 4096; }}
http {{
    include /etc/nginx/mime.types;
    default_type application/octet-stream;
    log_format sizes '$status $bytes_sent $request_uri';
    access_log access.log sizes buffer=256k flush=200ms;
    client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp;
    uwsgi_temp_path temp; scgi_temp_path temp;
    sendfile on;
    tcp_nopush on;
    keepalive_requests 1000000;
    server {{
        listen 127.0.0.1:{port} {listen};
        root "{root}";
        {extra}
    }}
}}
"""


class Nginx:
    """A context manager. `extra` goes into the server block; `tls` is a certificate's and a key's path."""

    def __init__(self, root, folder, extra="", tls=None):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.port = free_port()
        self.origin = f"{'https' if tls else 'http'}://127.0.0.1:{self.port}"
        self.url = self.origin + "/"
        if tls:
            extra += f'ssl_certificate "{tls[0]}"; ssl_certificate_key "{tls[1]}";'
        config = CONFIG.format(port=self.port, listen="ssl" if tls else "", root=root, extra=extra)
        (self.folder / "nginx.conf").write_text(config)

    def __enter__(self):
        command = [program("nginx"), "-p", self.folder, "-c", "nginx.conf", "-e", "error.log"]
        self._process = subprocess.Popen(command)
        wait_for_port(self.port)
        return self

    def __exit__(self, *_):
        self._process.terminate()
        self._process.wait()

    def take_log(self):
        """(status, bytes sent, path) for each request since the last call. Lines are written within 0.2 s."""
        log = self.folder / "access.log"
        lines = log.read_text().splitlines()
        log.write_text("")
        return [
            (int(status), int(size), path) for status, size, path in (line.split(" ", 2) for line in lines)
        ]
