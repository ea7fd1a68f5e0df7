"""The site's own log shows how hard it was asked."""

import itertools
import time

from tests.support.server import Answer, html


def flat_site(serve, count, answer, robots=""):
    paths = [f"/p{n}" for n in range(count)]
    return serve(
        {"/robots.txt": Answer(robots, type="text/plain"), "/": html(*paths)} | dict.fromkeys(paths, answer)
    )


def slowly(hit):
    time.sleep(0.05)
    return html(text=hit.path)


def test_concurrency_is_reached_and_never_passed(serve, crawl):
    site = flat_site(serve, 40, slowly)
    assert len(crawl(site.url, concurrency=4).paths) == 41
    assert max(hit.in_flight for hit in site.hits) == 4


def test_crawl_delay_holds_for_every_request(serve, crawl):
    site = flat_site(serve, 4, html(), robots="User-agent: *\nCrawl-delay: 0.3")
    assert len(crawl(site.url, delay=0.1).paths) == 5
    gaps = [later.started - earlier.started for earlier, later in itertools.pairwise(site.hits)]
    # The server's thread may note an arrival late, which shortens the next gap but not their sum.
    assert min(gaps) > 0.2
    assert sum(gaps) > 0.3 * len(gaps) - 0.05


def test_a_site_that_refuses_a_third_request_at_once(serve, crawl):
    def answer(hit):
        return Answer(status=503, headers={"Retry-After": "2"}) if hit.in_flight > 2 else slowly(hit)

    site = flat_site(serve, 40, answer)
    assert len(crawl(site.url).paths) == 41
    refused = [hit for hit in site.hits if hit.status == 503]
    assert 1 <= len(refused) <= 6
    assert not [hit for hit in site.hits if 0.5 < hit.started - refused[0].started < 2]


def test_a_rate_limit_without_retry_after_loses_no_page(serve, crawl):
    served = [0.0]

    def answer(hit):
        if hit.started - served[0] < 0.03:
            return Answer(status=429)
        served[0] = hit.started
        return html(text=hit.path)

    site = flat_site(serve, 60, answer)
    assert len(crawl(site.url, settings={"SITEMAP_RETRY_WAIT": 0.2}).paths) == 61
    assert sum(hit.status == 429 for hit in site.hits) < 30


def test_a_page_that_fails_once_is_asked_again(serve, crawl):
    answers = iter([Answer(status=500), html(text="back")])
    site = serve(
        {"/": html("/flaky", "/down"), "/flaky": lambda hit: next(answers), "/down": Answer(status=500)}
    )
    result = crawl(site.url)
    assert result.paths == ["/", "/flaky"]
    assert (result.reasons, site.requested.count("/down")) == ({"/down": "server_error"}, 3)
