"""An HTTP reply, for code that knows no Scrapy."""

from collections.abc import Awaitable, Callable, Mapping
from typing import NamedTuple


class Reply(NamedTuple):
    url: str
    status: int
    headers: Mapping[bytes, list[bytes]]  # names in Title-Case, as Scrapy has them ("Etag")
    body: bytes

    def all(self, name: bytes) -> list[str]:
        return [value.decode("latin-1") for value in self.headers.get(name, ())]

    def header(self, name: bytes) -> str:
        """The header's last value, or an empty string."""
        values = self.headers.get(name)
        return values[-1].decode("latin-1") if values else ""


# One paced GET with the whole body, with no retry and no redirect followed.
# It raises LeftOut where no reply came.
Fetch = Callable[[str], Awaitable[Reply]]
