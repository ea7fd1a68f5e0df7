"""The last word on whether a request is made at all."""

from scrapy import Request
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from sitemapcrawl.component import SiteComponent
from sitemapcrawl.crawl.limits import MOST_LONE_TRIES, is_suspect
from sitemapcrawl.crawl.meta import CLAIM, ELSEWHERE
from sitemapcrawl.errors import LeftOut
from sitemapcrawl.records.reasons import Reason


class AdmissionMiddleware(SiteComponent):
    async def process_request(self, request: Request) -> Response | None:
        worker = self.spider.worker
        claim = request.meta.get(CLAIM)
        if claim is None:
            if request.meta.get(ELSEWHERE) or request.url.startswith(worker.site.origin + "/"):
                return None
            raise IgnoreRequest(f"{request.url} is outside the site")
        if worker.frontier.limits.enough_pages:
            raise LeftOut(Reason.MAX_PAGES)
        if pattern := worker.traps.verdict(claim.task):
            raise LeftOut(Reason.TRAP, pattern)
        if is_suspect(claim) and await worker.count_lone_try(claim) > MOST_LONE_TRIES:
            raise LeftOut(Reason.CRASH, f"{claim.lost} workers died while they held it")
        response = worker.prefetched.pop(request.url, None)
        is_first_try = not claim.task.attempts and claim.task.unconfirmed is None
        return response.replace(request=request) if response and is_first_try else None
