"""A cache that is bounded by the size of what it holds, as one state may be a thousand times another."""

from typing import Generic, TypeVar

T = TypeVar("T")

# Of XML text, whose tree is many times larger. It need only outlast one page's links.
MOST_BYTES = 50_000


class Recent(Generic[T]):
    def __init__(self) -> None:
        self._values: dict[str, T] = {}
        self._bytes = 0

    def get(self, key: str) -> T | None:
        return self._values.get(key)

    def put(self, key: str, value: T, size: int) -> None:
        if self._bytes + size > MOST_BYTES:
            self._values, self._bytes = {}, 0
        if size <= MOST_BYTES:
            self._values[key] = value
            self._bytes += size
