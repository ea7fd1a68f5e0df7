"""The options in words, for --help and the docs. Run as a module, it prints the docs' table."""

from typing import NamedTuple, get_args

from sitemapcrawl.options.load import FIELDS


class Description(NamedTuple):
    name: str
    default: str
    meaning: str


def describe_options() -> list[Description]:
    descriptions = []
    for name, field in FIELDS.items():
        about = get_args(field.type)[-1]
        default = "" if field.default in ("", (), None) else f"`{str(field.default).lower()}`"
        descriptions.append(Description(name, about.extra["default"] or default, about.description))
    return descriptions


def options_table() -> str:
    rows = [f"| `{name}` | {default} | {meaning} |" for name, default, meaning in describe_options()]
    return "\n".join(["| Option | Default | Meaning |", "|---|---|---|", *rows])


if __name__ == "__main__":
    print(options_table())
