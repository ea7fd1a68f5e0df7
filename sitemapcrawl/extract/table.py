"""A CSV or JSON Lines file as batches of columns, in the forms in which people save them."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, compress, islice, repeat
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import msgspec

from sitemapcrawl.errors import OptionError
from sitemapcrawl.extract.columns import plain_name, roles_of

LONGEST_LINE = 4 * 2**20  # characters
HEADER_WITHIN = 50  # lines

_BLOCK = 2**18
_BATCH = 2000
_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\x1f"
_URL = re.compile(r'"?https?://\S+', re.IGNORECASE)
# What stands around a table: a comment, a code fence, psql's rule and row count, a spreadsheet's total.
_FURNITURE = re.compile(r"#(\s.*)?|//\s.*|```\w*|-{3,}[-+]*|\(\d+ rows?\)|Total:?")


class Batch(NamedTuple):
    rows: Sequence[int]  # each row's number, as an editor or a spreadsheet shows it
    column: Callable[[str], list[str]]  # the cells under a name, without outer white space


class Table(Protocol):
    names: list[str]

    def batches(self) -> Iterator[Batch]:
        """From the first row, each time. None is empty."""


def open_table(path: Path) -> Table:
    """Tells the format by the content. Any fault of the file is an OptionError, here or in `batches`."""
    head = list(islice(chain.from_iterable(_blocks(path)), HEADER_WITHIN))
    content = [line for line in map(str.strip, head) if line and not _FURNITURE.fullmatch(line)]
    if not content:
        raise OptionError(f"The catalog {path} is empty. Export it again.")
    if re.match(r"\[\s*(\{|\"|$)", content[0]):
        raise OptionError(
            f"The catalog {path} is one JSON array. Make it JSON Lines, an object a line: jq -c '.[]' FILE"
        )
    return _JsonLines(path) if content[0].startswith("{") else _Csv(path, head, content)


def _blocks(path: Path) -> Iterator[list[str]]:
    """The file's lines, many at a time."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            while block := file.read(_BLOCK):
                rest = file.readline(LONGEST_LINE)
                if len(rest) == LONGEST_LINE:
                    raise OptionError(
                        f"The catalog {path} has a line of over {LONGEST_LINE:,} characters. "
                        "It must be CSV or JSON Lines, with one object a line."
                    )
                yield (block + rest).removesuffix("\n").split("\n")
    except UnicodeDecodeError as error:
        raise OptionError(
            f"The catalog {path} is not UTF-8 text. Save it as CSV UTF-8 or JSON Lines, uncompressed."
        ) from error
    except OSError as error:
        raise OptionError(f"The catalog {path} cannot be read: {error.strerror}.") from error


class _Csv:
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
        lines = islice(chain.from_iterable(_blocks(self._path)), self._skipped, None)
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
        return all(firsts) and not any(map(_FURNITURE.fullmatch, firsts))

    def _tidy(self, row: int, record: list[str]) -> list[str]:
        """The record at the header's width, or nothing if it is not a row of data."""
        cells, width = list(map(str.strip, record)), len(self.names)
        if not any(cells) or cells == self.names:
            return []
        if _FURNITURE.fullmatch(cells[0]) and all(not cell or cell[0].isdigit() for cell in cells[1:]):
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
            cells = next(csv.reader([line[: _BLOCK // 4]], delimiter=separator, skipinitialspace=True), [])
            roles = roles_of(cells)
            if ("url" in roles or "identifier" in roles) and len(roles) > most:
                best, most = (number, separator, cells), len(roles)
    return best


def _is_url_list(lines: list[str]) -> bool:
    """Whether these are bare URLs, and not rows whose other columns have no names."""
    return all(map(_URL.fullmatch, lines)) and not any(
        all(separator in line for line in lines) for separator in _SEPARATORS
    )


class _JsonLines:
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
        for lines in _blocks(self._path):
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
        if not line or _FURNITURE.fullmatch(line):
            return {}
        try:
            return self._decoder.decode(line)
        except (ValueError, RecursionError) as error:
            raise OptionError(
                f"The catalog {self._path}, row {row}: it is not a JSON object ({error}). "
                "JSON Lines has one whole object a line."
            ) from error
