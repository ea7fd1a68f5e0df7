"""A list of URLs as people save it: one a line, or a column of a spreadsheet."""

import codecs
import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, dropwhile, islice

from sitemapcrawl.sitemap.faults import Unreadable

MAX_LINE = 100_000
_SAMPLE_LINES = 100
_LINE_BREAKS = re.compile(r"[\r\n]+")
_COMMENT = re.compile(r"\s#(?:\s.*)?$")
_SURE_URL = re.compile(r"https?://|/|www\.", re.IGNORECASE)
_LIKELY_URL = re.compile(r"""(?=.*[^\W\d])[^\s,;"./?]*+[./?][^\s,;"]++""")  # about.html, but not a date
_HEADING = re.compile(
    r"(?:url|uri|link|loc|location|page|path|seed|address|href|site)s?:?|[^/\s,;]*+[\s,;].*", re.IGNORECASE
)


def read_url_list(chunks: Iterable[bytes], name: str) -> Iterator[str]:
    """Raises Unreadable."""
    lines: Iterator[str] = (line for line in _lines(chunks, name) if not line.lstrip(" \t").startswith("#"))
    sample = list(islice(lines, _SAMPLE_LINES))
    lines = chain(sample, lines)
    if separator := _separator(sample, name):
        try:
            yield from _url_column(csv.reader(lines, delimiter=separator, skipinitialspace=True), name)
        except csv.Error as error:
            raise Unreadable(name, 0, "the table is malformed", str(error)) from None
    else:
        yield from dropwhile(_is_heading, filter(None, map(_bare, lines)))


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
    heading, rows = lines[first - 1] if first else "", lines[first:]
    if "\t" in heading or 2 * sum("\t" in row.lstrip() for row in rows) > len(rows):
        return "\t"
    is_table = name.lower().removesuffix(".gz").endswith(".csv")
    for mark in sorted(",;|", key=lambda mark: -sum(mark in line for line in lines)):
        tails = [row.partition(mark)[2] for row in rows if mark in row]
        if (tails and mark in heading) or any(f'"{mark}' in row for row in rows):
            return mark
        if tails and len(tails) == len(rows) and (is_table or any(" " in tail or not tail for tail in tails)):
            return mark
    return ""


def _url_column(rows: Iterator[list[str]], name: str) -> Iterator[str]:
    """The first column that holds URLs, without its heading and totals."""
    sample = list(islice(rows, _SAMPLE_LINES))
    cells = [(at, _bare(cell)) for row in sample for at, cell in enumerate(row)]
    sure = [at for at, cell in cells if _SURE_URL.match(cell)]
    columns = sure or [at for at, cell in cells if _is_url(cell)]
    if not columns:
        raise Unreadable(name, 0, "no column holds URLs")
    counts = Counter(columns)
    column = min(at for at, count in counts.items() if 2 * count >= max(counts.values()))
    urls = (_bare(row[column]) for row in chain(sample, rows) if column < len(row))
    return filter(_is_url, urls) if sure else dropwhile(lambda text: not _is_url(text), filter(None, urls))


def _cells(line: str) -> Iterator[str]:
    return map(_bare, re.split("[,;|\t]", line))


def _bare(cell: str) -> str:
    cell = _COMMENT.sub("", cell).strip()
    return cell[1:-1].strip() if cell[:1] + cell[-1:] in ('""', "''", "\u201c\u201d") else cell


def _is_url(text: str) -> bool:
    return bool(_SURE_URL.match(text) or _LIKELY_URL.fullmatch(text))


def _is_heading(line: str) -> bool:
    return not _is_url(line) and bool(_HEADING.fullmatch(line))
