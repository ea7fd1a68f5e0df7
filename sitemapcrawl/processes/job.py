"""What a process is asked to crawl, what came of it, and how both travel between processes."""

from collections.abc import Mapping
from os import PathLike, fspath
from pkgutil import resolve_name
from typing import Any

from msgspec import Struct, msgpack, structs, to_builtins

from sitemapcrawl.errors import OptionError
from sitemapcrawl.options.model import Options
from sitemapcrawl.records.summary import Summary

COMMAND_LINE = 40  # Scrapy's priority for -s
_IMPORT_PATH = 1  # the msgpack extension type for a class or a function


class Job(Struct, frozen=True):
    options: dict[str, Any]  # as the spider's arguments
    settings: dict[str, tuple[Any, int]]  # each value with its priority, laid over the project's
    spider: Any = None  # its class, if it is not the project's `site`
    result: str = ""  # the file to write the Outcome to
    by_invitation: bool = False  # wait to be told which run to join


class Outcome(Struct):
    status: int
    summary: Summary | None = None
    error: str = ""
    bad_option: bool = False


def as_arguments(options: Options, **changes: object) -> dict[str, Any]:
    """Arguments that load as these options, whatever has become of the config file since."""
    arguments: dict[str, Any] = to_builtins(structs.replace(options, config="", **changes))
    return arguments


def as_overrides(settings: Mapping[str, object]) -> dict[str, tuple[Any, int]]:
    return {name: (value, COMMAND_LINE) for name, value in settings.items()}


def encode_job(job: Job) -> bytes:
    """Raises OptionError for what a new process could not rebuild."""
    parts = {f"The setting {name}": value for name, value in job.settings.items()} | {
        "The spider": job.spider
    }
    for what, value in parts.items():
        try:
            msgpack.encode(value, enc_hook=_encode_object)
        except TypeError as error:
            raise OptionError(f"{what} cannot be passed to another process: {error}.") from None
    return msgpack.encode(job, enc_hook=_encode_object)


def decode_job(data: bytes) -> Job:
    return msgpack.decode(data, type=Job, ext_hook=lambda _, path: resolve_name(str(path, "utf-8")))


def _encode_object(value: Any) -> object:
    if isinstance(value, PathLike):
        return fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    name = getattr(value, "__qualname__", None)
    if name is None:
        raise TypeError(f"it holds a {type(value).__name__}. Put it in a settings module")
    if "<" in name or value.__module__ == "__main__":
        raise TypeError(f"{name} cannot be imported. Define it at the top level of a module")
    return msgpack.Ext(_IMPORT_PATH, f"{value.__module__}:{name}".encode())
