"""A private certificate authority, made with openssl."""

import ssl
import subprocess
from types import SimpleNamespace

from tests.support.needs import program


def make_private_ca(folder):
    """`.file` is the CA's certificate, and `.server` a TLS context for 127.0.0.1 that it has signed."""
    new = f"{program('openssl')} req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
    for arguments in (
        "-subj /CN=ca -keyout ca.key -out ca.pem",
        "-subj /CN=site -keyout site.key -out site.pem -CA ca.pem -CAkey ca.key"
        " -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE",
    ):
        subprocess.run(f"{new} {arguments}".split(), cwd=folder, check=True, capture_output=True)
    server = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    server.load_cert_chain(folder / "site.pem", folder / "site.key")
    return SimpleNamespace(file=str(folder / "ca.pem"), server=server)
