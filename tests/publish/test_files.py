"""What is written: XML, splitting, stable places, the diff, and whose files are whose."""

import gzip
import os
import random
import shutil

import pytest
from lxml import etree
from msgspec import msgpack

from sitemapcrawl.errors import OptionError, SitemapError
from sitemapcrawl.options.model import Options
from sitemapcrawl.publish.publisher import check_output
from sitemapcrawl.records.media import Media, News, Video
from sitemapcrawl.sitemap import chunks
from sitemapcrawl.sitemap.text import xml_safe
from sitemapcrawl.store.redis import RedisStore
from tests.publish.rig import ROOT, pages, paths_in
from tests.support.needs import assert_schema_valid
from tests.support.runs import read_entries

NIGHTS = ["2023-11-14T22:13:20Z", "2023-11-15T22:13:20Z", "2023-11-16T22:13:20Z"]


def test_each_entry_has_its_own_fields_and_no_others(rig):
    values = {"lastmod": "2020-01-0{}", "changefreq": "daily", "priority": "0.{}"}
    wanted = {
        f"/{shape}?a={twin}&b='": {
            name: value.format(twin) for bit, (name, value) in enumerate(values.items()) if shape >> bit & 1
        }
        for shape in range(8)
        for twin in (1, 2)
    }
    result = rig.publish([{"path": path, **fields} for path, fields in wanted.items()])
    found = [{etree.QName(field).localname: field.text for field in url} for url in read_entries(rig.out)]
    assert found == [{"loc": ROOT[:-1] + path, **fields} for path, fields in wanted.items()]
    assert result.first and not rig.changes
    assert (result.index_url, result.files) == (ROOT + "sitemap.xml", ["sitemap.xml", "sitemap1.xml"])
    assert_schema_valid(rig.out)


def test_xml_safe_drops_exactly_what_xml_forbids():
    text = "".join(map(chr, [*range(0x100), 0xD7FF, 0xD800, 0xDFFF, 0xFFFD, 0xFFFE, 0xFFFF, 0x1F375]))
    element = etree.Element("a")
    element.text = xml_safe(text)
    assert etree.fromstring(etree.tostring(element)).text == element.text
    assert len(text) - len(element.text) == 29 + 4


def test_order_and_a_loc_that_two_rows_share(rig):
    rows = ["/b", "/aa", "/a", {"path": "/b", "lastmod": "2020-01-01"}]
    rig.publish(rows)
    assert rig.layout() == {"sitemap1.xml": ["/a", "/b", "/aa"]}
    assert b"2020-01-01" in rig.files()["sitemap1.xml"]
    assert rig.placements == {"sitemap1.xml": [1, 2, 3, 4]}
    rig.publish([*rows, "/ab", "/ab"], order="url")
    assert rig.layout() == {"sitemap1.xml": ["/a", "/aa", "/ab", "/b"]}
    assert rig.changes == {"/ab": "added"}


def test_50001_pages_are_split_by_count(rig):
    rig.publish(pages(50_001))
    assert [len(paths) for paths in rig.layout().values()] == [50_000, 1]
    assert rig.listed() == sorted(pages(50_001))


def test_30000_urls_of_2000_bytes_are_split_by_bytes_before_compression(rig):
    paths = [path.ljust(2000 - len(ROOT) + 1, "x") for path in pages(30_000)]
    rig.publish(paths, gzip=True)
    sizes = [len(gzip.decompress(path.read_bytes())) for path in sorted(rig.out.glob("*.gz"))]
    assert len(sizes) == 2 and 52_000_000 < sizes[0] <= 52_428_800
    assert rig.listed() == sorted(paths)


@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize("lose_state", [False, True])
def test_an_unchanged_site_rewrites_nothing(rig, zipped, lose_state):
    def identities():
        return {path.name: (path.stat().st_ino, path.stat().st_mtime_ns) for path in rig.out.iterdir()}

    rig.publish(pages(7), gzip=zipped, max_urls_per_file=3)
    before = rig.files(), identities()
    if lose_state:
        rig.lose_state()
    result = rig.publish(reversed(pages(7)), gzip=zipped, max_urls_per_file=3)
    assert (rig.files(), identities()) == before
    assert not (result.rewritten or result.first or rig.changes)
    assert sum(map(len, rig.placements.values())) == 7


