"""`workers=N`: the other N - 1 processes of a crawl on this machine."""

import asyncio
import logging
import signal
from collections.abc import Mapping
from importlib import import_module
from os import fspath

from scrapy import Spider
from scrapy.settings import BaseSettings

from sitemapcrawl.errors import OptionError
from sitemapcrawl.options.model import Options
from sitemapcrawl.processes.inherit import inherited_job, share_log_file
from sitemapcrawl.processes.job import Job, as_arguments, encode_job
from sitemapcrawl.processes.launcher import Child, can_fork, describe_exit, end_all, fork, spawn

logger = logging.getLogger(__name__)

REPLACEMENTS_PER_WORKER = 5
_WATCH_SECONDS = 0.2
# The run's own results, and a request to stop.
_MEANT_TO_END = (0, 1, -signal.SIGINT, -signal.SIGTERM)


class ExtraWorkers:
    """Starts the children at once. Build it before any store is opened, since they may be forks.

    `own` holds the arguments that a subclass of the spider takes besides the options.
    Raises OptionError, before it starts any, if the settings cannot be shared.
    """

    def __init__(
        self,
        spider_class: type[Spider],
        options: Options,
        settings: BaseSettings,
        own: Mapping[str, object] | None = None,
    ) -> None:
        self._spider_class = spider_class
        self._arguments = {**as_arguments(options, workers=1), **(own or {})}
        self._settings = settings
        self._children: list[Child] = []
        self._numbered = 1  # this process is worker 1
        self._watcher: asyncio.Task[None] | None = None
        if options.workers > 1:
            share_log_file(settings)
            if can_fork():
                import_module("aiohttp")  # or each fork would import it for itself, and start so much later
        for _ in range(options.workers - 1):
            job = self._next_job()
            encode_job(job)  # a replacement is never a fork, so find out now if it could not start
            self._children.append(fork(job, self._children) if can_fork() else spawn(job))

    def invite(self, run_id: int) -> None:
        """Let the children join the run. Call it in the event loop."""
        if self._children and not self._watcher:
            invitation = b"%d" % run_id
            for child in self._children:
                child.send(invitation)
            self._watcher = asyncio.create_task(self._replace_the_dead(invitation))

    async def close(self) -> None:
        if self._watcher:
            self._watcher.cancel()
        await end_all(self._children)

    def _next_job(self) -> Job:
        self._numbered += 1
        feeds = {
            feed_of_worker(fspath(uri), self._numbered): feed
            for uri, feed in self._settings.getdict("FEEDS").items()
        }
        changes = {"SITEMAP_HELPER": True, "FEEDS": feeds}
        return inherited_job(self._spider_class, self._arguments, self._settings, changes, by_invitation=True)

    async def _replace_the_dead(self, invitation: bytes) -> None:
        spare = REPLACEMENTS_PER_WORKER * len(self._children)
        while self._children:
            await asyncio.sleep(_WATCH_SECONDS)
            for child in list(self._children):
                if (status := child.poll()) is None:
                    continue
                self._children.remove(child)
                if status in _MEANT_TO_END:
                    continue
                sequel = (
                    "Starting another." if spare else "Too many have died, so the crawl goes on without it."
                )
                logger.warning("Worker process %d %s. %s", child.pid, describe_exit(status), sequel)
                if spare:
                    spare -= 1
                    self._children.append(spawn(self._next_job()))
                    self._children[-1].send(invitation)


def feed_of_worker(uri: str, number: int) -> str:
    """Each process writes a feed of its own: pages.jsonl, pages.worker2.jsonl, and so on."""
    if uri in ("-", "stdout:"):
        raise OptionError(
            "Option workers: several processes cannot share a feed on standard output. Name a file."
        )
    folder, slash, name = uri.rpartition("/")
    stem, dot, extensions = name.partition(".")
    return f"{folder}{slash}{stem}.worker{number}{dot}{extensions}"
