"""`every`: one child process for each run, one after another."""

import asyncio
import logging
import time
from collections.abc import Callable, Mapping
from datetime import datetime

from scrapy import Spider
from scrapy.settings import BaseSettings

from sitemapcrawl.options.model import Options
from sitemapcrawl.policy.run_names import scheduled_name
from sitemapcrawl.policy.schedule import parse_every
from sitemapcrawl.processes.inherit import inherited_job, share_log_file
from sitemapcrawl.processes.job import Job, as_arguments
from sitemapcrawl.processes.launcher import describe_exit, end_all, spawn

logger = logging.getLogger(__name__)

_WATCH_SECONDS = 0.1
_FEEDS_OF_RUNS = "SITEMAP_FEEDS_OF_RUNS"


def prepare_schedule(settings: BaseSettings) -> None:
    """Call it before the settings freeze. The feeds are the runs' to write; this process would empty them."""
    settings.set(_FEEDS_OF_RUNS, settings.getdict("FEEDS"), "cmdline")
    settings.set("FEEDS", {}, "cmdline")
    share_log_file(settings)


async def run_on_schedule(
    spider_class: type[Spider],
    options: Options,
    settings: BaseSettings,
    stopping: Callable[[], bool],
    own: Mapping[str, object] | None = None,
) -> None:
    """Returns once `stopping()` is true and the last run has ended. `own` is as for ExtraWorkers."""
    schedule = parse_every(options.every)
    feeds = settings.getdict(_FEEDS_OF_RUNS)
    # Machines that share a named run must agree on its times, whenever each of them started.
    anchor = 0.0 if options.run else time.time()
    while not stopping():
        started = time.time()
        name = options.run and scheduled_name(options.run, schedule.latest(started, anchor))
        arguments = {**as_arguments(options, every="", run=name), **(own or {})}
        outcome = await _run_once(
            inherited_job(spider_class, arguments, settings, {"FEEDS": feeds}), stopping
        )
        if stopping():
            return
        due = schedule.following(max(started, time.time()), anchor)
        when = datetime.fromtimestamp(due).astimezone().strftime("%Y-%m-%d %H:%M:%S %Z")
        if outcome:
            logger.warning("This run %s. The next is at %s.", outcome, when)
        else:
            logger.info("The next run is at %s.", when)
        # By the wall clock, which goes on while a machine sleeps.
        while time.time() < due and not stopping():
            await asyncio.sleep(_WATCH_SECONDS)


async def _run_once(job: Job, stopping: Callable[[], bool]) -> str:
    """What went wrong, or an empty string."""
    try:
        child = spawn(job)
    except OSError as error:
        return f"could not start: {error.strerror}"
    try:
        while child.poll() is None and not stopping():
            await asyncio.sleep(_WATCH_SECONDS)
    finally:
        await end_all([child])
    status = child.wait()
    return describe_exit(status) if status else ""
