"""A JSON Lines file as batches of columns."""

from collections.abc import Callable, Iterator, Sequence
from itertools import compress
from pathlib import Path
from typing import Any

import msgspec

from sitemapcrawl.errors import OptionError
from sitemapcrawl.extract.columns import plain_name
from sitemapcrawl.extract.table_file import FURNITURE, Batch, line_blocks


class JsonLinesTable:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._decoder = msgspec.json.Decoder(dict[str, Any])
        # A row without `public` is in doubt if any other row has it, so all keys must be known first.
        self._spellings: dict[str, list[str]] = {}
        keys: set[str] = set()
        for _, records in self._records():
            keys.update(*records)
            if len(keys) > 10_000:
                raise OptionError(f"The catalog {path} has over 10,000 different keys. Export fewer fields.")
        for key in sorted(keys):
            self._spellings.setdefault(plain_name(key), []).append(key)
        self.names = [spellings[0] for spellings in self._spellings.values()]

    def batches(self) -> Iterator[Batch]:
        for rows, records in self._records():
            yield Batch(rows, self._columns(rows, records))

    def _columns(self, rows: Sequence[int], records: list[dict[str, Any]]) -> Callable[[str], list[str]]:
        def column(name: str) -> list[str]:
            key, *others = self._spellings[plain_name(name)]
            values = [record.get(key) for record in records]
            for other in others:
                values = [record.get(other, value) for record, value in zip(records, values, strict=True)]
            if not {list, dict}.isdisjoint(map(type, values)):
                row = next(compress(rows, (isinstance(value, list | dict) for value in values)))
                raise OptionError(
                    f"The catalog {self._path}, row {row}, column {name!r}: it holds a list or an object. "
                    "Give a single value."
                )
            return ["" if value is None else str(value).strip() for value in values]

        return column

    def _records(self) -> Iterator[tuple[Sequence[int], list[dict[str, Any]]]]:
        first = 1
        for lines in line_blocks(self._path):
            rows: Sequence[int] = range(first, first + len(lines))
            first += len(lines)
            try:
                records = list(map(self._decoder.decode, lines))
            except (ValueError, RecursionError):
                read = {row: self._read(row, line.strip()) for row, line in zip(rows, lines, strict=True)}
                rows, records = [row for row in read if read[row]], list(filter(None, read.values()))
            if records:
                yield rows, records

    def _read(self, row: int, line: str) -> dict[str, Any]:
        if not line or FURNITURE.fullmatch(line):
            return {}
        try:
            return self._decoder.decode(line)
        except (ValueError, RecursionError) as error:
            raise OptionError(
                f"The catalog {self._path}, row {row}: it is not a JSON object ({error}). "
                "JSON Lines has one whole object a line."
            ) from error
