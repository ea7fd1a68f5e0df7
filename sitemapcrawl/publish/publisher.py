"""Publishes a ledger's listed URLs to the option `output`."""

import sqlite3
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from sitemapcrawl.errors import OptionError, SitemapError
from sitemapcrawl.options.model import Options
from sitemapcrawl.publish.folder import Folder
from sitemapcrawl.publish.survey import Survey, index_limit
from sitemapcrawl.publish.target import Target
from sitemapcrawl.records.outcome import Publication
from sitemapcrawl.records.site import Site
from sitemapcrawl.store.base import Evicted, Store


def check_output(options: Options, settings: Mapping[str, Any]) -> None:
    """Raise OptionError now, and not after the crawl, if `output` cannot be published to. Writes nothing."""
    if options.output == "-":
        return
    try:
        target = _open_target(options, settings)
        try:
            target.probe()
            index_limit(target, options)
        finally:
            target.close(sweep=False)
    except OSError as error:
        raise OptionError(f"Option output: {_trouble(options, error)}") from error


def publish(
    ledger: sqlite3.Connection,
    store: Store,
    options: Options,
    site: Site,
    now: float,
    still_leading: Callable[[], bool],
    settings: Mapping[str, Any],
) -> Publication:
    """Fill the ledger's `changes` and `placements`, and swap the files in unless the guard refuses.

    Raises SitemapError if they are invalid or cannot be written, and Evicted if the lead is lost.
    After an error, `placements` means nothing.
    """
    from sitemapcrawl.publish.edition import Edition  # check_output has no need of the XML code

    try:
        edition = Edition(ledger, store, options, site, now, still_leading)
        if options.output == "-":
            return edition.to_stream(sys.stdout.buffer, "standard output")
        target = _open_target(options, settings)
        evicted = False
        try:
            elsewhere = store.shared and isinstance(target, Folder)
            return edition.to_target(target, Survey(target, options), elsewhere=elsewhere)
        except Evicted:
            evicted = True  # what else is staged may be the new leader's
            raise
        finally:
            target.close(sweep=not evicted)
    except OSError as error:
        raise SitemapError(f"Publishing failed: {_trouble(options, error)}") from error


def _open_target(options: Options, settings: Mapping[str, Any]) -> Target:
    if not options.output.startswith("s3://"):
        return Folder(Path(options.output), options.index_name)
    try:
        from sitemapcrawl.publish.s3 import Bucket
    except ImportError as error:
        raise OptionError('Option output: s3:// needs boto3. Run: pip install "sitemapcrawl[s3]"') from error
    return Bucket(options.output, settings)


def _trouble(options: Options, error: OSError) -> str:
    cause = (error.strerror or str(error)).rstrip(".")
    if options.output == "-":
        return f"cannot write to standard output: {cause}."
    if options.output.startswith("s3://"):
        advice = (
            "Check the bucket's name, the credentials, and AWS_ENDPOINT_URL if the server is not Amazon's."
        )
    else:
        advice = "It must be a folder that this user may write to, on a disk with room."
    return f"cannot write to {options.output}: {cause}. {advice}"
