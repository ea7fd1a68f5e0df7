"""Messages from a parent to its child. The pipe's end tells the child that the parent is gone."""

import os
from contextlib import suppress


class Closed(Exception):
    pass


def send(pipe: int, message: bytes) -> None:
    data = len(message).to_bytes(4) + message
    with suppress(BrokenPipeError):  # a dead child is noticed by its exit status
        while data:
            data = data[os.write(pipe, data) :]


def receive(pipe: int) -> bytes:
    """Raises Closed once the parent is gone."""
    return _read(pipe, int.from_bytes(_read(pipe, 4)))


def _read(pipe: int, size: int) -> bytes:
    data = b""
    while len(data) < size:
        if not (more := os.read(pipe, size - len(data))):
            raise Closed
        data += more
    return data