@pytest.mark.parametrize("lose_state", [False, True])
def test_one_new_page_changes_one_file_and_an_emptied_file_goes(rig, lose_state):
    rig.options["max_urls_per_file"] = 3
    rig.publish(pages(8))
    if lose_state:
        rig.lose_state()
    assert rig.publish([*pages(8), "/"]).rewritten == ["sitemap.xml", "sitemap3.xml"]
    assert rig.layout()["sitemap3.xml"] == ["/", "/p6", "/p7"]
    assert rig.index_lastmods() == [NIGHTS[0], NIGHTS[0], NIGHTS[1]]
    assert rig.publish([*pages(5, 3), "/"]).rewritten == ["sitemap.xml"]
    assert sorted(rig.files()) == ["sitemap.xml", "sitemap2.xml", "sitemap3.xml"]


def test_deleted_files_come_back_with_the_same_bytes(rig):
    rig.publish(pages(5), max_urls_per_file=2, gzip=True)
    before = rig.files()
    shutil.rmtree(rig.out)
    rig.publish(pages(5), max_urls_per_file=2, gzip=True)
    assert rig.files() == before


@pytest.mark.parametrize("lose_state", [False, True])
def test_changed_options_need_no_clean_up(rig, lose_state):
    for options, names in [
        ({"max_urls_per_file": 2}, ["sitemap1.xml", "sitemap2.xml", "sitemap3.xml"]),
        ({"max_urls_per_file": 3, "gzip": True}, ["sitemap1.xml.gz", "sitemap2.xml.gz"]),
        ({"max_urls_per_file": 3, "order": "url"}, ["sitemap1.xml", "sitemap2.xml"]),
        ({}, ["sitemap1.xml"]),
    ]:
        rig.publish(pages(5), **options)
        assert sorted(rig.files()) == ["sitemap.xml", *names]
        assert rig.listed() == pages(5) and not rig.changes
        if lose_state:
            rig.lose_state()


