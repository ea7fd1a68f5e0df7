"""What a user sees: progress while the crawl runs, and the summary or the failure at its end."""

import asyncio
import logging
import shutil
import sys
from typing import TextIO

from scrapy import signals
from scrapy.crawler import Crawler

from sitemapcrawl.component import SiteComponent
from sitemapcrawl.report.text import printable_lines, summary_text

logger = logging.getLogger("sitemapcrawl")
_ERASE_LINE = "\r\x1b[K"


class Console(SiteComponent):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        settings = crawler.settings
        self._to_file = bool(settings.get("LOG_FILE"))
        self._quiet = not settings.getbool("LOG_ENABLED")
        self._is_live = sys.stderr.isatty() and not self._quiet and not self._to_file
        self._interval = 0.2 if self._is_live else settings.getfloat("SITEMAP_PROGRESS_INTERVAL")
        self._timer: asyncio.TimerHandle | None = None
        self._line_shown = False
        if not self.spider.job.is_helper:
            crawler.signals.connect(self._begin, signals.engine_started)
            crawler.signals.connect(self._end, signals.engine_stopped)

    def _begin(self) -> None:
        for handler in logging.root.handlers if self._is_live else ():
            handler.addFilter(self._make_room)
        self._timer = asyncio.get_running_loop().call_later(self._interval, self._tick)

    def _tick(self) -> None:
        if line := self._progress():
            if self._is_live:
                sys.stderr.write(_ERASE_LINE + line[: shutil.get_terminal_size().columns - 1])
                sys.stderr.flush()
                self._line_shown = True
            else:
                logger.info(line)
        self._timer = asyncio.get_running_loop().call_later(self._interval, self._tick)

    def _progress(self) -> str:
        worker = self.spider.worker
        if not hasattr(worker, "frontier"):
            return ""
        frontier = worker.frontier
        counts = frontier.counts
        if worker.publishing:
            return "Writing the sitemap and the report"
        if not worker.crawling:
            return "Stopping" if frontier.stopping else "Reading robots.txt and the start page"
        line = f"{counts.done:,} URLs done, {counts.waiting + counts.claimed:,} to go, {frontier.rate:,.1f} a second"
        if frontier.gate.workers > 1:
            line += f" here, {frontier.gate.workers} workers"
        return line + (", waiting as the site asks (Retry-After)" if frontier.gate.paused else "")

    def _make_room(self, record: logging.LogRecord | None = None) -> bool:
        if self._line_shown:
            sys.stderr.write(_ERASE_LINE)
            sys.stderr.flush()
            self._line_shown = False
        return True

    def _end(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._make_room()
        summary, failure = self.spider.summary, self.spider.failure
        if summary and summary.published:
            feeds = self.crawler.settings.getdict("FEEDS")
            stdout_has_data = self.spider.options.output == "-" or "stdout:" in feeds
            self._say(summary_text(summary), logging.INFO, sys.stderr if stdout_has_data else sys.stdout)
        elif summary:
            self._say(summary_text(summary), logging.ERROR, sys.stderr)
        elif failure:
            self._say(printable_lines(str(failure)), logging.ERROR, sys.stderr)

    def _say(self, text: str, level: int, stream: TextIO) -> None:
        if self._to_file:
            logger.log(level, "\n%s", text)
        if not self._quiet or level >= logging.ERROR:
            print(text, file=stream, flush=True)
