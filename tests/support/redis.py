"""Debian's redis-server, on loopback and in a folder of the test's own."""

import subprocess
from pathlib import Path

import pytest

from tests.support.needs import free_port, program, wait_until


class RedisServer:
    """Append-only, as deploy/redis.conf is. Keywords are more settings: maxmemory_policy="allkeys-lru"."""

    def __init__(self, folder, password="", conf=None, **settings):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.port = free_port()
        self.url = f"redis://{f':{password}@' if password else ''}127.0.0.1:{self.port}"
        own = {"port": self.port, "bind": "127.0.0.1", "dir": self.folder, "requirepass": password}
        self._command = [program("redis-server"), *([str(conf)] if conf else [])]
        for name, value in (own | ({} if conf else {"appendonly": "yes", "save": ""}) | settings).items():
            self._command += [f"--{name.replace('_', '-')}", str(value)]
        self.process = None

    def client(self):
        import redis

        return redis.Redis.from_url(self.url, retry=None)

    def command(self, *words):
        with self.client() as client:
            return client.execute_command(*words)

    def start(self, wait=True):
        log = self.folder / "redis.log"
        with log.open("w") as file:
            self.process = subprocess.Popen(self._command, stdout=file, stderr=file)

        def ready():
            assert self.process.poll() is None, log.read_text()
            return "ready to accept connections" in log.read_text().lower()

        if wait:
            wait_until(ready, "redis-server")
        return self

    def stop(self):
        self.process.terminate()
        self.process.wait()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def restart(self):
        self.kill()
        self.start()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()


@pytest.fixture
def redis_server(tmp_path_factory):
    with RedisServer(tmp_path_factory.mktemp("redis")) as server:
        yield server


@pytest.fixture
def redis_url(redis_server):
    return redis_server.url
