"""An HTTP reply, for code that knows no Scrapy."""

from collections.abc import Awaitable, Callable, Iterable, Mapping
from typing import NamedTuple


class Reply(NamedTuple):
    url: str
    status: int
    headers: Mapping[bytes, list[bytes]]  # names in Title-Case ("Etag")
    body: bytes

    def all(self, name: bytes) -> list[str]:
        return [value.decode("latin-1") for value in self.headers.get(name, ())]

    def header(self, name: bytes) -> str:
        """The header's last value, or an empty string."""
        values = self.headers.get(name)
        return values[-1].decode("latin-1") if values else ""


def grouped_headers(lines: Iterable[tuple[bytes, bytes]]) -> dict[bytes, list[bytes]]:
    headers: dict[bytes, list[bytes]] = {}
    for name, value in lines:
        headers.setdefault(name.title(), []).append(value)
    return headers


# One paced GET with the whole body, with no retry and no redirect followed.
# It raises LeftOut where no reply came.
Fetch = Callable[[str], Awaitable[Reply]]
