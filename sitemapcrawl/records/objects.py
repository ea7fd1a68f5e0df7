"""What a catalog says about its objects."""

from collections.abc import Sequence

from msgspec import Struct

from sitemapcrawl.records.content import History


class Objects(Struct, kw_only=True):
    """A batch of objects, by column, as whole columns are much faster to work on than rows.

    A column that the catalog lacks is None. Each object has a URL or an identifier; the URL wins.
    """

    rows: Sequence[int] = ()  # their numbers in a file
    urls: Sequence[str] | None = None
    identifiers: Sequence[str] | None = None
    series: Sequence[str] | None = None
    modified: Sequence[History | None] | None = None
    formats: Sequence[str] | None = None
    format_types: Sequence[str] | None = None
    private: Sequence[bool] | None = None  # true also where nothing says that it is public
    obsoleted: Sequence[bool] | None = None
    archived: Sequence[bool] | None = None
