"""Three real manuals from Debian, against an independent walk of their files."""

import os
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

import pytest
from lxml import etree

from tests.support.needs import assert_schema_valid, installed
from tests.support.nginx import MANUALS, Nginx

HOST = "http://manual.invalid"


def walk(root):
    """The files of the pages that links lead to, by lxml and urllib, which the crawl does not use for this."""
    parser = etree.HTMLParser(huge_tree=True)
    seen, pages, waiting = {"/index.html"}, set(), ["/index.html"]
    resolved = set()
    while waiting:
        path = waiting.pop()
        file = root / path[1:]
        if file.suffix not in (".html", ".pdf") or not file.is_file():
            continue
        hrefs = []
        if file.suffix == ".html":
            page = etree.parse(os.fspath(file), parser)
            hrefs = page.xpath("//a/@href | //area/@href | //iframe/@src", smart_strings=False)
            if page.xpath("//meta[@http-equiv='Refresh' and not(ancestor::noscript)]"):
                continue
        pages.add(path)
        folder = path.rpartition("/")[0]
        for href in {href.partition("#")[0].strip() for href in hrefs}:
            if href and (folder, href) not in resolved:
                resolved.add((folder, href))
                url = urlsplit(urljoin(HOST + path, href))
                target = unquote(url.path) + ("index.html" if url.path.endswith("/") else "")
                if url.netloc == "manual.invalid" and target not in seen:
                    seen.add(target)
                    waiting.append(target)
    return pages


@pytest.mark.parametrize("package", MANUALS)
def test_the_listed_pages_are_the_files_each_once(package, crawl, tmp_path):
    root = installed(MANUALS[package], package)
    with Nginx(root, tmp_path / "nginx") as nginx:
        result = crawl(nginx.url)
    listed = [unquote(path) + ("index.html" if path.endswith("/") else "") for path in result.paths]
    assert len(listed) > 500
    assert sorted(listed) == sorted(walk(Path(root)))
    assert_schema_valid(tmp_path / "sitemaps")
