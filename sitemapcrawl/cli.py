"""The `sitemapcrawl` command. Each subcommand is a module of `commands`, imported only when it is called."""

import argparse
import os
import sys
from importlib import import_module

from sitemapcrawl import __version__
from sitemapcrawl.commands.arguments import flag_of, with_flag_values
from sitemapcrawl.errors import OptionError, SitemapError
from sitemapcrawl.options.load import FIELDS, suggestion
from sitemapcrawl.report.text import printable_lines
from sitemapcrawl.store.base import Unavailable

COMMANDS = {
    "crawl": "crawl a site and publish its sitemap",
    "normalize": "print each URL as a crawl would spell it, with no request",
    "explain": "say why a URL is or is not in the last sitemap",
    "status": "show a running crawl, or the result of the last one",
    "check": "validate any sitemap or index",
}


def main() -> int:
    words = with_flag_values(sys.argv[1:])
    parser = argparse.ArgumentParser(
        prog="sitemapcrawl", description="Crawl a site and publish its sitemaps."
    )
    parser.add_argument("--version", action="version", version=f"sitemapcrawl {__version__}")
    subparsers = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, purpose in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=purpose, description=purpose, allow_abbrev=False)
        if words[:1] == [name]:
            command = import_module(f"sitemapcrawl.commands.{name}")
            command.add_arguments(subparser)
    args, unknown = parser.parse_known_args(words or ["--help"])
    try:
        if unknown:
            raise _unknown(unknown[0])
        return int(command.run(args))
    except (SitemapError, Unavailable) as error:
        print(printable_lines(str(error)), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader has all it wants, as `head` does. This keeps Python from complaining at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1


def _unknown(word: str) -> OptionError:
    if not word.startswith("-"):
        return OptionError(f"Unexpected argument {word!r}. Options are written as --name value.")
    flag = word.partition("=")[0]
    return OptionError(f"Unknown option {flag!r}.{suggestion(flag, map(flag_of, FIELDS))}")


if __name__ == "__main__":
    sys.exit(main())
