"""URLs that come from no link: `seeds`, `catalog`, `metacat`, and Redis's start_urls list."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from sitemapcrawl.crawl.meta import BODY_LIMIT, IGNORE_ROBOTS
from sitemapcrawl.errors import LeftOut, SitemapError
from sitemapcrawl.linkextractors import reply_of
from sitemapcrawl.options.model import Options
from sitemapcrawl.records.page import Page, Task, Via
from sitemapcrawl.records.reasons import Reason
from sitemapcrawl.records.reply import Reply
from sitemapcrawl.records.site import Site
from sitemapcrawl.store.base import Admission, Claim, Commit
from sitemapcrawl.store.bundles import Bundler
from sitemapcrawl.urls.identifiers import check_bases
from sitemapcrawl.urls.keys import hash64
from sitemapcrawl.urls.normalize import origin_of
from sitemapcrawl.urls.scope import Scope
from sitemapcrawl.urls.site import build_site, is_variant

if TYPE_CHECKING:
    from sitemapcrawl.crawl.worker import SiteWorker

_LARGEST_LISTING = 64 * 1024 * 1024  # a sitemap may have 50 MiB


def given_site(options: Options) -> Site:
    """The site as the options name it, before any redirect."""
    if options.url or options.metacat:
        return build_site(options)
    from sitemapcrawl.sources.catalog import catalog_origin

    return build_site(options, catalog_origin(options))


def check_sources(options: Options) -> None:
    if options.seeds:
        from sitemapcrawl.sources.seeds import check_seeds

        check_seeds(options.seeds)
    if options.catalog:
        from sitemapcrawl.sources.catalog import check_catalog

        check_catalog(options)
    if options.catalog or options.metacat:
        check_bases(options, given_site(options).origin)


def source_jobs(options: Options) -> list[Admission]:
    """Reading a source is a task like any other: one worker claims it, and another takes over if it dies."""
    names = [name for name in ("seeds", "catalog", "metacat") if getattr(options, name)]
    return [Admission(hash64(name), Task(hash64(name), name, via=Via.SOURCE), parked=True) for name in names]


def seed_commit(urls: Sequence[str], scope: Scope, run: int) -> Commit:
    links = [scope.judge(url) for url in urls]
    return Commit(
        admissions=[
            Admission(link.key, Task(link.key, link.url, via=Via.SEED, original=link.original))
            for link in links
            if not link.reason
        ],
        notes=[
            Page(link.key, link.url, run, Via.SEED, reason=link.reason, detail=link.detail)
            for link in links
            if link.reason
        ],
    )


async def read_source(worker: "SiteWorker", claim: Claim) -> None:
    """A failure is stored as the job's outcome, for which the publisher refuses the run."""
    frontier, task = worker.frontier, claim.task
    outcome = Page(task.key, task.url, frontier.run.id, Via.SOURCE)
    try:
        if task.url == "seeds":
            await _read_seeds(worker)
        else:
            outcome.target = await _read_rows(worker, task.url)
    except SitemapError as error:
        outcome.reason, outcome.detail = Reason.CRASH, str(error)
    frontier.commit(claim, Commit(page=outcome))


async def _read_seeds(worker: "SiteWorker") -> None:
    from sitemapcrawl.sources.seeds import read_seeds

    async for urls in read_seeds(
        worker.options.seeds,
        lambda url: _fetch(worker, url),
        host=worker.site.origin.partition("://")[2],
        retry_wait=worker.settings.getfloat("SITEMAP_RETRY_WAIT"),
    ):
        worker.frontier.add(seed_commit(urls, worker.scope, worker.frontier.run.id))
        await worker.frontier.sent()


async def _read_rows(worker: "SiteWorker", name: str) -> str:
    """Returns the name under which the rows are stored."""
    from sitemapcrawl.sources.catalog import read_catalog
    from sitemapcrawl.sources.metacat import read_metacat

    frontier, read = worker.frontier, read_catalog if name == "catalog" else read_metacat
    retry_wait = worker.settings.getfloat("SITEMAP_RETRY_WAIT")
    bundler = Bundler(frontier.run.id)
    async for rows in read(
        worker.options, worker.site, worker.scope, lambda url: _fetch(worker, url), retry_wait=retry_wait
    ):
        if notes := bundler.add(rows):
            frontier.add(Commit(notes=notes))
            await frontier.sent()
    frontier.add(Commit(notes=bundler.rest()))
    return bundler.name


async def _fetch(worker: "SiteWorker", url: str) -> Reply:
    """A source is the user's own choice, so robots.txt has no say; but it may lead to no third host."""
    options, site = worker.options, worker.site
    metacat = options.metacat if "://" in options.metacat else f"https://{options.metacat}"
    named = (site.origin, site.entry_root, options.seeds, metacat)
    if not any(is_variant(origin_of(url), origin_of(own)) for own in named):
        raise LeftOut(Reason.OUT_OF_SCOPE, f"{origin_of(url)} is another site")
    return reply_of(await worker.fetcher.once(url, {IGNORE_ROBOTS: True, BODY_LIMIT: _LARGEST_LISTING}))
