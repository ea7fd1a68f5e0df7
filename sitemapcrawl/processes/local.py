"""Runs a crawl in this process, as `scrapy crawl site` does. It can be done once in a process."""

import os
from collections.abc import Mapping

from scrapy.crawler import AsyncCrawlerProcess
from scrapy.settings import Settings

from sitemapcrawl.errors import OptionError
from sitemapcrawl.options.load import load_options
from sitemapcrawl.processes.job import Job, Outcome, as_overrides
from sitemapcrawl.spiders.site import SiteSpider


def run_crawl(options: Mapping[str, object], settings: Mapping[str, object]) -> int:
    """Returns the exit status. Raises OptionError."""
    load_options(options)
    return run_job(Job(dict(options), as_overrides(settings))).status


def project_settings() -> Settings:
    """Ours, under those of the user's SCRAPY_SETTINGS_MODULE.

    No scrapy.cfg is looked for: one that happens to lie above the current folder may be any project's.
    """
    settings = Settings()
    settings.setmodule("sitemapcrawl.settings", "project")
    if module := os.environ.get("SCRAPY_SETTINGS_MODULE"):
        try:
            settings.setmodule(module, "project")
        except ImportError as error:
            raise OptionError(f"SCRAPY_SETTINGS_MODULE: cannot import {module}: {error}.") from None
    return settings


def run_job(job: Job) -> Outcome:
    """Raises OptionError for settings that Scrapy cannot start with."""
    settings = project_settings()
    for name, (value, priority) in job.settings.items():
        settings.set(name, value, priority)
    try:
        process = AsyncCrawlerProcess(settings)
    except OSError as error:
        if not (settings["LOG_FILE"] and error.filename):
            raise
        raise OptionError(f"Setting LOG_FILE: cannot write {error.filename}: {error.strerror}.") from None
    own_spider = SiteSpider.name if SiteSpider.name in process.spider_loader.list() else SiteSpider
    crawler = process.create_crawler(job.spider or own_spider)
    task = process.crawl(crawler, **job.options)
    process.start()
    failure = getattr(crawler.spider, "failure", None)
    if not task.cancelled() and (crash := task.exception()):
        raise crash
    failed = task.cancelled() or crawler.stats.get_value("finish_reason_error")
    return Outcome(
        status=1 if failed else 0,
        summary=getattr(crawler.spider, "summary", None),
        error=str(failure or ""),
        bad_option=isinstance(failure, OptionError),
    )
