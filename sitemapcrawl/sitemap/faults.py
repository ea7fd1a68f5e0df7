"""What is wrong with a sitemap, and where."""

from typing import NamedTuple

from sitemapcrawl.errors import SitemapError

_SHOWN_CHARACTERS = 200


class Problem(NamedTuple):
    """A fault, for code that does not know which file it reads."""

    line: int
    message: str
    value: str = ""


class Fault(NamedTuple):
    name: str
    line: int  # 0 for the file as a whole
    message: str  # the same for all faults of a kind
    value: str = ""  # the text at fault

    def __str__(self) -> str:
        text = f"{self.name}:{self.line}: {self.message}" if self.line else f"{self.name}: {self.message}"
        if self.value:
            text += f": {self.value[:_SHOWN_CHARACTERS]}{'...' * (len(self.value) > _SHOWN_CHARACTERS)}"
        return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


class Unreadable(SitemapError):
    """A fault after which no more of the file can be read."""

    def __init__(self, name: str, line: int, message: str, value: str = "") -> None:
        self.fault = Fault(name, line, message, value)
        super().__init__(str(self.fault))
