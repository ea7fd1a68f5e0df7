"""`sitemapcrawl explain`: why a URL is or is not in the last run's sitemap."""

import argparse
from contextlib import closing

from sitemapcrawl.commands.arguments import add_option_flags, given_options, given_settings
from sitemapcrawl.options.load import load_options
from sitemapcrawl.report.explanation import explanation
from sitemapcrawl.report.recall import Recall
from sitemapcrawl.store.connect import find_store


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "typed", metavar="URL", help="in any spelling; a path or a catalog's identifier will do"
    )
    parser.epilog = "The answer rests on the last run's own options. Those given here only find its store."
    add_option_flags(parser)


def run(args: argparse.Namespace) -> int:
    options = load_options(given_options(args), needs_source=False)
    # Bytes that are not UTF-8 reach us as surrogates, which no URL parser takes.
    typed = args.typed.encode("utf-8", "surrogateescape").decode("utf-8", "replace")
    with closing(find_store(options, given_settings(args), typed)) as store:
        print(explanation(Recall(store), typed))
    return 0
