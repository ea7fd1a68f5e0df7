"""`sitemapcrawl normalize`: each URL as a crawl would spell it, or why it would be skipped."""

import argparse
import sys
from collections.abc import Callable
from functools import lru_cache

from msgspec.structs import replace

from sitemapcrawl.commands.arguments import add_option_flags, given_options
from sitemapcrawl.options.load import load_options
from sitemapcrawl.records.reasons import Reason
from sitemapcrawl.report.text import printable_lines
from sitemapcrawl.urls.normalize import origin_of
from sitemapcrawl.urls.scope import Scope
from sitemapcrawl.urls.site import build_site, typed_url


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("urls", nargs="*", metavar="URL", help="read from standard input if none is given")
    parser.add_argument(
        "--show-state",
        action="store_true",
        help="print a portal URL's state before and after the style sheet",
    )
    add_option_flags(parser)


def run(args: argparse.Namespace) -> int:
    options = load_options(given_options(args), needs_source=False)

    @lru_cache(maxsize=256)
    def scope_of(origin: str) -> Scope:
        """Without `url`, each URL is judged as part of its own site."""
        own = replace(options, url=options.url or origin)
        return Scope(own, build_site(own))

    stdin = open(sys.stdin.fileno(), encoding="utf-8-sig", errors="replace", closefd=False)  # noqa: SIM115
    for line in args.urls or stdin:
        if text := line.strip():
            print(_normalized(text, options.url, scope_of, args.show_state))
    return 0


def _normalized(text: str, site_url: str, scope_of: Callable[[str], Scope], show_state: bool) -> str:
    try:
        url = text if site_url and text.startswith("/") else typed_url(text)
    except ValueError as error:
        return f"skip: {Reason.OUT_OF_SCOPE if 'http' in str(error) else Reason.INVALID_URL}"
    scope = scope_of("" if site_url else origin_of(url))
    link = scope.judge(url)
    line = f"skip: {link.reason}" if link.reason else link.url
    if show_state and scope.is_portal(url) and (states := scope.portal.states(url)):
        before, after = (printable_lines(xml.strip()) for xml in states)
        return f"Before:\n{before}\nAfter:\n{after}\n{line}"
    return line
