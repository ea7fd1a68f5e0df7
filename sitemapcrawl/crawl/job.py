"""One `scrapy crawl site` from its arguments to its exit status."""

import asyncio
import gc
import logging
import ssl
from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Literal

from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings

from sitemapcrawl.crawl.feeding import check_sources
from sitemapcrawl.crawl.worker import SiteWorker
from sitemapcrawl.errors import OptionError, SitemapError
from sitemapcrawl.middlewares.credentials import conceal_credentials
from sitemapcrawl.options.load import load_options
from sitemapcrawl.options.model import Options
from sitemapcrawl.publish.publisher import check_output
from sitemapcrawl.records.summary import Summary
from sitemapcrawl.store.base import Run

if TYPE_CHECKING:
    from sitemapcrawl.processes.workers import ExtraWorkers

logger = logging.getLogger("sitemapcrawl")
_LIMITS = ("CONCURRENT_REQUESTS", "CONCURRENT_REQUESTS_PER_DOMAIN")
_WHOLE_NUMBERS = (*_LIMITS, "DOWNLOAD_MAXSIZE", "RETRY_TIMES", "REDIRECT_MAX_TIMES")
_NUMBERS = (
    *_WHOLE_NUMBERS,
    "DOWNLOAD_DELAY",
    "DOWNLOAD_TIMEOUT",
    "SITEMAP_RETRY_WAIT",
    "SITEMAP_LEASE",
    "SITEMAP_STORE_PATIENCE",
    "SITEMAP_SITE_PATIENCE",
    "SITEMAP_PROGRESS_INTERVAL",
)


class Job:
    """A bad option is kept as the job's failure, since Scrapy would print a traceback for it."""

    def __init__(
        self,
        crawler: Crawler,
        spider_class: type[Spider],
        given: Mapping[str, object],
        own: Mapping[str, object],
    ) -> None:
        self.options = Options()
        self.summary: Summary | None = None
        self.failure: SitemapError | None = None
        self.is_helper = crawler.settings.getbool("SITEMAP_HELPER")
        self._crawler = crawler
        self._spider_class = spider_class
        self._own = own
        self._extra: ExtraWorkers | None = None
        self._task: asyncio.Task[None] | None = None
        crawler.signals.connect(self._set_exit_status, signals.engine_stopped)
        try:
            self._prepare(given)
        except SitemapError as error:
            self.failure = error
        if (crawler.settings.getpriority("LOG_LEVEL") or 0) > SETTINGS_PRIORITIES["project"]:
            crawler.settings.set("LOG_LEVELS", {"scrapy": "DEBUG"}, "spider")

    def start(self, worker: SiteWorker) -> None:
        self._task = asyncio.create_task(self._run(worker))

    async def close(self) -> None:
        if self._task:
            await self._task
        if self._extra:
            await self._extra.close()

    def _prepare(self, given: Mapping[str, object]) -> None:
        settings = self._crawler.settings
        conceal_credentials(settings)
        _check_numbers(settings)
        options = self.options = load_options(given, defaults=_options_from(settings))
        check_sources(options)
        check_output(options, settings)
        _check_ca_file(settings.get("SITEMAP_CA_FILE"))
        if options.render != "off":
            from sitemapcrawl.crawl.render import configure

            configure(settings, options)
        if options.every:
            from sitemapcrawl.processes.schedule import prepare_schedule

            prepare_schedule(settings)
        elif options.workers > 1 and not self.is_helper:
            from sitemapcrawl.processes.workers import ExtraWorkers

            self._extra = ExtraWorkers(self._spider_class, options, settings, self._own)

    async def _run(self, worker: SiteWorker) -> None:
        engine = self._crawler.engine
        try:
            if self.failure:
                return
            if self.options.every:
                from sitemapcrawl.processes.schedule import run_on_schedule

                await run_on_schedule(
                    self._spider_class,
                    self.options,
                    self._crawler.settings,
                    lambda: not engine.running,
                    self._own,
                )
                return
            # Start-up's objects live for ever, and a page's die young: the collector need not walk either.
            gc.freeze()
            gc.set_threshold(50_000, 10, 10)
            self.summary = await worker.work(self._joined)
            if not self.summary.published:
                self.failure = SitemapError(self.summary.error)
        except SitemapError as error:
            self.failure = error
            self._report_failure(worker)
        except Exception as error:
            logger.exception("This is a fault in sitemapcrawl.")
            self.failure = SitemapError(
                f"Stopped by an internal error: {error!r}. Nothing more was published."
            )
            self._report_failure(worker)
        finally:
            # Closing waits for this task, so this task must not wait for it.
            mode: Literal["fast", "graceful"] = "fast" if self.failure else "graceful"
            self._closing = asyncio.create_task(engine.close_spider_async(reason="finished", mode=mode))

    def _joined(self, run: Run) -> None:
        if self._extra:
            self._extra.invite(run.id)

    def _report_failure(self, worker: SiteWorker) -> None:
        """Monitors read summary.json, which must not go on showing the last success."""
        if (
            self.is_helper
            or not hasattr(worker, "frontier")
            or worker.frontier.gate.workers > self.options.workers
        ):
            return
        from sitemapcrawl.report.write import write_report

        site = self.options.url or self.options.metacat or self.options.catalog
        with suppress(SitemapError):
            write_report(None, Summary(published=False, error=str(self.failure), site=site), self.options)

    def _set_exit_status(self) -> None:
        if not self._task:
            self.failure = self.failure or SitemapError("Interrupted before the crawl began.")
        self._crawler.stats.set_value("finish_reason_error", self.failure is not None)


def _check_numbers(settings: BaseSettings) -> None:
    for name in _NUMBERS:
        try:
            (settings.getint if name in _WHOLE_NUMBERS else settings.getfloat)(name)
        except ValueError:
            value = settings[name]
            settings.set(name, 0, settings.getpriority(name) or 0)  # lets Scrapy get as far as our message
            kind = "a whole number" if name in _WHOLE_NUMBERS else "a number"
            raise OptionError(f"Setting {name}: {value!r} is not {kind}.") from None


def _check_ca_file(path: str | None) -> None:
    try:
        if path:
            ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(path)
    except OSError:
        raise OptionError(
            f"Setting SITEMAP_CA_FILE: there is no file {path} with a certificate in PEM form."
        ) from None


def _options_from(settings: BaseSettings) -> dict[str, object]:
    """Scrapy's own ways to ask for these. An option of the same meaning wins."""
    limits = [
        settings.getint(name) for name in _LIMITS if settings.getpriority(name) and settings.getint(name)
    ]
    return {
        "concurrency": min(limits, default=None),
        "delay": settings.getfloat("DOWNLOAD_DELAY"),
        "ignore_robots": not settings.getbool("ROBOTSTXT_OBEY"),
    }
