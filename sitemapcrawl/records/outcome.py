"""What the publisher did with a run."""

from msgspec import Struct


class Publication(Struct):
    refusal: str = ""  # why nothing was published, and what to do; empty on success
    output: str = ""  # the folder or bucket, as the user should read it
    index_url: str = ""  # for the Sitemap line in robots.txt; empty on standard output
    files: list[str] = []  # the index first
    rewritten: list[str] = []
    first: bool = False  # there was no earlier sitemap to compare with
    notices: list[str] = []
