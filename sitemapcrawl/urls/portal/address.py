"""What each kind of portal makes of one of its URLs."""

from collections.abc import Callable
from typing import NamedTuple

from sitemapcrawl.urls.portal.document import Element


class Address(NamedTuple):
    document: Element
    build: Callable[[Element], str]  # the same URL with another state in it
    action: str = ""  # what shows that it runs an action or fetches a resource
    opaque: str = ""  # the part that is not understood
    # What tells pages apart besides the state. Empty where the reduced URL can serve as the key.
    place: str = ""


def with_query(path: str, pairs: list[str]) -> str:
    return f"{path}?{'&'.join(pairs)}" if pairs else path
