"""Whose the files at the target are, and which names are free."""

import re
from collections.abc import Collection, Iterator
from itertools import count

from sitemapcrawl.errors import OptionError
from sitemapcrawl.options.model import Options
from sitemapcrawl.publish.target import Target
from sitemapcrawl.sitemap.marker import marked_limit

PAGES = "sitemap"
NEWS = "sitemap-news"
_NUMBERED = re.compile(rf"({PAGES}|{NEWS})([1-9][0-9]*)\.xml(?:\.gz)?")


def page_file_number(name: str) -> int | None:
    """3 for sitemap3.xml or sitemap3.xml.gz; None for any other kind of file."""
    found = _NUMBERED.fullmatch(name)
    return int(found[2]) if found and found[1] == PAGES else None


def index_limit(target: Target, options: Options, *, claim_empty: bool = False) -> int | None:
    """The max_urls_per_file of our published index, or None if there is none. A foreign one is an error."""
    head = target.head(options.index_name)
    if head is None or (claim_empty and not head):
        return None
    limit = marked_limit(head, options.index_name, options.index_name)
    if limit is None:
        raise OptionError(
            f"{options.output.rstrip('/')}/{options.index_name} was not written by sitemapcrawl, so it is "
            "left as it is. Move it away, or set index_name or output to publish beside it."
        )
    return limit


class Survey:
    def __init__(self, target: Target, options: Options, *, claim_empty: bool = False) -> None:
        self.limit = index_limit(target, options, claim_empty=claim_empty)
        self.ours = {options.index_name} if self.limit else set()
        self._foreign = {options.index_name}  # even where it looks like a numbered file
        self._suffix = ".xml.gz" if options.gzip else ".xml"
        for name in target.names():
            if _NUMBERED.fullmatch(name) and name != options.index_name:
                marked = marked_limit(target.head(name) or b"", name, options.index_name)
                (self.ours if marked else self._foreign).add(name)

    def name(self, stem: str, number: int) -> str | None:
        """Today's name for a numbered file, or None where someone else has the number."""
        name = f"{stem}{number}{self._suffix}"
        # A web server may send x.xml.gz for x.xml, so a stranger's file takes both names.
        taken = self._foreign & {f"{stem}{number}.xml", f"{stem}{number}.xml.gz"}
        return name if name in self.ours or not taken else None

    def free_names(self, stem: str, used: Collection[int] = ()) -> Iterator[str]:
        return filter(None, (self.name(stem, number) for number in count(1) if number not in used))
