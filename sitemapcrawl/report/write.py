"""Writes the report's folder."""

import os
import sqlite3
from collections.abc import Iterable
from pathlib import Path

import msgspec

from sitemapcrawl.errors import SitemapError
from sitemapcrawl.options.model import Options
from sitemapcrawl.records.summary import Summary
from sitemapcrawl.report.page import report_page
from sitemapcrawl.report.sheets import SHEETS, csv_chunks


def write_report(ledger: sqlite3.Connection | None, summary: Summary, options: Options) -> None:
    """With no ledger, the run failed before any page: the CSV files are emptied, not left to mislead."""
    folder = Path(options.report)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, sheet in SHEETS.items():
            _replace(folder / name, csv_chunks(ledger, sheet))
        _replace(folder / "index.html", [report_page(ledger, summary).encode()])
        # Last, so that a script that waits for it finds the rest in place.
        _replace(folder / "summary.json", [msgspec.json.format(msgspec.json.encode(summary)), b"\n"])
    except (OSError, sqlite3.OperationalError) as error:
        raise SitemapError(
            f"Cannot write the report to {folder}: {getattr(error, 'strerror', None) or error}. "
            "Make that folder writable, or name another with the option `report`."
        ) from error


def _replace(path: Path, chunks: Iterable[bytes]) -> None:
    staged = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        with staged.open("wb") as file:
            file.writelines(chunks)
        staged.replace(path)
    finally:
        staged.unlink(missing_ok=True)
