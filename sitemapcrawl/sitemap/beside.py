"""Finds on disk the files that a local index names by URL."""

from os.path import isfile
from pathlib import Path
from urllib.parse import unquote, urlsplit


def _candidates(index: Path, url: str) -> list[Path]:
    """Where the URL's file may lie, in or below the index's folder: the longest match of its path first."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return []
    segments = [unquote(segment) for segment in parts.path.split("/") if segment]
    if not segments or any(
        segment == ".." or not {"/", "\\", "\0"}.isdisjoint(segment) for segment in segments
    ):
        return []
    if parts.query:
        segments[-1] += "?" + parts.query.replace("/", "%2F")  # as wget saves it
    return [index.parent.joinpath(*segments[start:]) for start in range(len(segments))]


def find_beside(index: Path, url: str) -> Path | None:
    # os.path.isfile, unlike Path.is_file, takes a name that is too long for the disk as a missing file.
    return next(filter(isfile, _candidates(index, url)), None)