@pytest.mark.parametrize("seed", range(4))
def test_places_hold_over_random_nights(rig, monkeypatch, seed):
    most_bytes = 4096 + 400  # about five entries without a lastmod, or four with one
    monkeypatch.setattr(chunks, "MAX_BYTES", most_bytes if seed % 2 else 10**6)
    rig.options |= {"max_urls_per_file": 6, "force": True, "order": ["length", "url"][seed // 2]}
    sort_key = [lambda path: (len(path), path), str][seed // 2]
    chance = random.Random(seed)
    site, homes = {}, {}
    for _ in range(12):
        before = dict(site)
        site = {path: date for path, date in site.items() if chance.random() > 0.15}
        for path in chance.sample(pages(120), 12):
            site[path] = chance.choice([site.get(path), f"2020-01-{chance.randint(10, 28)}"])
        rig.publish([{"path": path, "lastmod": date} for path, date in site.items()])

        layout = rig.layout()
        assert rig.listed() == sorted(site)
        assert set(rig.files()) == {"sitemap.xml", *layout}
        assert all(0 < len(paths) <= 6 and paths == sorted(paths, key=sort_key) for paths in layout.values())
        if before:
            assert rig.changes == (
                {path: "unlinked" for path in before if path not in site}
                | {path: "changed" for path in before if site.get(path) not in (None, before[path])}
                | {path: "added" for path in site if path not in before}
            )
        earlier, homes = homes, {path: name for name, paths in layout.items() for path in paths}
        if seed % 2:
            assert all(len(rig.files()[name].split(b'0.9">')[1]) <= 400 + 11 for name in layout)
        else:
            assert all(earlier.get(path, name) == name for path, name in homes.items())
        if chance.random() < 0.3:
            rig.lose_state()


def test_the_diff_gives_each_removal_its_reason(rig):
    rig.publish(["/same", "/edited", "/gone", "/hidden", "/orphan"])
    rig.publish(
        [
            "/same",
            "/new",
            {"path": "/edited", "lastmod": "2023-11-15"},
            {"path": "/gone", "reason": "not_found"},
            {"path": "/hidden", "reason": "noindex"},
            {"path": "/never-listed", "reason": "robots"},
        ]
    )
    assert rig.changes == {
        "/new": "added",
        "/edited": "changed",
        "/gone": "not_found",
        "/hidden": "noindex",
        "/orphan": "unlinked",
    }


def test_a_lastmod_that_only_the_option_moves_is_no_change(rig):
    rig.publish(["/a", "/b"], lastmod="none")
    rig.publish(
        [{"path": "/a", "lastmod": "2020-01-01"}, {"path": "/b", "lastmod": "2023-11-15"}], lastmod="today"
    )
    assert not rig.changes
    rig.publish(
        [{"path": "/a", "lastmod": NIGHTS[2]}, {"path": "/b", "lastmod": "2023-11-16"}], lastmod="today"
    )
    assert rig.changes == {"/a": "changed"}


def test_with_redis_machines_take_turns_on_their_own_disks(rig, redis_url, tmp_path, monkeypatch):
    def on(machine, rows):
        (tmp_path / machine).mkdir(exist_ok=True)
        monkeypatch.chdir(tmp_path / machine)
        rig.out = tmp_path / machine / "out"
        return rig.publish(rows, output="out", max_urls_per_file=20)

    rig.store_class = lambda _, site: RedisStore({"REDIS_URL": redis_url}, site)
    on("one", pages(30))
    assert "lose 29 of its 30" in on("two", pages(1)).refusal
    on("two", [*pages(30), "/"])
    assert rig.changes == {"/": "added"}
    latest = rig.files()
    assert on("one", [*pages(30), "/"]).rewritten == ["sitemap.xml", "sitemap2.xml"]
    assert rig.files() == latest and not rig.changes


def test_files_that_another_state_published_since_are_the_baseline(rig, tmp_path):
    rig.publish(["/a"])
    first_state, rig.state = rig.state, tmp_path / "other-state"
    rig.publish(["/a", "/b"])
    rig.state = first_state
    rig.publish(["/a", "/c"])
    assert rig.changes == {"/b": "unlinked", "/c": "added"}


def test_damaged_files_of_ours_are_replaced(rig):
    rig.publish(pages(4), max_urls_per_file=2)
    whole = rig.layout()
    for name in ("sitemap.xml", "sitemap1.xml"):
        (rig.out / name).write_bytes(rig.files()[name][:-30])
    rig.lose_state()
    rig.publish(pages(4), max_urls_per_file=2)
    assert rig.layout() == whole


def test_other_peoples_files_are_never_touched(rig):
    rig.out.mkdir()
    (rig.out / "sitemap3.xml").mkdir()
    foreign = {
        "index.html": b"hi",
        "sitemap1.xml": b"<urlset/>",
        "sitemap4.xml.gz": b"no gzip",
        "sitemap9.xml": b"",
    }
    for name, data in foreign.items():
        (rig.out / name).write_bytes(data)
    rig.publish(pages(3), max_urls_per_file=1)
    assert list(rig.layout()) == ["sitemap2.xml", "sitemap5.xml", "sitemap6.xml"]

    ours = rig.files()["sitemap2.xml"]
    later = {
        "sitemap2.xml.gz": gzip.compress(ours),
        "sitemap7.xml": ours,
        "sitemap5.xml": b"replaced by hand",
    }
    for name, data in later.items():
        (rig.out / name).write_bytes(data)
    rig.publish(pages(2), max_urls_per_file=1)
    assert rig.layout() == {"sitemap2.xml": ["/p0"], "sitemap6.xml": ["/p1"]}
    assert (foreign | later).items() <= rig.files().items()


def test_two_indexes_share_a_folder(rig):
    rig.publish(pages(2), max_urls_per_file=1)
    rig.publish(["/blog"], index_name="blog--posts.xml")
    rig.lose_state()
    rig.publish(pages(1))
    assert rig.layout() == {"sitemap1.xml": ["/p0"]}
    assert rig.layout("blog--posts.xml") == {"sitemap3.xml": ["/blog"]}


def test_a_foreign_index_stops_the_run_before_and_after_the_crawl(rig):
    rig.out.mkdir()
    (rig.out / "sitemap.xml").write_bytes(b"<urlset/>")
    with pytest.raises(OptionError, match=r"sitemap\.xml was not written by sitemapcrawl.*index_name"):
        check_output(Options(output=str(rig.out)), {})
    with pytest.raises(OptionError):
        rig.publish(["/"])
    assert rig.files() == {"sitemap.xml": b"<urlset/>"}


def test_check_output_leaves_no_trace_and_refuses_what_is_no_folder(tmp_path):
    check_output(Options(output=str(tmp_path / "new/deep")), {})
    assert not list(tmp_path.iterdir())
    (tmp_path / "file").touch()
    for output in ("file", "file/below"):
        with pytest.raises(OptionError, match=r"output: cannot write to .*Not a directory"):
            check_output(Options(output=str(tmp_path / output)), {})


def test_the_web_server_can_read_whatever_the_umask(rig):
    umask = os.umask(0o077)
    try:
        rig.publish(["/"], output=str(rig.out / "deep"))
    finally:
        os.umask(umask)
    modes = [path.stat().st_mode & 0o777 for path in sorted([rig.out, *rig.out.rglob("*")])]
    assert modes == [0o755, 0o755, 0o644, 0o644]


def test_an_invalid_entry_publishes_nothing(rig):
    rig.publish(pages(2), max_urls_per_file=1)
    before = rig.files()
    rows = [{"path": "/p0", "lastmod": "2020-01-01"}, {"path": "/p1", "lastmod": "soon"}]
    with pytest.raises(SitemapError, match=r"(?s)not valid.*sitemap2\.xml.*soon"):
        rig.publish(rows, max_urls_per_file=1)
    assert rig.files() == before


def test_media_stay_with_the_entry_and_news_gets_files_of_its_own(rig):
    video = Video("Tea & <cake>\x0b", "Thé", ROOT + "t.png", ROOT + "v.mp4")
    news = News("2023-11-14", "Tea ]]> time", "en", "The Pot")
    rich = Media([("en", ROOT), ("fr", ROOT + "fr")], [ROOT + "a.png?x&y"], [video], news)
    articles = [{"path": path, "media": msgpack.encode(Media(news=news))} for path in pages(1000)]
    rig.publish([{"path": "/", "media": msgpack.encode(rich)}, *articles, "/plain"], news="The Pot")
    assert {name: len(paths) for name, paths in rig.layout().items()} == {
        "sitemap1.xml": 1002,
        "sitemap-news1.xml": 1000,
        "sitemap-news2.xml": 1,
    }
    files = rig.files()
    assert b"news" not in files["sitemap1.xml"] and b"image" not in files["sitemap-news1.xml"]
    assert files["sitemap1.xml"].count(b"xmlns:") == 3
    assert "Tea &amp; &lt;cake&gt;</video:title><video:description>Thé".encode() in files["sitemap1.xml"]
    shutil.copytree(rig.out, rig.out.with_name("first"))

    rig.publish(["/", *pages(1000), "/plain"], news="The Pot")
    assert sorted(rig.files()) == ["sitemap.xml", "sitemap1.xml"] and not rig.changes
    assert_schema_valid(rig.out.with_name("first"))


def test_standard_output_gets_one_whole_urlset_or_nothing(rig, capsysbinary):
    rig.options["output"] = "-"
    assert not rig.publish(pages(20)).index_url
    assert paths_in(capsysbinary.readouterr().out) == pages(20)
    assert "lose 19 of its 20" in rig.publish(pages(1)).refusal
    with pytest.raises(SitemapError, match=r"do not fit in one file.*folder"):
        rig.publish(pages(21), max_urls_per_file=20)
    with pytest.raises(SitemapError, match="not valid"):
        rig.publish([*pages(20), "/a b"])
    assert capsysbinary.readouterr().out == b""
