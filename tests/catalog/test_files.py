import csv
import io
import json
import random
from datetime import datetime, timedelta

import pytest

from sitemapcrawl.errors import OptionError
from sitemapcrawl.extract.table_file import LONGEST_LINE
from sitemapcrawl.extract.typed_dates import read_date
from sitemapcrawl.options.model import Options
from sitemapcrawl.sources.catalog import catalog_origin
from tests.catalog.metacat import EML
from tests.catalog.reading import date_of, listed, read, reasons

BASE = "https://example.com/view"
HEADER = ["identifier", "date_modified", "format", "public", "obsoleted", "archived"]
ROWS = [
    ["doi:10.1/é,;|", "2024-02-01", EML, "true", "false", "false"],
    ["b", "2024-01-31 15:30:00", EML, "true", "", ""],
    ["undated", "", EML, "true", "false", "false"],
    ["private", "2024-01-31", EML, "false", "false", "false"],
    ["unsaid", "2024-01-31", EML, "", "false", "false"],
    ["old", "2024-01-31", EML, "true", "true", "false"],
    ["gone", "2024-01-31", EML, "true", "false", "true"],
    ["data", "2024-01-31", "text/csv", "true", "false", "false"],
]


def table(rows=ROWS, header=HEADER, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows([header, *rows])
    return text.getvalue()


def json_lines(text=None, name=str):
    values = {"true": True, "false": False}
    rows = csv.DictReader(io.StringIO(text or table()))
    records = [{name(key): values.get(cell, cell) for key, cell in row.items() if cell} for row in rows]
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.fixture
def catalog(tmp_path):
    def run(content, **options):
        path = tmp_path / "objects.txt"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read(catalog=str(path), **{"entry_base": BASE} | options)

    return run


SAVED = {
    "clean": table(),
    "semicolons": table(delimiter=";"),
    "tabs": table(delimiter="\t"),
    "bars": table(delimiter="|"),
    "all quoted": table(quoting=csv.QUOTE_ALL),
    "BOM and CRLF": "\ufeff" + table(lineterminator="\r\n"),
    "CR": table(lineterminator="\r"),
    "spaces at line ends": table(quoting=csv.QUOTE_ALL, lineterminator=" \n"),
    "no last line end": table().rstrip(),
    "Excel's sep line": "sep=;\n" + table(delimiter=";"),
    "a title": 'Our "datasets, by URL\nID,7\n\n' + table(),
    "empty rows": table().replace("\nb,", "\n\n  \n,,,,,\nb,") + ",,,,,\n\n",
    "a total": table() + "Total,8,,,,\n",
    "psql's footer": table() + "(8 rows)\n",
    "two exports joined": table(ROWS[:3]) + table(ROWS[3:]),
    "short rows": table().replace(",true,,\n", ",true\n"),
    "a separator at line ends": table(lineterminator=",\n"),
    "header in words": table(
        header=["PID ", "Last Modified", "Format ID", "Is Public?", "OBSOLETE", "Archived"]
    ),
    "reversed": table([row[::-1] for row in ROWS], HEADER[::-1]),
    "another column": table([[*row, 'two\n"lines"' + "." * 200_000] for row in ROWS], [*HEADER, "abstract"]),
    "t and f": table().replace("true", "t").replace("false", "f"),
    "TRUE": table().replace("true", "TRUE").replace("false", "FALSE"),
    "1 and 0": table().replace("true", "1").replace("false", "0"),
    "Yes and No": table().replace("true", " Yes ").replace("false", "No"),
    "NULL": table([[cell or "NULL" for cell in row] for row in ROWS]),
    "obsoleted_by": table([[*row[:4], "v2" * (row[4] == "true"), row[5]] for row in ROWS]).replace(
        "obsoleted", "obsoleted_by"
    ),
    "day first": table().replace("2024-02-01", "01/02/2024").replace("2024-01-31", "31/01/2024"),
    "month first": table().replace("2024-02-01", "2/1/24").replace("2024-01-31", "1/31/24"),
    "JSON Lines": json_lines(),
    "JSON Lines from Windows": "\ufeff" + json_lines(name=str.upper).replace("\n", "\r\n\r\n"),
    "JSON Lines in two cases": json_lines(table(ROWS[:4]), str.title) + json_lines(table(ROWS[4:])),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_file_as_people_save_it_reads_as_a_clean_one(catalog, form):
    pages = catalog(SAVED[form])
    assert listed(pages) == {
        "/view/doi%3A10.1%2F%C3%A9%2C%3B%7C": "2024-02-01",
        "/view/b": "2024-01-31T15:30:00",
        "/view/undated": None,
    }
    assert reasons(pages) == {
        "/view/private": "not_public",
        "/view/unsaid": "not_public",
        "/view/old": "obsoleted",
        "/view/gone": "archived",
        "/view/data": "format",
    }
    assert len(pages) == len(ROWS)


@pytest.mark.parametrize(
    "content",
    [
        "id,private\na,no\nb,yes\nc,\n",
        "id,visibility\na,Public\nb,restricted\nc,\n",
        "id,public,is_public\na,t,t\nb,t,f\nc,f,t\n",
        '{"id": "c"}\n' * 30_000 + '{"id": "b", "public": null}\n{"id": "a", "public": 1}\n',
    ],
    ids=["private", "visibility", "two columns", "a key that comes late"],
)
def test_doubt_never_lists(catalog, content):
    pages = catalog(content)
    assert list(listed(pages)) == ["/view/a"]
    assert reasons(pages) == {"/view/b": "not_public", "/view/c": "not_public"}


REFUSED = {
    "ambiguous date": (
        "id,date\na,2024-01-31\n\nb,01/02/2024\n",
        "row 4, column 'date': '01/02/2024' is ambiguous",
    ),
    "both orders": ("id,date\na,31/01/2024\nb,01/31/2024\nc,1/2/2024\n", "row 4, column 'date'.*ambiguous"),
    "no such day": ("Title\nid,Modified\na,2024-02-30\n", "row 3, column 'Modified'.*not a date"),
    "a zone by name": ("id,date\na,2024-01-31 10:00 CST\n", "row 2.*not a date"),
    "flag": (
        "id,public\n" + "a,t\n" * 5000 + "b,maybe\n",
        "row 5002, column 'public': 'maybe' is not a flag",
    ),
    "flag in JSON": ('{"id":"a"}\n\n{"id":"b","archived":2}\n', "row 3, column 'archived': '2'"),
    "a list in JSON": ('{"id":"a"}\n{"id":["b"]}\n', "row 2, column 'id': it holds a list"),
    "cut JSON": ('{"id":"a"}\n{"id":"b', "row 2: it is not a JSON object"),
    "deep JSON": ('{"id":' + "[" * 100_000, "row 1: it is not a JSON object"),
    "a JSON array": ('[\n{"id":"a"}\n]', "one JSON array"),
    "unknown keys": ('{"name":"a"}', "no URLs or identifiers"),
    "shifted cells": ("id,public\na,t\nb,1,f\n", "row 3: it has 3 cells"),
    "an open quote": ('id,title\na,x\nb,"y\nc,z\n', "row 3: its quotes"),
    "a name twice": ("id,public,public\na,t,f\n", "two columns named 'public'"),
    "an unknown access column": ("id,not_public\na,t\n", "'not_public', which may say what is public"),
    "no header": ("doi:1\ndoi:2\n", "no header row"),
    "unnamed columns": ("https://example.com/a,false\nhttps://example.com/b,true\n", "no header row"),
    "no rows": ("id,public\n\n", "no rows"),
    "empty": ("\n", "is empty"),
    "Latin-1": ("id\né\n".encode("latin-1"), "not UTF-8"),
    "UTF-16": ("id\na\n".encode("utf-16"), "not UTF-8"),
    "an endless line": ("id\n" + "a" * 2 * LONGEST_LINE, "a line of over"),
}


@pytest.mark.parametrize("fault", REFUSED)
def test_a_fault_is_named_with_its_place(catalog, fault):
    content, words = REFUSED[fault]
    with pytest.raises(OptionError, match=words):
        catalog(content)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"entry_base": ""}, "Set entry_base"),
        ({"entry_base": "/view"}, "Nothing names the host"),
        ({"formats": (EML,)}, "no column `format`"),
    ],
)
def test_options_that_the_file_cannot_serve(catalog, options, words):
    with pytest.raises(OptionError, match=words):
        catalog("id\na\n", **options)


