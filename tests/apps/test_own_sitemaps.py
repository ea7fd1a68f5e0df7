"""`check` on the sitemaps that real applications write."""


def test_wordpress(wordpress, cli):
    wordpress.clear()
    wordpress.publish("Thé & <b>mugs</b> 茶", "Green.", tags_input=["茶"])
    wordpress.publish("About", "Us.", post_type="page")
    result = cli("check", wordpress.url + "wp-sitemap.xml")
    # The index, and files of posts, pages, categories, tags and users. The pages include the front page.
    assert (result.code, result.said) == (0, "No faults in 6 files with 6 URLs.\n")


def test_dokuwiki(dokuwiki, cli, tmp_path):
    dokuwiki.save({"start": "Hello.", "tea:緑茶": "Green."})
    own = dokuwiki.own_sitemap()
    (tmp_path / "wiki.xml").write_bytes(own)
    for source in ("wiki.xml", dokuwiki.url + "doku.php?do=sitemap"):
        result = cli("check", source)
        assert (result.code, result.said) == (0, f"No faults in 1 file with {own.count(b'<url>')} URLs.\n")
