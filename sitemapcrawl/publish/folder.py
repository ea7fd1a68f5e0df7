"""A local folder as the target. It may be a web root."""

import os
import stat
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from xxhash import xxh32_hexdigest

from sitemapcrawl.sitemap.marker import HEAD_BYTES


class Folder:
    def __init__(self, path: Path, index_name: str) -> None:
        self._path = path
        # Staged beside their places, as a rename is atomic only within one file system.
        self._staged_prefix = f".sitemapcrawl-{xxh32_hexdigest(os.fsencode(index_name))}-"
        self._staged: dict[str, Path] = {}

    def probe(self) -> None:
        nearest = next(path for path in (self._path, *self._path.parents) if os.path.lexists(path))
        tempfile.TemporaryFile(dir=nearest, prefix=self._staged_prefix).close()

    def names(self) -> list[str]:
        return [path.name for path in self._path.iterdir()] if self._path.exists() else []

    def head(self, name: str) -> bytes | None:
        path = self._path / name
        if not os.path.lexists(path):
            return None
        if not path.is_file() or not os.access(path, os.R_OK):
            return b""
        with path.open("rb") as file:
            return file.read(HEAD_BYTES)

    def open(self, name: str) -> BinaryIO:
        return (self._path / name).open("rb")

    def holds(self, name: str, data: bytes) -> bool:
        path = self._path / name
        return path.stat().st_size == len(data) and path.read_bytes() == data

    def stage(self, name: str, data: bytes) -> None:
        _make_folder(self._path)
        descriptor, path = tempfile.mkstemp(".tmp", self._staged_prefix, self._path)
        self._staged[name] = Path(path)
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(descriptor)

    def swap(self, names: Sequence[str]) -> None:
        for name in names:
            self._staged[name].chmod(0o644)
            self._staged[name].replace(self._path / name)
            del self._staged[name]
        if names and os.name == "posix":
            descriptor = os.open(self._path, os.O_RDONLY)
            try:
                with suppress(OSError):  # some network file systems cannot sync a folder
                    os.fsync(descriptor)
            finally:
                os.close(descriptor)

    def remove(self, name: str) -> None:
        (self._path / name).unlink(missing_ok=True)

    def close(self, *, sweep: bool) -> None:
        with suppress(OSError):  # whatever stays is swept by the next run
            for path in list(
                self._path.glob(f"{self._staged_prefix}*.tmp") if sweep else self._staged.values()
            ):
                path.unlink(missing_ok=True)


def _make_folder(path: Path) -> None:
    """Make the missing folders, open to the web server whatever the umask."""
    if not path.is_dir():
        _make_folder(path.parent)
        path.mkdir(exist_ok=True)
        path.chmod(stat.S_IMODE(path.stat().st_mode) | 0o755)
