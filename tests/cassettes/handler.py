"""A download handler on a betamax session, so that a whole crawl can be recorded and replayed."""

import requests
from betamax import Betamax
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.http import Headers
from scrapy.responsetypes import responsetypes

# requests has undone the first two, and the origin's placeholder changes the third.
STALE_HEADERS = ("Content-Encoding", "Transfer-Encoding", "Content-Length")


def settings(cassette, origin, record=False):
    """The Scrapy settings for a crawl of `origin` through the cassette at that path."""
    return {
        "DOWNLOAD_HANDLERS": f'{{"http": "{__name__}.BetamaxDownloadHandler"}}',
        "BETAMAX_CASSETTE": cassette,
        "BETAMAX_ORIGIN": origin,
        "BETAMAX_RECORD": "all" if record else "none",
    }


class BetamaxDownloadHandler(BaseDownloadHandler):
    def __init__(self, crawler):
        super().__init__(crawler)
        folder, _, name = crawler.settings["BETAMAX_CASSETTE"].removesuffix(".json").rpartition("/")
        self._session = requests.Session()
        self._recorder = Betamax(self._session, cassette_library_dir=folder)
        self._recorder.use_cassette(
            name,
            record=crawler.settings["BETAMAX_RECORD"],
            allow_playback_repeats=True,
            placeholders=[{"placeholder": "<ORIGIN>", "replace": crawler.settings["BETAMAX_ORIGIN"]}],
        )
        self._recorder.start()

    async def download_request(self, request):
        reply = self._session.request(
            request.method, request.url, headers=request.headers.to_unicode_dict(), allow_redirects=False
        )
        headers = Headers({name: value for name, value in reply.headers.items() if name not in STALE_HEADERS})
        response_class = responsetypes.from_args(headers=headers, body=reply.content)
        return response_class(request.url, reply.status_code, headers, reply.content)

    async def close(self):
        self._recorder.stop()
