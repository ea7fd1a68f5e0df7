"""A CSV file as batches of columns, whatever its separator and whatever stands above its header."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice, repeat
from pathlib import Path

from sitemapcrawl.errors import OptionError
from sitemapcrawl.extract.columns import roles_of
from sitemapcrawl.extract.table_file import FURNITURE, LONGEST_LINE, Batch, line_blocks

_LONGEST_HEADER = 2**16  # characters
_BATCH = 2000
_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\x1f"
_URL = re.compile(r'"?https?://\S+', re.IGNORECASE)


class CsvTable:
    def __init__(self, path: Path, head: list[str], content: list[str]) -> None:
        self._path = path
        if header := _find_header(head):
            self._skipped, self._separator, self._header = header
        elif _is_url_list(content):
            self._skipped, self._separator, self._header = 0, _NO_SEPARATOR, ["url"]
        else:
            raise OptionError(
                f"The catalog {path} has no header row with a column of URLs or identifiers; it begins "
                f"{content[0][:80]!r}. Name that column `url` or `identifier`."
            )
        self.names = list(map(str.strip, self._header))
        for name in chain.from_iterable(roles_of(self.names).values()):
            if self.names.count(name) > 1:
                raise OptionError(f"The catalog {path} has two columns named {name!r}. Remove one.")
        csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))

    def batches(self) -> Iterator[Batch]:
        lines = islice(chain.from_iterable(line_blocks(self._path)), self._skipped, None)
        # Strict, or a quote that is never closed would silently swallow the rows after it.
        reader = csv.reader(
            map(str.rstrip, lines, repeat(" ")), delimiter=self._separator, skipinitialspace=True, strict=True
        )
        first = self._skipped + 1
        while True:
            records: list[list[str]] = []
            try:
                records.extend(islice(reader, _BATCH))
            except csv.Error as error:
                raise OptionError(
                    f"The catalog {self._path}, row {first + len(records)}: its quotes do not pair up "
                    f"({error}). Put the cell in quotes, and double each quote inside it."
                ) from error
            if not records:
                return
            rows: Sequence[int] = range(first, first + len(records))
            first += len(records)
            if not self._are_regular(records):
                tidy = {row: self._tidy(row, record) for row, record in zip(rows, records, strict=True)}
                rows, records = [row for row in tidy if tidy[row]], list(filter(None, tidy.values()))
            if records:
                yield Batch(rows, self._columns(records))

    def _columns(self, records: list[list[str]]) -> Callable[[str], list[str]]:
        def column(name: str) -> list[str]:
            index = self.names.index(name)
            return [record[index].strip() for record in records]

        return column

    def _are_regular(self, records: list[list[str]]) -> bool:
        if set(map(len, records)) != {len(self.names)} or self._header in records:
            return False
        firsts = [record[0].strip() for record in records]
        return all(firsts) and not any(map(FURNITURE.fullmatch, firsts))

    def _tidy(self, row: int, record: list[str]) -> list[str]:
        """The record at the header's width, or nothing if it is not a row of data."""
        cells, width = list(map(str.strip, record)), len(self.names)
        if not any(cells) or cells == self.names:
            return []
        if FURNITURE.fullmatch(cells[0]) and all(not cell or cell[0].isdigit() for cell in cells[1:]):
            return []
        if any(cells[width:]):
            raise OptionError(
                f"The catalog {self._path}, row {row}: it has {len(cells)} cells, and the header {width}. "
                f"Put a cell that contains {self._separator!r} in quotes."
            )
        return cells + [""] * (width - len(cells))


def _find_header(head: list[str]) -> tuple[int, str, list[str]] | None:
    """How many lines end with the header, its separator, and its cells.

    It is the first of the lines that name the most columns: a title above it may say "URL" too.
    """
    best, most = None, 0
    for number, line in enumerate(head, 1):
        for separator in (_NO_SEPARATOR, *_SEPARATORS):
            if any(mark in line for mark in _SEPARATORS) == (separator == _NO_SEPARATOR):
                continue
            cells = next(csv.reader([line[:_LONGEST_HEADER]], delimiter=separator, skipinitialspace=True), [])
            roles = roles_of(cells)
            if ("url" in roles or "identifier" in roles) and len(roles) > most:
                best, most = (number, separator, cells), len(roles)
    return best


def _is_url_list(lines: list[str]) -> bool:
    """Whether these are bare URLs, and not rows whose other columns have no names."""
    return all(map(_URL.fullmatch, lines)) and not any(
        all(separator in line for line in lines) for separator in _SEPARATORS
    )
