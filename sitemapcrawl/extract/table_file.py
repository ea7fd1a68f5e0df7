"""What the formats of a table share: the file's lines, and the batches that are made of them."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from sitemapcrawl.errors import OptionError

LONGEST_LINE = 4 * 2**20  # characters
_BLOCK = 2**18

# What stands around a table: a comment, a code fence, psql's rule and row count, a spreadsheet's total.
FURNITURE = re.compile(r"#(\s.*)?|//\s.*|```\w*|-{3,}[-+]*|\(\d+ rows?\)|Total:?")


class Batch(NamedTuple):
    rows: Sequence[int]  # each row's number, as an editor or a spreadsheet shows it
    column: Callable[[str], list[str]]  # the cells under a name, without outer white space


def line_blocks(path: Path) -> Iterator[list[str]]:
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
