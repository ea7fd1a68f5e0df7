"""Importing faster at the start of a crawl's process."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def uncollected() -> Iterator[None]:
    """What imports make lives for ever, yet the collector would spend a seventh of their time on it."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
