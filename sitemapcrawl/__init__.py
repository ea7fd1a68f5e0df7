"""Crawl a site and publish its XML sitemaps."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sitemapcrawl.api import generate
    from sitemapcrawl.errors import OptionError, SitemapError
    from sitemapcrawl.records.summary import Summary

__all__ = ["OptionError", "SitemapError", "Summary", "generate"]
__version__ = "0.1.0"

# Imported on first use, because every command and every worker starts by importing this package.
_MODULES = {
    "generate": "api",
    "OptionError": "errors",
    "SitemapError": "errors",
    "Summary": "records.summary",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return [*globals(), *_MODULES]
