"""An S3 bucket as the target. A PUT replaces an object in one step."""

import hashlib
import io
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, BinaryIO

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from sitemapcrawl.sitemap.marker import HEAD_BYTES


@contextmanager
def _as_os_error() -> Iterator[None]:
    try:
        yield
    except (BotoCoreError, ClientError, ValueError) as error:  # ValueError is for a bad endpoint
        raise OSError(" ".join(str(error).split())) from error


class Bucket:
    @_as_os_error()
    def __init__(self, url: str, settings: Mapping[str, Any]) -> None:
        self._bucket, _, prefix = url.removeprefix("s3://").partition("/")
        self._prefix = prefix.strip("/") + "/" if prefix.strip("/") else ""
        self._acl = settings.get("FEED_STORAGE_S3_ACL")
        # Where a setting is None, boto3 turns to its environment variables and files.
        self._client = boto3.session.Session().client(
            "s3",
            aws_access_key_id=settings.get("AWS_ACCESS_KEY_ID") or None,
            aws_secret_access_key=settings.get("AWS_SECRET_ACCESS_KEY") or None,
            aws_session_token=settings.get("AWS_SESSION_TOKEN") or None,
            endpoint_url=settings.get("AWS_ENDPOINT_URL") or None,
            region_name=settings.get("AWS_REGION_NAME") or None,
            use_ssl=_switch(settings.get("AWS_USE_SSL")) is not False,
            verify=_switch(settings.get("AWS_VERIFY")),
            config=Config(connect_timeout=10, retries={"mode": "standard"}),
        )
        # The spool has no name, so a kill leaves nothing behind.
        self._spool = tempfile.TemporaryFile()  # noqa: SIM115
        self._staged: dict[str, tuple[int, int]] = {}

    @_as_os_error()
    def probe(self) -> None:
        self._client.list_objects_v2(Bucket=self._bucket, Prefix=self._prefix + "sitemap", MaxKeys=1)

    @_as_os_error()
    def names(self) -> list[str]:
        pages = self._client.get_paginator("list_objects_v2").paginate(
            Bucket=self._bucket, Prefix=self._prefix + "sitemap", Delimiter="/"
        )
        return [item["Key"].removeprefix(self._prefix) for page in pages for item in page.get("Contents", ())]

    @_as_os_error()
    def head(self, name: str) -> bytes | None:
        try:
            reply = self._client.get_object(**self._at(name), Range=f"bytes=0-{HEAD_BYTES - 1}")
        except ClientError as error:
            code = error.response["Error"]["Code"]
            if code == "NoSuchKey":
                return None
            if code == "InvalidRange":  # an empty object
                return b""
            raise
        return reply["Body"].read()

    @_as_os_error()
    def open(self, name: str) -> BinaryIO:
        return io.BytesIO(self._client.get_object(**self._at(name))["Body"].read())

    @_as_os_error()
    def holds(self, name: str, data: bytes) -> bool:
        # An ETag is no digest where the bucket is encrypted with KMS.
        metadata = self._client.head_object(**self._at(name))["Metadata"]
        return {key.lower(): value for key, value in metadata.items()}.get("sha256") == _sha256(data)

    def stage(self, name: str, data: bytes) -> None:
        self._staged[name] = (self._spool.seek(0, io.SEEK_END), len(data))
        self._spool.write(data)

    @_as_os_error()
    def swap(self, names: Sequence[str]) -> None:
        for name in names:
            offset, size = self._staged.pop(name)
            self._spool.seek(offset)
            data = self._spool.read(size)
            self._client.put_object(
                **self._at(name) | ({"ACL": self._acl} if self._acl else {}),
                Body=data,
                ContentType="application/gzip" if data.startswith(b"\x1f\x8b") else "application/xml",
                Metadata={"sha256": _sha256(data)},
            )

    @_as_os_error()
    def remove(self, name: str) -> None:
        self._client.delete_object(**self._at(name))

    def close(self, *, sweep: bool) -> None:
        self._spool.close()
        self._client.close()

    def _at(self, name: str) -> dict[str, Any]:
        return {"Bucket": self._bucket, "Key": self._prefix + name}


def _sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _switch(value: Any) -> Any:
    """A setting's value, with the booleans that `-s` gives as text read as booleans."""
    return {"false": False, "0": False, "true": True, "1": True}.get(str(value).lower(), value)
