"""From what a user typed, on the command line and in the TOML file, to validated Options."""

import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from os import PathLike, fspath
from pathlib import Path
from typing import Any

import msgspec
from msgspec import inspect, structs

from sitemapcrawl.errors import OptionError
from sitemapcrawl.options.checks import PORTAL_WORDS, check_options
from sitemapcrawl.options.model import Options, UrlRule

FIELDS = {field.name: field for field in structs.fields(Options)}
LISTS = frozenset(name for name, field in FIELDS.items() if field.default == ())
FLAGS = frozenset(name for name, field in FIELDS.items() if isinstance(field.default, bool))
PATTERNS = frozenset({"allow", "deny"})  # a comma is part of a regular expression

# Workers of one run may differ in these.
_PRIVATE_TO_A_WORKER = frozenset({"config", "state", "report", "concurrency", "delay", "workers", "every"})
_TRUTH = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)


def load_options(
    given: Mapping[str, object], *, defaults: Mapping[str, object] | None = None, needs_source: bool = True
) -> Options:
    """Raises OptionError, naming the option and the nearest valid name or value."""
    values = _named(given)
    if config := values.get("config"):
        values = _named(_read_toml(Path(_converted("config", config)))) | values
    values = _named(defaults or {}) | values
    if values.get("metacat"):
        values.setdefault("index_name", "sitemap_index.xml")
    options = Options(**{name: _converted(name, value) for name, value in values.items()})
    if needs_source and not (options.url or options.metacat or options.catalog):
        raise OptionError("There is nothing to crawl. Give the site's address: url=https://example.com")
    check_options(options)
    return options


def result_options(options: Options) -> dict[str, str]:
    """The options that shape the result, on which all workers of a run must agree."""
    return {
        name: msgspec.json.encode(getattr(options, name)).decode()
        for name in FIELDS
        if name not in _PRIVATE_TO_A_WORKER
    }


def suggestion(word: str, valid: Iterable[str]) -> str:
    nearest = get_close_matches(word.lower(), list(valid), n=1, cutoff=0)
    return f" Did you mean {nearest[0]!r}?" if nearest else ""


def _named(given: Mapping[str, object]) -> dict[str, object]:
    values = {name.lower().replace("-", "_"): value for name, value in given.items() if value is not None}
    for name in values.keys() - FIELDS.keys():
        raise OptionError(f"Unknown option {name!r}.{suggestion(name, FIELDS)}")
    return values


def _read_toml(path: Path) -> dict[str, object]:
    import tomllib

    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise OptionError(f"Option config: cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise OptionError(f"Option config: {path} is not UTF-8. Save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        hint = " Put regular expressions in single quotes." if "\\" in str(error) else ""
        raise OptionError(f"Option config: {path} is not valid TOML: {error}.{hint}") from None


def _converted(name: str, value: object) -> Any:
    field = FIELDS[name]
    if isinstance(value, PathLike):
        value = fspath(value)
    _check_text(name, value)
    if name == "rules":
        _check_rule_names(value)
    elif name in PATTERNS and isinstance(value, str):
        value = [value] if value else []
    elif name in LISTS and isinstance(value, str):
        value = [part.strip() for part in value.split(",") if part.strip()]
    elif name in FLAGS and isinstance(value, str):
        value = _TRUTH.get(value.strip().lower(), value)
    elif field.default == "" and type(value) is int:
        value = str(value)
    elif isinstance(value, str) and value.lower() in (
        PORTAL_WORDS if name == "portal" else _choices(field.type)
    ):
        value = value.lower()
    elif name == "priority" and isinstance(value, str) and re.fullmatch(r"\d*\.?\d+", value):
        value = float(value)
    try:
        return msgspec.convert(value, field.type, strict=False)
    except msgspec.ValidationError as error:
        raise OptionError(f"Option {name}: {_fault(name, value, error)}") from None


def _fault(name: str, value: object, error: msgspec.ValidationError) -> str:
    choices = _choices(FIELDS[name].type)
    if name in FLAGS:
        return f"{value!r} is neither true nor false."
    if name == "priority":
        return f"{value!r} is neither a number from 0 to 1 nor 'auto'."
    if choices:
        return f"{value!r} is not one of {', '.join(choices)}.{suggestion(str(value), choices)}"
    expected = str(error).replace("`int | null`", "`int`").replace("`int`", "a whole number")
    expected = expected.replace("`float`", "a number").replace(", got `str`", "")
    return f"{expected}." if name == "rules" else f"{value!r} will not do. {expected}."


def _check_text(name: str, value: object) -> None:
    """A command line's bytes that are not UTF-8 reach us as surrogates, which the store cannot keep."""
    for text in value if isinstance(value, list | tuple) else [value]:
        if isinstance(text, str) and re.search(r"[\ud800-\udfff]", text):
            raise OptionError(f"Option {name}: it holds bytes that are not UTF-8.")


def _check_rule_names(rules: object) -> None:
    if not isinstance(rules, list | tuple):
        raise OptionError("Option rules: write them in the config file, each under [[rules]].")
    valid = UrlRule.__struct_fields__
    for number, rule in enumerate(rules, 1):
        for name in rule.keys() - set(valid) if isinstance(rule, dict) else ():
            # TOML gives a key that comes after [[rules]] to that rule.
            hint = (
                " Move that option above the first [[rules]]." if name in FIELDS else suggestion(name, valid)
            )
            raise OptionError(f"Option rules: rule {number} has the unknown key {name!r}.{hint}")


def _choices(annotation: object) -> list[str]:
    info = inspect.type_info(annotation)
    if isinstance(info, inspect.Metadata):
        info = info.type
    members = info.types if isinstance(info, inspect.UnionType) else (info,)
    return [str(value) for one in members if isinstance(one, inspect.LiteralType) for value in one.values]
