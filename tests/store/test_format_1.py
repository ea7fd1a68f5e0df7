"""Records as format 1 stores them. Users' state holds such bytes, so every release must read them alike."""

from base64 import b64decode

from msgspec import msgpack

from sitemapcrawl.records.content import Content, History
from sitemapcrawl.records.media import Media, News, Video
from sitemapcrawl.records.page import Page, Task, Via
from sitemapcrawl.records.reasons import Reason
from sitemapcrawl.store.bundles import Row
from sitemapcrawl.store.codec import decode_page, decode_task

PAGE = (
    "KLUv/WBiAR0JAIZRQDRQi5oDMNOZUzvOmCPQasD/IjW6NO/MLgRfbmkiWu5GnYTULcfmgj8uvl824/iFP45jZSIJMwAyADAAncsf"
    "jZV6Ci6CtiBlj6YgZQL2jw87rUMiy7S7je/2E8CSWV3kspp8uUQSYVXdUAMA0kYBEwoOdQvvQxs1SFlrDFL2Hqn46vxQuH8vO044"
    "CLeWZkqJFkjOhhfSRgdThsEGh4zcfwFYY5nrFJ6Rc72Z2rdk0J8Gc12EoHVL3Xoq/Uh2kVbKDvReUaWsFLVgXLd4uhAOEwFNFIKu"
    "X7EGRFaFRvkQtYiUzcup2srzaKxczPXJ9NJrGnvzuxbV5ZvJUm0SKsxhsDUvCwDY4xIR6BjBXMSTo1DOMpoQlByf1QXagGhwKS0o"
    "Aw=="
)
TASK = "mwG1aHR0cHM6Ly9leGFtcGxlLmNvbS9hAqhyZWZlcnJlcqRzZWVkqG9yaWdpbmFsA5EEpWZldGNoBQY="
ROW = "lgG1aHR0cHM6Ly9leGFtcGxlLmNvbS9hy0AAAAAAAAAArGNhdGFsb2dfZGF0ZahhcmNoaXZlZKZkZXRhaWw="


def test_a_page():
    assert decode_page(b64decode(PAGE)) == Page(
        key=1,
        url="https://example.com/a",
        run=2,
        via=Via.REDIRECT,
        history=History(
            lastmod=1.0,
            evidence="header",
            digest=3,
            first_seen=4.0,
            changes=5,
            interval=6.0,
            unsteady=7,
            variants=[8],
        ),
        reason=Reason.NOINDEX,
        detail="detail",
        status=200,
        depth=9,
        referrer="https://example.com/",
        target="https://example.com/b",
        target_key=10,
        content=Content(
            kind="html",
            signature="signature",
            digest=11,
            title="Title",
            etag="etag",
            last_modified="modified",
            header_date=12.0,
            declared_date=13.0,
            hrefs=["href"] * 50,
            encoding="UTF-8",
            base="base",
            nofollow_hrefs=["unfollowed"],
            canonical="canonical",
            noindex="noindex",
            nofollow="nofollow",
            refresh="refresh",
            shell=True,
            media=Media(
                alternates=[("de", "alternate")],
                images=["image"],
                videos=[
                    Video(
                        title="t",
                        description="d",
                        thumbnail_loc="th",
                        content_loc="c",
                        player_loc="p",
                        duration=14,
                        publication_date="pub",
                        expiration_date="exp",
                    )
                ],
                news=News(publication_date="date", title="t", language="en", name="name"),
                problems=[("kind", "problem")],
            ),
        ),
        content_at=15.0,
        links=b"links",
        sketch=b"sketch",
        failed=True,
    )


def test_a_task():
    assert decode_task(b64decode(TASK)) == Task(
        key=1,
        url="https://example.com/a",
        depth=2,
        referrer="referrer",
        via=Via.SEED,
        original="original",
        attempts=3,
        redirects=(4,),
        fetch_url="fetch",
        unconfirmed=5,
        rule=6,
    )


def test_a_row_of_a_catalog():
    assert msgpack.decode(b64decode(ROW), type=Row) == Row(
        key=1,
        url="https://example.com/a",
        lastmod=2.0,
        evidence="catalog_date",
        reason=Reason.ARCHIVED,
        detail="detail",
    )
