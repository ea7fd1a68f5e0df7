"""A page's Media, through the reader that the crawl uses."""

import json

from sitemapcrawl.extract.page import PageReader
from sitemapcrawl.options.model import Options
from sitemapcrawl.records.media import Media
from sitemapcrawl.records.reply import Reply

SITE = "https://example.com"
PAGE = SITE + "/blog/post"
EVERYTHING = {"images": True, "videos": True, "hreflang": True, "news": "The Post"}
_READER = PageReader(Options(**EVERYTHING))


def read(body="", head="", headers=None, lang="en", kind="html"):
    markup = f'<!doctype html><html lang="{lang}"><head>{head}</head><body>{body}</body></html>'
    sent = {"Content-Type": "text/html; charset=utf-8"} | (headers or {})
    reply = Reply(
        PAGE, 200, {name.encode(): [value.encode()] for name, value in sent.items()}, markup.encode()
    )
    return _READER.read(reply, kind).content.media or Media()


def json_ld(data):
    text = json.dumps(data).replace("</", "<\\/")
    return f'<script type="application/ld+json">{text}</script>'


def metas(*pairs):
    return "".join(f'<meta property="{name}" content="{content}">' for name, content in pairs)


def alternates(**urls):
    return "".join(
        f'<link rel="alternate" hreflang="{code.replace("_", "-")}" href="{url}">'
        for code, url in urls.items()
    )
