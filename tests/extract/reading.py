from sitemapcrawl.extract.page import PageReader
from sitemapcrawl.options.model import Options
from sitemapcrawl.records.reply import Reply

URL = "https://example.com/shop/mug"
DATE = "Tue, 01 Jun 2021 12:00:00 GMT"


def reply(body=b"", headers=(), status=200):
    pairs = list(headers.items() if isinstance(headers, dict) else headers)
    pairs += [pair for pair in (("Date", DATE), ("Content-Type", "text/html")) if pair[0] not in dict(pairs)]
    grouped = {}
    for name, value in pairs:
        grouped.setdefault(name.title().encode(), []).append(value.encode())
    return Reply(URL, status, grouped, body.encode() if isinstance(body, str) else body)


def reading(body="", headers=(), kind="html", **options):
    return PageReader(Options(**options)).read(reply(body, headers), kind)


def read(*args, **kwargs):
    return reading(*args, **kwargs).content
