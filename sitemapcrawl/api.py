"""The main job, from Python."""

from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from sitemapcrawl.errors import OptionError, SitemapError
from sitemapcrawl.options.load import load_options
from sitemapcrawl.processes.job import Job, Outcome, as_arguments, as_overrides
from sitemapcrawl.processes.launcher import describe_exit, spawn
from sitemapcrawl.records.summary import Summary


def generate(
    url: str | None = None, *, settings: Mapping[str, object] | None = None, **options: object
) -> Summary:
    """Crawl a site, publish its sitemap, and return the run's summary.

    `options` are those of `sitemapcrawl crawl`, and `settings` are Scrapy's. The crawl runs in a child
    process, so this can be called again, from any thread, and beside a running event loop.

    Raises OptionError for a bad option, and SitemapError if nothing was published. The error's `summary`
    is that of the refused run, if there is one.
    """
    loaded = load_options({"url": url, **options})
    if loaded.every:
        raise OptionError("Option every: generate() does one run and returns. Call it again for the next.")
    with TemporaryDirectory(prefix="sitemapcrawl-") as folder:
        result = Path(folder) / "outcome.json"
        child = spawn(Job(as_arguments(loaded), as_overrides(settings or {}), result=str(result)))
        try:
            status = child.wait()
        finally:
            child.end()
        if not result.exists():
            raise SitemapError(
                f"The crawl's process {describe_exit(status)}. Call generate() again to resume."
            )
        outcome = msgspec.json.decode(result.read_bytes(), type=Outcome)
    if outcome.status == 0 and outcome.summary:
        return outcome.summary
    cause = outcome.error or (outcome.summary and outcome.summary.error)
    error = (OptionError if outcome.bad_option else SitemapError)(
        cause or "The crawl stopped before it published. Call generate() again to resume."
    )
    error.summary = outcome.summary
    raise error
