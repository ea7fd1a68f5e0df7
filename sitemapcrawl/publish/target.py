"""Where files are published."""

from collections.abc import Sequence
from typing import BinaryIO, Protocol


class Target(Protocol):
    """A flat set of named files. Any call may raise OSError."""

    def probe(self) -> None:
        """Raise OSError if it is plain that nothing can be published here. It leaves no trace."""

    def names(self) -> list[str]:
        """The names in use that start with "sitemap", and perhaps others."""

    def head(self, name: str) -> bytes | None:
        """The first HEAD_BYTES of a file; empty if it is no readable file; None if the name is free."""

    def open(self, name: str) -> BinaryIO: ...

    def holds(self, name: str, data: bytes) -> bool:
        """Whether an existing file has exactly these bytes."""

    def stage(self, name: str, data: bytes) -> None:
        """Keep a file ready, out of the readers' sight."""

    def swap(self, names: Sequence[str]) -> None:
        """Put staged files in place, each in one step, and durably."""

    def remove(self, name: str) -> None: ...

    def close(self, *, sweep: bool) -> None:
        """Discard what is still staged; with `sweep`, also what killed runs left staged."""
