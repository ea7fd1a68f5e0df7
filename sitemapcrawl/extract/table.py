"""A CSV or JSON Lines file as batches of columns, in the forms in which people save them."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Protocol

from sitemapcrawl.errors import OptionError
from sitemapcrawl.extract.table_csv import CsvTable
from sitemapcrawl.extract.table_file import FURNITURE, Batch, line_blocks
from sitemapcrawl.extract.table_jsonl import JsonLinesTable

HEADER_WITHIN = 50  # lines


class Table(Protocol):
    names: list[str]

    def batches(self) -> Iterator[Batch]:
        """From the first row, each time. None is empty."""


def open_table(path: Path) -> Table:
    """Tells the format by the content. Any fault of the file is an OptionError, here or in `batches`."""
    head = list(islice(chain.from_iterable(line_blocks(path)), HEADER_WITHIN))
    content = [line for line in map(str.strip, head) if line and not FURNITURE.fullmatch(line)]
    if not content:
        raise OptionError(f"The catalog {path} is empty. Export it again.")
    if re.match(r"\[\s*(\{|\"|$)", content[0]):
        raise OptionError(
            f"The catalog {path} is one JSON array. Make it JSON Lines, an object a line: jq -c '.[]' FILE"
        )
    return JsonLinesTable(path) if content[0].startswith("{") else CsvTable(path, head, content)
