"""A real S3 server on loopback: SeaweedFS."""

import json
import random
import socket
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from tests.support.needs import program, wait_for_port, wait_until

ACCESS_KEY, SECRET_KEY = "test-access", "test-secret"


def aws_environment(folder):
    """Keeps boto3 from the machine's own credentials, and from a cloud's metadata service."""
    return {
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": str(folder / "no-config"),
        "AWS_SHARED_CREDENTIALS_FILE": str(folder / "no-credentials"),
        "AWS_MAX_ATTEMPTS": "1",
        "NO_PROXY": "127.0.0.1",
        "no_proxy": "127.0.0.1",
    }


def _unused_ports():
    """Below those that the system hands out, as the server binds some only after seconds."""
    for port in random.sample(range(20_000, 30_000), 1000):
        with socket.socket() as probe, suppress(OSError):
            probe.bind(("127.0.0.1", port))
            probe.close()
            yield port


class S3Server:
    """It takes one write at once, and then none for its first 15 s."""

    def __init__(self, folder):
        boto3 = pytest.importorskip("boto3", reason="needs boto3")
        weed = program("weed")
        identity = {
            "name": "test",
            "credentials": [{"accessKey": ACCESS_KEY, "secretKey": SECRET_KEY}],
            "actions": ["Admin", "Read", "Write", "List"],
        }
        (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        free = _unused_ports()
        ports = {
            f"{part}.port{kind}": next(free)
            for part in ("master", "volume", "filer", "s3")
            for kind in ("", ".grpc")
        }
        self._ports = ports
        flags = ports | {
            "dir": folder,
            "ip": "127.0.0.1",
            "ip.bind": "127.0.0.1",
            "master.telemetry": "false",
            "master.peers": "none",
            "master.volumeSizeLimitMB": 64,
            "volume.max": 1000,
            "volume.minFreeSpace": "1MiB",
            "filer.localSocket": "filer.sock",
            "s3": "true",
            "s3.config": "s3.json",
            "s3.localSocket": "s3.sock",
            "s3.port.iceberg": 0,
        }
        with (folder / "log").open("w") as log:
            command = [weed, "server", *(f"-{name}={value}" for name, value in flags.items())]
            self._process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
        self.settings = {
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{ports['s3.port']}",
            "AWS_ACCESS_KEY_ID": ACCESS_KEY,
            "AWS_SECRET_ACCESS_KEY": SECRET_KEY,
            "AWS_REGION_NAME": "us-east-1",
        }
        self.client = boto3.session.Session().client(
            "s3",
            endpoint_url=self.settings["AWS_ENDPOINT_URL"],
            aws_access_key_id=ACCESS_KEY,
            aws_secret_access_key=SECRET_KEY,
            region_name="us-east-1",
        )
        try:
            wait_for_port(ports["s3.port"])
            wait_until(self._takes_objects, "the S3 server")
        except BaseException:
            self.close()
            raise

    def close(self):
        self._process.kill()
        self._process.wait()
        for name, port in self._ports.items():  # sockets that it offers no flag to move
            Path(f"/tmp/seaweedfs-{name.partition('.')[0]}-grpc-{port}.sock").unlink(missing_ok=True)

    def objects(self, prefix):
        """Each object's bytes, by its name under the prefix."""
        listed = self.client.list_objects_v2(Bucket="site", Prefix=prefix).get("Contents", [])
        return {
            item["Key"].removeprefix(prefix): self.client.get_object(Bucket="site", Key=item["Key"])[
                "Body"
            ].read()
            for item in listed
        }

    def _takes_objects(self):
        try:
            if not self.client.list_buckets()["Buckets"]:
                self.client.create_bucket(Bucket="site")
            return self.client.put_object(Bucket="site", Key="ready", Body=b"yes")
        except self.client.exceptions.ClientError:
            return None
