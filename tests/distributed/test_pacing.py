"""By the server's own log, three workers are as polite as one."""

import threading
import time
from itertools import pairwise

from tests.distributed.tree import tree
from tests.support.needs import wait_until
from tests.support.server import Answer

AGENTS = ("bot-a", "bot-b", "bot-c")


def start_three(team, **options):
    """The server tells them apart by their agents."""
    return [worker for agent in AGENTS for worker in team.start(settings={"USER_AGENT": agent}, **options)]


def agents(hits):
    return {hit.headers["User-Agent"] for hit in hits if hit.path.startswith("/p")}


def endless_until(team, enough):
    """Each page links to three new ones, until `enough(hits)`. So the test waits for no speed."""
    pages = tree(3000, latency=0.03)
    stop = threading.Event()

    def answer(hit):
        if hit.path in pages and enough(team.site.hits):
            stop.set()
        return "the end" if stop.is_set() and hit.path in pages else pages.get(hit.path, lambda _: None)(hit)

    team.site.fallback = answer


def test_one_concurrency_limit(team_on):
    team = team_on({})
    endless_until(team, lambda hits: agents(hits[-30:]) == set(AGENTS) and len(hits) > 150)
    team.finish(start_three(team, concurrency=5))
    assert agents(team.site.hits) == set(AGENTS)
    assert max(hit.in_flight for hit in team.site.hits) == 5


def test_one_crawl_delay(team_on):
    delay = 0.15
    team = team_on({"/robots.txt": Answer(f"User-agent: *\nCrawl-delay: {delay}\n", type="text/plain")})
    endless_until(team, lambda hits: agents(hits) == set(AGENTS))
    team.finish(start_three(team))
    assert agents(team.site.hits) == set(AGENTS)
    # A worker cannot know the delay before it has read robots.txt. A request may reach the server late, and
    # so shorten the gap after it, but that cannot add up.
    starts = [hit.started for hit in team.site.hits if hit.path != "/robots.txt"]
    assert sorted(b - a for a, b in pairwise(starts))[len(starts) // 4] > 0.95 * delay
    assert all(b - a > 3 * delay for a, b in zip(starts, starts[4:], strict=False))


def test_one_workers_retry_after_holds_all(team_on):
    team = team_on({})
    refused = []
    endless_until(team, lambda hits: refused and time.monotonic() > refused[0].started + 2)
    ordinary = team.site.fallback

    def refuse_once(hit):
        if not refused and agents(team.site.hits) == set(AGENTS) and hit.path.startswith("/p"):
            refused.append(hit)
            return Answer(status=429, headers={"Retry-After": "2"})
        return ordinary(hit)

    team.site.fallback = refuse_once
    workers = start_three(team, concurrency=3)
    wait_until(lambda: refused, "the refusal")
    team.finish(workers)
    # The others hear of it at their next exchange.
    since = [hit.started - refused[0].started for hit in team.site.hits]
    assert not [seconds for seconds in since if 1 < seconds < 2]
    assert refused[0].path in team.listed()
