"""The options as command-line flags, made from the options model."""

import argparse
import re

from sitemapcrawl.errors import OptionError
from sitemapcrawl.options.describe import describe_options
from sitemapcrawl.options.load import FIELDS, FLAGS, LISTS, PATTERNS


def flag_of(option: str) -> str:
    return "--" + option.replace("_", "-")


def add_option_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("options of a crawl")
    for name, default, meaning in describe_options():
        if name == "rules":
            continue
        flag = flag_of(name)
        text = (f"{meaning} Default: {default}." if default else meaning).replace("`", "").replace("%", "%%")
        if name in FLAGS:
            # A bare --gzip is true; the value is for overriding the config file.
            group.add_argument(
                flag, dest=f"option_{name}", nargs="?", const="true", metavar="BOOL", help=text
            )
        else:
            action = "append" if name in LISTS else "store"
            group.add_argument(flag, dest=f"option_{name}", action=action, metavar="VALUE", help=text)
    parser.add_argument(
        "-s", dest="settings", action="append", default=[], metavar="NAME=VALUE", help="A Scrapy setting."
    )


def with_flag_values(words: list[str]) -> list[str]:
    """Spell out a bare --gzip, so that argparse does not take the URL after it for its value."""
    flags = set(map(flag_of, FLAGS))
    return [
        f"{word}=true" if word in flags and re.search(r"[.:/]", after) else word
        for word, after in zip(words, [*words[1:], ""], strict=False)
    ]


def given_options(args: argparse.Namespace) -> dict[str, object]:
    given = {name: value for name in FIELDS if (value := getattr(args, f"option_{name}", None)) is not None}
    return {name: ",".join(value) if name in LISTS - PATTERNS else value for name, value in given.items()}


def given_settings(args: argparse.Namespace) -> dict[str, object]:
    if not all("=" in pair for pair in args.settings):
        raise OptionError("Write a setting as -s NAME=VALUE.")
    return dict(pair.split("=", 1) for pair in args.settings)
