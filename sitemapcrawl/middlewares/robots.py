"""The robots middleware: no request that robots.txt forbids is made."""

from scrapy import Request

from sitemapcrawl.component import SiteComponent
from sitemapcrawl.crawl.meta import IGNORE_ROBOTS
from sitemapcrawl.errors import LeftOut
from sitemapcrawl.records.reasons import Reason


class RobotsMiddleware(SiteComponent):
    """The worker has read robots.txt before any page is requested, and reads it again each day."""

    def process_request(self, request: Request) -> None:
        if not request.meta.get(IGNORE_ROBOTS) and (line := self.spider.worker.robots.forbids(request.url)):
            raise LeftOut(Reason.ROBOTS, line)
