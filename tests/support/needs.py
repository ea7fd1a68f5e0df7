"""What a test needs from outside Python. Without it, the test skips and names it."""

import os
import shutil
import socket
import subprocess
import time
from pathlib import Path

import pytest

SHARED = Path(__file__).parents[3] / "shared"


def program(name):
    found = shutil.which(name, path=os.environ["PATH"] + os.pathsep + "/usr/sbin")
    if not found:
        pytest.skip(f"needs the program {name}")
    return found


def installed(path, package):
    if not Path(path).exists():
        pytest.skip(f"needs Debian's {package}")
    return Path(path)


def shared(name):
    if not (SHARED / name).exists():
        pytest.skip(f"needs ../shared/{name}")
    return SHARED / name


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, what, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"timed out waiting for {what}"
        time.sleep(0.02)
    return result


def wait_for_port(port, seconds=60):
    def listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    wait_until(listening, f"port {port}", seconds)


def assert_schema_valid(folder, index_name="sitemap.xml"):
    """Check every file in the folder against the official schemas."""
    files = sorted(Path(folder).glob("*.xml*"))
    assert len(files) > 1
    for path in files:
        schema = shared("xsd") / ("siteindex.xsd" if path.name == index_name else "all.xsd")
        command = [program("xmllint"), "--nonet", "--noout", "--schema", schema, path]
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
