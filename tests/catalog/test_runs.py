"""Whole runs, from a catalog to the published files."""

import csv
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.catalog.metacat import LISTED, REPOSITORY, Metacat, document
from tests.support import runs
from tests.support.needs import assert_schema_valid, program
from tests.support.server import Answer, html

DOCS = Path(__file__).parents[2] / "docs"
INDEX = "sitemap_index.xml"


def files_in(folder):
    return {path.name: path.read_bytes() for path in (folder / "sitemaps").glob("*.xml")}


def shell_blocks(page):
    return re.findall(r"```sh\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)


def run_block(block, folder, origin, **env):
    folder.mkdir(exist_ok=True)
    env["PATH"] = f"{runs.BIN}:{runs.environment()['PATH']}"
    return runs.run(["bash", "-ec", block.replace("https://example.com", origin)], folder, env)


def test_metacats_files_then_a_broken_listing_then_a_change(serve, crawl, tmp_path):
    metacat = Metacat()
    server = serve(fallback=metacat)
    address = server.origin + "/metacat"

    result = crawl(metacat=address)
    assert {path: lastmod[:19] for path, lastmod in result.field("lastmod").items()} == LISTED
    published = files_in(tmp_path)
    assert set(published) == {INDEX, "sitemap1.xml"}
    assert f"<loc>{server.origin}/metacatui/sitemap1.xml</loc>".encode() in published[INDEX]
    assert_schema_valid(tmp_path / "sitemaps", INDEX)

    metacat.documents[0] = metacat.documents[0] | {"isPublic": False}
    metacat.documents.append(document("new"))
    metacat.tamper = lambda number, reply: metacat.queries[-1]["cursorMark"] != ["*"] and Answer("<html>")
    result = crawl(metacat=address)
    assert result.code != 0
    assert "other than a Solr reply" in result.said
    assert "Traceback" not in result.said
    assert files_in(tmp_path) == published

    metacat.tamper = None
    result = crawl(metacat=address)
    assert set(result.paths) ^ set(LISTED) == {"/metacatui/view/new", "/metacatui/view/doi%3A10.5063%2FF1"}


def test_a_late_fault_or_a_cut_file_leaves_the_sitemap(crawl, tmp_path):
    rows = [f"https://example.com/{number},t\n" for number in range(5000)]

    def run(rows):
        (tmp_path / "rows.csv").write_text("url,public\n" + "".join(rows))
        return crawl(catalog="rows.csv")

    assert len(run(rows).urls) == 5000
    published = files_in(tmp_path)
    result = run([*rows[1:], "https://example.com/last,maybe\n"])
    assert result.code != 0
    assert "row 5001, column 'public'" in result.said
    assert "Traceback" not in result.said
    assert run(rows[:100]).code != 0
    assert files_in(tmp_path) == published
    assert len(run(rows[1:]).urls) == 4999, "a failed run leaves no rows behind"


def test_a_row_that_excludes_a_url_outranks_one_that_lists_it(crawl, tmp_path):
    rows = "a,t\na,t\nb,t\nb,f\nc,f\nc,t\nd,t\n" + "a,t\n" * 5000 + "d,\n"
    (tmp_path / "rows.csv").write_text("id,public\n" + rows)
    result = crawl(catalog="rows.csv", entry_base="https://example.com/view")
    assert result.paths == ["/view/a"]
    assert result.reasons == dict.fromkeys(["/view/b", "/view/c", "/view/d"], "not_public")


def test_the_latest_date_of_a_repeated_row_is_listed(crawl, tmp_path):
    (tmp_path / "rows.csv").write_text("id,date\na,2020-01-01\na,2022-01-01\na,\na,2021-01-01\n")
    result = crawl(catalog="rows.csv", entry_base="https://example.com/view")
    assert result.field("lastmod") == {"/view/a": "2022-01-01"}


def viewer(hit):
    """Like MetacatUI: one page for any identifier."""
    if hit.path.startswith("/metacatui/view/"):
        return html(text="Loading the repository, please wait. " * 20)
    return None


def test_a_site_and_its_metacat_make_one_sitemap(serve, crawl):
    linked = ["doi:10.5063/F1", "urn%3auuid%3a0a1b", "a%20b%2Bc*d~e", "secret-dataset", "old-version"]
    pages = {"/": html("/about", *(f"/metacatui/view/{name}" for name in linked)), "/about": html(text="Us")}
    metacat = Metacat()
    server = serve(pages, lambda hit: viewer(hit) or metacat(hit))
    result = crawl(server.url, metacat=server.origin + "/metacat")
    assert result.paths == sorted(["/", "/about", *LISTED])
    assert result.field("lastmod")["/metacatui/view/doi%3A10.5063%2FF1"].startswith("2020-12-31")


def test_the_site_and_the_catalog_can_each_keep_a_url_out(serve, crawl, tmp_path):
    names = ["both", "private", "gone", "hidden"]
    pages = {f"/view/{name}": html(text=name) for name in ("both", "private")}
    pages["/view/hidden"] = html(head='<meta name="robots" content="noindex">')
    server = serve(pages | {"/": html(*(f"/view/{name}" for name in names))})
    rows = "".join(f"{name},{name != 'private'}\n" for name in [*names, "unlinked"])
    (tmp_path / "rows.csv").write_text("id,public\nprivate,true\n" + rows + "private,true\n")
    result = crawl(server.url, catalog="rows.csv", entry_base="/view")
    assert result.paths == ["/", "/view/both", "/view/unlinked"]
    assert result.reasons == {
        "/view/private": "not_public",
        "/view/gone": "not_found",
        "/view/hidden": "noindex",
    }


def test_the_catalog_pages_commands(serve, tmp_path):
    server = serve({"/": html(text="Home")})
    alone, with_crawl = shell_blocks("catalogs.md")
    result = run_block(alone, tmp_path, server.origin)
    assert result.field("lastmod") == {"/view/doi%3A10.5063%2FF1": "2024-01-31"}
    assert not server.hits
    assert run_block(with_crawl, tmp_path, server.origin).paths == ["/", "/view/doi%3A10.5063%2FF1"]


def test_120001_objects_make_three_files_and_an_index(serve, crawl, tmp_path):
    names = [f"doi:10.5063/{number}" for number in range(120_001)]
    metacat = Metacat(map(document, names), most_rows=1000)
    result = crawl(metacat=serve(fallback=metacat).origin + "/metacat")
    assert result.code == 0, result.said
    files = files_in(tmp_path)
    assert set(files) == {INDEX, "sitemap1.xml", "sitemap2.xml", "sitemap3.xml"}
    assert runs.entry_files(tmp_path / "sitemaps", INDEX) == sorted(
        (tmp_path / "sitemaps").glob("sitemap?.xml")
    )
    numbers = [re.findall(rb"/view/doi%3A10.5063%2F(\d+)</loc>", content) for content in files.values()]
    assert max(map(len, numbers)) <= 50_000
    assert sorted(int(number) for each in numbers for number in each) == list(range(120_001))
    assert_schema_valid(tmp_path / "sitemaps", INDEX)


@pytest.fixture
def postgres():
    """The environment that reaches a new server, which listens only on a socket in its own folder."""
    program("psql")
    versions = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    if not versions:
        pytest.skip("needs Debian's postgresql")
    with tempfile.TemporaryDirectory() as folder:
        # It refuses to run as root, and another user cannot enter pytest's folders.
        user = "postgres" if Path(folder).owner() == "root" else None
        if user:
            shutil.chown(folder, user)

        def run(name, *arguments):
            command = [versions[-1].with_name(name), "-D", f"{folder}/data", *arguments]
            subprocess.run(command, cwd=folder, user=user, check=True)

        run("initdb", "--username=metacat", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync")
        run("pg_ctl", "start", "-l", "log", "-o", f"-k {folder} -c listen_addresses= -c fsync=off")
        try:
            yield {"PGHOST": folder, "PGUSER": "metacat", "PGCLIENTENCODING": "UTF8"}
        finally:
            run("pg_ctl", "stop", "-m", "immediate")


# The times are local ones, as Metacat stores them. An object may have several access rows.
TABLES = """
CREATE DATABASE metacat;
\\connect metacat
CREATE TABLE systemmetadata (guid text PRIMARY KEY, series_id text, date_modified timestamp,
                             object_format text, archived boolean, obsoleted_by text);
CREATE TABLE xml_access (guid text, principal_name text, permission bigint, perm_type text);
CREATE TEMPORARY TABLE given (id text, series text, modified timestamptz, format text, archived boolean,
                              successor text, public boolean);
\\copy given FROM 'given.csv' CSV
INSERT INTO systemmetadata SELECT id, series, modified, format, archived, successor FROM given;
INSERT INTO xml_access SELECT id, 'CN=owner', 7, 'allow' FROM given;
INSERT INTO xml_access SELECT id, 'public', 4, CASE WHEN public THEN 'allow' ELSE 'deny' END FROM given;
INSERT INTO xml_access SELECT id, 'public', 6, 'allow' FROM given WHERE public;
"""


def test_the_documented_psql_export_gives_the_mocks_sitemap(postgres, serve, tmp_path):
    env = postgres | {"PGTZ": "America/Los_Angeles"}
    fields = ["id", "seriesId", "dateModified", "formatId", "archived", "obsoletedBy", "isPublic"]
    with (tmp_path / "given.csv").open("w", encoding="utf-8", newline="") as file:
        csv.DictWriter(file, fields, extrasaction="ignore").writerows(REPOSITORY)
    loaded = runs.run(["psql", "-X", "-v", "ON_ERROR_STOP=1", "postgres"], tmp_path, env, TABLES)
    assert loaded.code == 0, loaded.said

    origin = serve(fallback=Metacat()).origin
    over_http, from_database = shell_blocks("metacat.md")
    for name, block in (("http", over_http), ("database", from_database)):
        result = run_block(block, tmp_path / name, origin, **env)
        result.index_name = INDEX
        assert result.paths == sorted(LISTED)
    assert files_in(tmp_path / "database")["sitemap1.xml"] == files_in(tmp_path / "http")["sitemap1.xml"]
