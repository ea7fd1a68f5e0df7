"""The link extractor of the rule that the options make."""

from scrapy.http import Response
from scrapy.link import Link
from scrapy.linkextractors import LinkExtractor

from sitemapcrawl.extract.headers import content_kind
from sitemapcrawl.extract.page import PageReader, Reading
from sitemapcrawl.options.model import Options
from sitemapcrawl.records.reply import Reply
from sitemapcrawl.urls.scope import Scope
from sitemapcrawl.urls.site import build_site


def reply_of(response: Response) -> Reply:
    headers = {name.title(): values for name, values in dict.items(response.headers)}
    return Reply(response.url, response.status, headers, response.body)


class SiteLinkExtractor(LinkExtractor):
    """Reads a page once, for its links and for all else that the sitemap needs."""

    def __init__(self, options: Options) -> None:
        super().__init__()
        self._options = options
        self.reader = PageReader(options)

    def read(self, reply: Reply) -> Reading | None:
        """None for what is neither HTML nor PDF."""
        kind = content_kind(reply.header(b"Content-Type"), reply.body)
        return self.reader.read(reply, kind) if kind else None

    def extract_links(self, response: Response) -> list[Link]:
        """For other CrawlSpiders. SiteSpider keeps links as strings, since most have been met before."""
        reading = self.read(reply_of(response))
        if reading is None or reading.content.nofollow:
            return []
        content = reading.content
        scope = Scope(self._options, build_site(self._options))
        links = (scope.judge(href, content.base or response.url, content.encoding) for href in content.hrefs)
        return [Link(url) for url in dict.fromkeys(link.url for link in links if not link.reason)]