def test_a_path_that_is_no_file(tmp_path):
    with pytest.raises(OptionError, match="does not exist"):
        read(catalog=str(tmp_path / "absent.csv"))
    with pytest.raises(OptionError, match="not a regular file"):
        read(catalog=str(tmp_path))


def test_a_late_row_settles_the_order_of_an_early_date(catalog):
    pages = catalog("id,date\n" + "a,01/02/2024\n" * 5000 + "b,13/02/2024\n")
    assert listed(pages) == {"/view/a": "2024-02-01", "/view/b": "2024-02-13"}


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        *[
            (text, "2024-01-31")
            for text in (
                *("2024/01/31", "2024-1-31", "31.01.2024", "31.1.24", "31-01-2024", "1/31/2024", "20240131"),
                *("31 Jan 2024", "31-Jan-24", "January 31st, 2024", "Wednesday, 31 January 2024", "45322"),
            )
        ],
        ("01.02.2024", "2024-02-01"),
        ("02/02/2024", "2024-02-02"),
        *[
            (text, "2024-01-31T15:30:00")
            for text in (
                *("2024-01-31T15:30:00.123456789Z", "2024-01-31 21:00+05:30", "2024-01-31 10:30:00-05"),
                *("2024-01-31 15:30:00 UTC", "2024-01-31 16:30:00 +0100", "1/31/2024 3:30\u202fPM"),
                *("Wed, 31 Jan 2024 15:30:00 GMT", "1706715000", "1706715000000", "45322.6458333333"),
            )
        ],
        ("1/31/2024 12:05 am", "2024-01-31T00:05:00"),
    ],
)
def test_date_spellings(text, meant):
    assert date_of(read_date(text)) == meant


