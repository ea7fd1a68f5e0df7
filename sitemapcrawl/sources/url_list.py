"""A list of URLs as people save it: one a line, or a column of a spreadsheet."""

import codecs
import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, dropwhile, islice

from sitemapcrawl.sitemap.faults import Unreadable

MAX_LINE = 100_000
_SAMPLE_LINES = 100
_LINE_BREAKS = re.compile(r"[\r\n]+")
_COMMENT = re.compile(r"\s#(?:\s.*)?$")
_URL = re.compile(r"(?:https?://|/|www\.)", re.IGNORECASE)
_RELATIVE = re.compile(r"""[^\s,;"./?]*+[./?][^\s,;"]++""")
_HEADING = re.compile(
    r"(?:url|uri|link|loc|location|page|path|seed|address|href|site)s?:?|[^/]*[\s,;].*",
    re.IGNORECASE,
)


def read_url_list(chunks: Iterable[bytes], name: str) -> Iterator[str]:
    """Raises Unreadable."""
    lines = (line for line in _lines(chunks, name) if not line.lstrip(' \t"').startswith("#"))
    sample = list(islice(lines, _SAMPLE_LINES))
    separator = _separator(sample, name)
    lines = chain(sample, lines)
    try:
        cells = (
            _url_column(csv.reader(lines, delimiter=separator, skipinitialspace=True)) if separator else lines
        )
        urls = filter(None, map(_bare, cells))
        yield from dropwhile(lambda text: not _is_url(text) and _HEADING.fullmatch(text), urls)
    except csv.Error as error:
        raise Unreadable(name, 0, "the table is malformed", str(error)) from None


def _lines(chunks: Iterable[bytes], name: str) -> Iterator[str]:
    rest = ""
    try:
        for text in chain(codecs.iterdecode(chunks, "utf-8-sig"), ["\n"]):
            *lines, rest = _LINE_BREAKS.split(rest + text)
            if "\0" in text:
                raise UnicodeError
            if len(rest) > MAX_LINE:
                raise Unreadable(name, 0, f"a line has more than {MAX_LINE:,} characters")
            yield from filter(str.strip, lines)
    except UnicodeError:
        raise Unreadable(name, 0, "the file is not UTF-8 text; save it as that, or as CSV UTF-8") from None


def _separator(lines: list[str], name: str) -> str:
    """What parts the columns, if there are any. URLs hold commas and semicolons too, so it takes evidence."""
    first = next((at for at, line in enumerate(lines) if any(map(_is_url, _cells(line)))), 0)
    headings, rows = lines[:first], lines[first:]
    if any("\t" in row.strip() for row in rows):
        return "\t"
    for mark in sorted(",;", key=lambda mark: -sum(mark in line for line in lines)):
        tails = [row.partition(mark)[2] for row in rows if mark in row]
        if (headings and mark in headings[-1] and tails) or any(f'"{mark}' in row for row in rows):
            return mark
        is_table = name.lower().removesuffix(".gz").endswith(".csv")
        if tails and len(tails) == len(rows) and (is_table or any(" " in tail or not tail for tail in tails)):
            return mark
    return ""


def _url_column(rows: Iterable[list[str]]) -> Iterator[str]:
    """The first column that holds a URL, from the first row that has one."""
    column = None
    for row in rows:
        if column is None:
            cells = list(map(_bare, row))
            found = [at for test in (_URL.match, _is_url) for at, cell in enumerate(cells) if test(cell)]
            column = found[0] if found else None
        if column is not None and column < len(row):
            yield row[column]


def _cells(line: str) -> Iterator[str]:
    return map(_bare, re.split("[,;\t]", line))


def _bare(cell: str) -> str:
    cell = _COMMENT.sub("", cell).strip()
    return cell[1:-1].strip() if cell[:1] + cell[-1:] in ('""', "''", "\u201c\u201d") else cell


def _is_url(text: str) -> bool:
    return bool(_URL.match(text) or _RELATIVE.fullmatch(text))
