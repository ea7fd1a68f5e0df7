"""`sitemapcrawl crawl`: the main job."""

import argparse

from sitemapcrawl.commands.arguments import add_option_flags, given_options, given_settings
from sitemapcrawl.processes.startup import uncollected


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("url", nargs="?", metavar="URL", help="where the crawl starts")
    add_option_flags(parser)


def run(args: argparse.Namespace) -> int:
    with uncollected():
        from sitemapcrawl.processes.local import run_crawl

    options = given_options(args) | ({"url": args.url} if args.url else {})
    return run_crawl(options, given_settings(args))