def test_any_moment_survives_any_spelling(catalog):
    chance = random.Random(1)
    moments = [datetime(2001, 1, 1) + timedelta(seconds=chance.randrange(10**9)) for _ in range(300)]
    for spelling in ("%d/%m/%Y %H:%M:%S", "%m/%d/%y %I:%M:%S %p", "%b %d, %Y %H:%M:%S", "%Y%m%dT%H%M%SZ"):
        pages = catalog(
            table([(n, each.strftime(spelling)) for n, each in enumerate(moments)], ["id", "date"])
        )
        assert list(listed(pages).values()) == [each.isoformat() for each in moments]


def test_rows_of_urls_pass_the_rules_of_links(catalog):
    pages = catalog(
        "url,id\n"
        "https://example.com/thé?utm_source=x#top,\n"
        "http://www.example.com/alias,\n"
        "/path,ignored\n"
        ",by id\n"
        ",..\n"
        f",{'x' * 2100}\n"
        "https://example.com/drafts/1,\n"
        "https://other.example/away,\n"
        "doi:10.1/x,\n",
        deny=("/drafts/",),
        url="https://example.com/folder/",
    )
    assert list(listed(pages)) == ["/th%C3%A9", "/alias", "/path", "/view/by+id"]
    assert [page.reason for page in pages[4:]] == [
        "invalid_url",
        "too_long",
        "denied",
        "out_of_scope",
        "invalid_url",
    ]


def test_a_row_that_names_nothing_is_reported(catalog):
    pages = catalog("id,title\na,A\n,B\n")
    assert [(page.url, page.reason) for page in pages] == [(f"{BASE}/a", None), ("row 3", "invalid_url")]


def test_a_bare_list_of_urls_needs_no_header(catalog):
    pages = catalog("https://example.com/a,b\n\nhttps://example.com/c\n", entry_base="")
    assert list(listed(pages)) == ["/a,b", "/c"]


@pytest.mark.parametrize(
    ("options", "origin"),
    [
        ({}, "https://b.example"),
        ({"location_base": "https://cdn.example/maps"}, "https://b.example"),
        ({"location_base": "https://a.example/maps"}, "https://a.example"),
        ({"entry_base": "https://c.example/view"}, "https://c.example"),
    ],
)
def test_the_site_is_where_the_bases_or_most_rows_point(tmp_path, options, origin):
    (tmp_path / "urls").write_text("https://a.example/1\nHTTPS://B.example/1\nhttps://b.example/2\n")
    assert catalog_origin(Options(catalog=str(tmp_path / "urls"), **options)) == origin
