"""`sitemapcrawl check`: validates anyone's sitemap or index."""

import argparse
import time
from collections import Counter
from collections.abc import Iterable
from contextlib import closing
from os.path import isfile
from pathlib import Path

from sitemapcrawl.check.across import Across
from sitemapcrawl.check.files import Disk, Unavailable
from sitemapcrawl.check.walk import Files, Walk
from sitemapcrawl.check.web import Web
from sitemapcrawl.errors import SitemapError
from sitemapcrawl.report.text import plural, printable
from sitemapcrawl.sitemap.faults import Fault
from sitemapcrawl.sitemap.values import OUTSIDE_FOLDER
from sitemapcrawl.urls.site import typed_url

SHOWN_OF_A_KIND = 20
_INDEX_NAMES = ("sitemap.xml", "sitemap_index.xml")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "source", metavar="PATH_OR_URL", help="a sitemap or an index, gzip too, or its folder"
    )
    parser.add_argument("--location", metavar="URL", help="where the file will be served, if not where it is")
    parser.add_argument(
        "--submitted",
        action="store_true",
        help="robots.txt or Search Console names it, so it may list another host or folder",
    )
    parser.add_argument(
        "--all", action="store_true", help=f"print more than {SHOWN_OF_A_KIND} faults of a kind"
    )


def run(args: argparse.Namespace) -> int:
    files = _files(args.source, args.location and _url(args.location))
    with closing(Across()) as across:
        walk = Walk(files, across, now=time.time(), submitted=args.submitted)
        try:
            kinds = _print_faults(walk.faults(), every_one=args.all)
        except Unavailable as error:
            raise SitemapError(f"Cannot check {args.source}: {error}.") from None
    if any(OUTSIDE_FOLDER in message for message in kinds):
        print(
            "A sitemap that robots.txt names may list its whole host. If this one is named, add --submitted."
        )
    found = plural(kinds.total(), "fault") if kinds else "No faults"
    print(f"{found} in {plural(len(across.files), 'file')} with {plural(across.entries, 'URL')}.")
    return 1 if kinds else 0


def _files(source: str, location: str | None) -> Files:
    if source.lower().startswith(("http://", "https://")):
        return Web(_url(source), location)
    path = Path(source)
    return Disk(next(filter(isfile, (path / name for name in _INDEX_NAMES)), path), location)


def _url(text: str) -> str:
    try:
        return typed_url(text)
    except ValueError:
        raise SitemapError(f"{text!r} is not a valid http or https URL.") from None


def _print_faults(faults: Iterable[Fault], *, every_one: bool) -> Counter[str]:
    kinds: Counter[str] = Counter()
    for fault in faults:
        kinds[fault.message] += 1
        if every_one or kinds[fault.message] <= SHOWN_OF_A_KIND:
            print(fault)
    for message, count in kinds.items():
        if not every_one and count > SHOWN_OF_A_KIND:
            print(printable(f"... and {count - SHOWN_OF_A_KIND:,} more, which --all prints: {message}"))
    return kinds
