import csv
import json
import random
import re
from collections import Counter
from pathlib import Path

import pytest

from sitemapcrawl.errors import SitemapError
from sitemapcrawl.options.model import Options
from sitemapcrawl.records.reasons import Reason
from sitemapcrawl.records.summary import Summary
from sitemapcrawl.report import sections, sheets
from sitemapcrawl.report.write import write_report
from tests.report.ledgers import ORIGIN, ledger_of, messy_ledger, report_on, summary_of

FILES = {"index.html", "summary.json", *sheets.SHEETS}
MANUAL = (Path(__file__).parents[2] / "docs/report.md").read_text()


def rows(path, **dialect):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [[cell.replace(ORIGIN, "") for cell in row] for row in csv.reader(file, **dialect)]


def test_each_broken_link_and_change_is_a_row(tmp_path):
    report_on(messy_ledger(), tmp_path)
    assert rows(tmp_path / "broken-links.csv")[1:] == [
        ["/", "http://[oops", "", "", "invalid_url", ""],
        ["/", "/gone", "", "404", "not_found", ""],
        ["/", "/old", "/lost", "404", "not_found", ""],
        ["/docs/a", "/gone", "", "404", "not_found", ""],
        ["/docs/a", "/loop", "/loop2", "301", "redirect_loop", ""],
        ["/docs/a", "/older", "/lost", "404", "not_found", ""],
    ]
    assert rows(tmp_path / "changes.csv")[1:] == [
        ["added", "/docs/b", ""],
        ["changed", "/", ""],
        ["removed", "/gone", "not_found"],
    ]


@pytest.mark.parametrize("sorted_up_to", [0, 100])
def test_pages_csv(tmp_path, monkeypatch, sorted_up_to):
    monkeypatch.setattr(sheets, "SORTED_UP_TO", sorted_up_to)
    listed = {
        "title": 'Thé, "chaud" 100%s',
        "lastmod": "2020-01-02",
        "loc": "https://live.test/a,b",
        "depth": 2,
    }
    forbidden = {"reason": "robots", "status": 0, "detail": "Disallow: /x", "referrer": "/a,b"}
    report_on(ledger_of({"/a,b": listed, "/x": forbidden}), tmp_path)
    assert (tmp_path / "pages.csv").read_bytes().startswith(b"\xef\xbb\xbfurl,status,listed,reason,referrer,")
    assert sorted(rows(tmp_path / "pages.csv", strict=True)[1:]) == [
        ["/a,b", "200", "true", "", "", "", "", "2", "link", "2020-01-02", listed["loc"], listed["title"]],
        ["/x", "", "false", "robots", "/a,b", "Disallow: /x", "", "0", "link", "", "", ""],
    ]


@pytest.mark.parametrize("delimiter", [",", ";"])
@pytest.mark.parametrize(
    "text",
    [
        "=1+1",
        "+1",
        "-1",
        "@SUM(A1)",
        " =1",
        "\t=1",
        "a\r\n=1",
        'a",=1',
        "a;=1",
        'a;"=1',
        'http://[",=1',
        "\uff1d1",
    ],
)
def test_no_cell_is_a_formula(tmp_path, text, delimiter):
    urls = {
        "/": {"title": text, "links": [text]},
        "/a;=1": {},
        text: {"reason": "invalid_url", "detail": text},
    }
    report_on(ledger_of(urls, [("added", "/a;=1", None)], [("video", "/", text)]), tmp_path)
    assert len(rows(tmp_path / "pages.csv")) == 4
    for name in sheets.SHEETS:
        cells = [cell for row in rows(tmp_path / name, delimiter=delimiter)[1:] for cell in row]
        assert cells
        assert not [cell for cell in cells if re.match(r"\s*[-=+@\uff1d]", cell)], name


def test_a_failure_before_any_page_leaves_nothing_stale_and_spares_other_files(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    report_on(messy_ledger(), tmp_path)
    failure = Summary(published=False, error="The host is dead.", site=ORIGIN)
    write_report(None, failure, Options(report=str(tmp_path)))
    assert {path.name for path in tmp_path.iterdir()} == FILES | {"notes.txt"}
    assert [len(rows(tmp_path / name)) for name in sheets.SHEETS] == [1] * len(sheets.SHEETS)
    assert json.loads((tmp_path / "summary.json").read_text())["error"] == "The host is dead."
    assert "The host is dead." in (tmp_path / "index.html").read_text()


def test_an_empty_ledger(tmp_path):
    assert report_on(ledger_of({}), tmp_path).met == 0
    assert {path.name for path in tmp_path.iterdir()} == FILES


def test_a_file_that_cannot_be_written_is_one_clear_error(tmp_path):
    (tmp_path / "pages.csv").mkdir()
    with pytest.raises(SitemapError, match=r"Cannot write the report to .*Is a directory.*option `report`"):
        report_on(messy_ledger(), tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["pages.csv"]


@pytest.mark.parametrize("seed", range(10))
def test_section_counts_are_exact_though_the_folders_come_from_a_sample(monkeypatch, seed):
    monkeypatch.setattr(sections, "SAMPLE", 40)
    monkeypatch.setattr(sections, "MOST_FOLDERS", 8)
    pick = random.Random(seed)
    urls = {"http://[x/y/": {"reason": "invalid_url"}}
    for number in range(300):
        folder = "".join(pick.choices(["a/", "a/", "ab/", "b/", "/"], k=pick.randrange(9)))
        urls[f"/{folder}{pick.choice(['', number, '?to=/a/'])}"] = {"reason": pick.choice([None, "noindex"])}
    ledger = ledger_of(urls)
    folders = sections.folder_tree(ledger, summary_of(ledger))
    for folder in folders:
        inside = Counter(
            row["reason"] for path, row in urls.items() if (ORIGIN + path).startswith(folder.url)
        )
        assert (folder.listed, folder.met) == (inside[None], inside.total())
        folders += folder.children
    assert len(folders) > 3


def documented(heading):
    """The first two cells of each row of the table under a heading."""
    table = MANUAL.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
    return re.findall(r"^\| (`.*?) \| (.*?) \|", table, re.MULTILINE)


def names(heading):
    return [name for cell, _ in documented(heading) for name in re.findall(r"`(.*?)`", cell)]


def test_the_manual_has_every_reason_field_column_and_file():
    assert documented("Reasons") == [(f"`{reason}`", reason.meaning) for reason in Reason]
    assert names("summary.json") == list(Summary.__struct_fields__)
    assert names("pages.csv") == list(sheets.SHEETS["pages.csv"].columns)
    assert set(names("Files")) == FILES
    for name in sheets.SHEETS.keys() - {"pages.csv"}:
        assert f"`{','.join(sheets.SHEETS[name].columns)}`" in MANUAL
