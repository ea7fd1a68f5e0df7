"""The files under check, and how they are had from disk."""

import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO, NamedTuple

from sitemapcrawl.errors import SitemapError
from sitemapcrawl.sitemap.beside import find_beside
from sitemapcrawl.sitemap.reader import MAX_BYTES, MIB


class Unavailable(SitemapError):
    """A file cannot be had. The message says why."""


class SitemapFile(NamedTuple):
    stream: BinaryIO
    name: str
    location: str | None  # the URL at which it is served


class Disk:
    """Makes no request."""

    def __init__(self, path: Path, location: str | None) -> None:
        self._path = path
        self._location = location

    def first(self) -> SitemapFile:
        return _open(self._path, self._location)

    def named(self, url: str) -> SitemapFile:
        path = find_beside(self._path, url)
        if not path:
            raise Unavailable("it is not beside the index")
        return _open(path, url)

    def announced(self) -> bool:
        return False


def _open(path: Path, location: str | None) -> SitemapFile:
    try:
        stream = path.open("rb")
    except FileNotFoundError:
        raise Unavailable("there is no such file, and a URL starts with https:// or http://") from None
    except IsADirectoryError:
        raise Unavailable("that folder has no sitemap.xml; name the file") from None
    except OSError as error:
        raise Unavailable(str(error.strerror).lower()) from None
    if not stream.seekable():  # a pipe
        with stream:
            return SitemapFile(spool(iter(lambda: stream.read(MIB), b"")), str(path), location)
    return SitemapFile(stream, str(path), location)


def spool(chunks: Iterable[bytes]) -> BinaryIO:
    """A temporary file with the chunks, cut off soon after the most that a sitemap may have."""
    file = tempfile.TemporaryFile()  # noqa: SIM115
    try:
        for chunk in chunks:
            file.write(chunk)
            if file.tell() > MAX_BYTES + MIB:
                break
    except BaseException:
        file.close()
        raise
    file.seek(0)
    return file
