"""Before any claim: where the site really is, and what its robots.txt says."""

from typing import TYPE_CHECKING

from sitemapcrawl.crawl.fetcher import Fetcher
from sitemapcrawl.crawl.meta import BODY_LIMIT, IGNORE_ROBOTS, PAGE_ONLY, TRUNCATE
from sitemapcrawl.errors import LeftOut, SitemapError
from sitemapcrawl.linkextractors import reply_of
from sitemapcrawl.policy import robots
from sitemapcrawl.policy.outcome import is_passing, redirect_target
from sitemapcrawl.policy.robots import Robots, robots_text
from sitemapcrawl.records.page import Link
from sitemapcrawl.records.reasons import Reason
from sitemapcrawl.records.reply import Reply
from sitemapcrawl.urls.normalize import origin_of, resolve
from sitemapcrawl.urls.site import build_site, is_variant, typed_url

if TYPE_CHECKING:
    from sitemapcrawl.crawl.worker import SiteWorker


async def read_robots(fetcher: Fetcher, origin: str) -> Robots:
    """Where the rules cannot be known, nothing may be crawled (RFC 9309, 2.3.1.4)."""
    first = url = origin + "/robots.txt"
    meta = {IGNORE_ROBOTS: True, TRUNCATE: True, BODY_LIMIT: robots.MAX_BYTES + 1}
    for _ in range(robots.MAX_REDIRECTS + 1):
        try:
            reply = reply_of(await fetcher.patiently(url, meta))
        except LeftOut as error:
            raise SitemapError(
                f"Cannot read {url}: {error.detail}. Check the address, and that the site is up."
            ) from None
        if is_passing(reply.status):
            raise SitemapError(
                f"{url} answers HTTP {reply.status}, which tells crawlers to stay away for now. Nothing was "
                "crawled. Try again once it answers 200 or 404."
            )
        if not (url := _next_url(reply)):
            return Robots(robots_text(reply.body) if 200 <= reply.status < 300 else "")
    raise SitemapError(
        f"{first} redirects more than {robots.MAX_REDIRECTS} times, so its rules cannot be known. Nothing was "
        "crawled. Make it answer 200 or 404."
    )


async def find_start(worker: "SiteWorker") -> Link:
    """Follow the start URL to the site's origin, and leave the worker set up for that site."""
    options = worker.options
    start = url = typed_url(options.url)
    origins = [origin_of(url)]
    await worker.enter(build_site(options))
    for _ in range(worker.settings.getint("REDIRECT_MAX_TIMES")):
        link = worker.scope.judge_resolved(url)
        if link.reason not in (None, Reason.DENIED, Reason.RULE):
            break
        if line := worker.robots.forbids(link.url):
            raise SitemapError(
                f"robots.txt forbids the start page {link.url} ({line}). Allow the agent {robots.AGENT} "
                "there or, for a staging site of your own, set ignore_robots=true."
            )
        try:
            response = await worker.fetcher.patiently(link.original or link.url, {PAGE_ONLY: True})
        except LeftOut:
            break  # the crawl will meet the same error, and knows what to do with it
        worker.prefetched[response.url] = response
        target = _next_url(reply_of(response))
        if target and origin_of(target) != origins[-1]:
            _check_variant(url, target, origins)
            origins.append(origin_of(target))
            start = target
            await worker.enter(build_site(options, origins[-1], origins))
        elif not target or worker.scope.judge_resolved(target).url in worker.prefetched:
            break
        url = target
    link = worker.scope.judge_resolved(start)
    if link.reason not in (None, Reason.DENIED, Reason.RULE):
        raise SitemapError(f"The crawl cannot start at {start}: {link.reason.meaning}. Give another url.")
    return link


def _check_variant(url: str, target: str, origins: list[str]) -> None:
    if origin_of(target) in origins:
        raise SitemapError(
            f"The start URL redirects in a loop between {url} and {target}. Mend the redirect."
        )
    if not is_variant(origins[-1], origin_of(target)):
        raise SitemapError(
            f"{url} redirects to another site, {origin_of(target)}, which was not requested. If that is the "
            "site that you mean, give its address as url."
        )


def _next_url(reply: Reply) -> str:
    try:
        url = resolve(reply.url, href) if (href := redirect_target(reply)) else ""
    except ValueError:
        return ""
    return url if url.startswith(("http://", "https://")) else ""
