"""output=s3://, against a real S3 server."""

import sys

import pytest

from sitemapcrawl.errors import OptionError, SitemapError
from sitemapcrawl.options.model import Options
from sitemapcrawl.publish.publisher import check_output
from tests.publish.rig import pages, paths_in
from tests.support.needs import free_port
from tests.support.s3 import S3Server, aws_environment
from tests.support.server import html


@pytest.fixture(scope="module")
def s3(tmp_path_factory):
    folder = tmp_path_factory.mktemp("s3")
    with pytest.MonkeyPatch.context() as patch:
        for name, value in aws_environment(folder).items():
            patch.setenv(name, value)
        server = S3Server(folder)
        yield server
        server.close()


@pytest.fixture
def writes(monkeypatch):
    """The PUTs and DELETEs that are sent, in order. Once it holds `limit` of them, the next one fails."""
    from botocore import handlers
    from botocore.exceptions import EndpointConnectionError

    class Writes(list):
        limit = None

    def note(request, **_):
        if request.method in ("PUT", "DELETE"):
            if len(sent) == sent.limit:
                raise EndpointConnectionError(endpoint_url=request.url)
            sent.append(f"{request.method} {request.url.rpartition('/')[2]}")

    sent = Writes()
    monkeypatch.setattr(
        "botocore.handlers.BUILTIN_HANDLERS", [*handlers.BUILTIN_HANDLERS, ("before-send", note)]
    )
    return sent


def test_a_bucket_gets_the_promises_of_a_folder(s3, writes, rig):
    def content_type(name):
        reply = s3.client.head_object(Bucket="site", Key=f"a/b c/{name}")
        return reply["ContentType"], reply.get("ContentEncoding")

    rig.settings = s3.settings
    rig.options = {"output": "s3://site/a/b c/", "max_urls_per_file": 20}
    foreign = {"sitemap1.xml": b"<urlset/>", "sitemap9.xml": b"", "sitemaps/sitemap2.xml": b"deeper"}
    for name, data in foreign.items():
        s3.client.put_object(Bucket="site", Key=f"a/b c/{name}", Body=data)
    check_output(Options(**rig.options), s3.settings)

    rig.publish(pages(30))
    assert writes == ["PUT sitemap2.xml", "PUT sitemap3.xml", "PUT sitemap.xml"]
    assert content_type("sitemap.xml") == content_type("sitemap2.xml") == ("application/xml", None)

    writes.clear()
    rig.lose_state()
    assert "lose 29 of its 30" in rig.publish(pages(1)).refusal
    rig.publish(pages(30))
    assert writes == []
    rig.publish(pages(31))
    assert writes == ["PUT sitemap3.xml", "PUT sitemap.xml"]

    writes.clear()
    before = s3.objects("a/b c/")
    writes.limit = 1
    with pytest.raises(SitemapError, match=r"cannot write to s3://site/a/b c/: Could not connect"):
        rig.publish(pages(31), gzip=True)
    assert before.items() < s3.objects("a/b c/").items()

    writes.limit = None
    rig.publish(pages(31), gzip=True)
    assert writes == [
        "PUT sitemap2.xml.gz",
        "PUT sitemap3.xml.gz",
        "PUT sitemap.xml",
        "DELETE sitemap2.xml",
        "DELETE sitemap3.xml",
    ]
    assert content_type("sitemap2.xml.gz") == ("application/gzip", None)
    objects = s3.objects("a/b c/")
    assert paths_in(objects.pop("sitemap.xml")) == ["/sitemap2.xml.gz", "/sitemap3.xml.gz"]
    assert paths_in(objects.pop("sitemap2.xml.gz")) + paths_in(objects.pop("sitemap3.xml.gz")) == pages(31)
    assert objects == foreign


def test_what_cannot_work_is_refused_before_the_crawl(s3):
    s3.client.put_object(Bucket="site", Key="taken/sitemap.xml", Body=b"<urlset/>")
    for output, settings, words in [
        ("s3://no-such-bucket/x", {}, "NoSuchBucket"),
        ("s3://", {}, "Invalid bucket name"),
        ("s3://site", {"AWS_SECRET_ACCESS_KEY": "wrong"}, "SignatureDoesNotMatch"),
        ("s3://site", {"AWS_ENDPOINT_URL": f"http://127.0.0.1:{free_port()}"}, "Could not connect"),
        ("s3://site/taken", {}, "not written by sitemapcrawl"),
    ]:
        with pytest.raises(OptionError, match=words):
            check_output(Options(output=output), s3.settings | settings)


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "boto3", None)
    monkeypatch.delitem(sys.modules, "sitemapcrawl.publish.s3", raising=False)
    with pytest.raises(OptionError, match=r"sitemapcrawl\[s3\]"):
        check_output(Options(output="s3://site"), {"AWS_ENDPOINT_URL": "http://127.0.0.1:1"})


def test_a_crawl_publishes_with_the_usual_environment(s3, serve, crawl):
    site = serve({"/": html("/a"), "/a": html(text="a")})
    result = crawl(site.url, env=s3.settings, output="s3://site/crawled")
    assert result.code == 0, result.said
    assert paths_in(s3.objects("crawled/")["sitemap1.xml"]) == ["/", "/a"]
