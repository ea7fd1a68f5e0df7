"""An exported catalog's rows as objects."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain
from pathlib import Path

from sitemapcrawl.errors import OptionError
from sitemapcrawl.extract.columns import BLANKS, may_say_who_reads, read_flag, roles_of
from sitemapcrawl.extract.table import open_table
from sitemapcrawl.extract.table_file import Batch
from sitemapcrawl.extract.typed_dates import AmbiguousDate, proven_orders, read_date, read_timestamps
from sitemapcrawl.records.content import History
from sitemapcrawl.records.objects import Objects

_NO_DATE = BLANKS | {"0", "0000-00-00", "0000-00-00 00:00:00"}


class CatalogFile:
    """Any fault is an OptionError that names the row and the column."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._table = open_table(path)
        self.roles = roles_of(self._table.names)
        if "url" not in self.roles and "identifier" not in self.roles:
            raise OptionError(
                f"The catalog {path} has no URLs or identifiers under the names {self._table.names[:20]}. "
                "Name them `url` or `identifier`."
            )
        if "public" not in self.roles and "private" not in self.roles:
            for name in filter(may_say_who_reads, self._table.names):
                raise OptionError(
                    f"The catalog {path} has a column {name!r}, which may say what is public. If it does, "
                    "name it `public` or `private`. If not, rename or remove it."
                )

    def objects(self) -> Iterator[Objects]:
        for batch in self._table.batches():
            yield Objects(
                rows=batch.rows,
                urls=self._text(batch, "url"),
                identifiers=self._text(batch, "identifier"),
                series=self._text(batch, "series"),
                formats=self._text(batch, "format"),
                format_types=self._text(batch, "format_type"),
                modified=self._dates(batch),
                # An empty cell does not say that the object is public.
                private=self._flags(batch, public=(False, None), private=(True, None)),
                obsoleted=self._flags(batch, obsoleted=(True,), obsoleted_by=(True,)),
                archived=self._flags(batch, archived=(True,)),
            )

    def _text(self, batch: Batch, role: str) -> list[str] | None:
        if role not in self.roles:
            return None
        cells = batch.column(self.roles[role][0])
        if "NULL" in cells or "\\N" in cells:
            return ["" if cell in ("NULL", "\\N") else cell for cell in cells]
        return cells

    def _flags(self, batch: Batch, **raising: tuple[bool | None, ...]) -> list[bool] | None:
        """For each row, whether any column of these roles has one of the values given for its role."""
        columns = []
        for role, values in raising.items():
            for name in self.roles.get(role, ()):
                cells, raised = batch.column(name), {}
                for cell in dict.fromkeys(cells):
                    try:
                        raised[cell] = read_flag(role, cell) in values
                    except ValueError:
                        raise self._fault(batch, name, cell, "is not a flag. Write true or false.") from None
                columns.append(list(map(raised.__getitem__, cells)))
        if len(columns) > 1:
            return list(map(any, zip(*columns, strict=True)))
        return columns[0] if columns else None

    def _dates(self, batch: Batch) -> Sequence[History | None] | None:
        if "modified" not in self.roles:
            return None
        name = self.roles["modified"][0]
        cells, dates = batch.column(name), {}
        if timestamps := read_timestamps(cells):
            return timestamps
        for cell in dict.fromkeys(cells):
            try:
                dates[cell] = None if cell.lower() in _NO_DATE else self._date(cell)
            except AmbiguousDate:
                advice = (
                    "is ambiguous, and the other dates do not settle the order of day, month and year. "
                    "Write the dates as YYYY-MM-DD."
                )
                raise self._fault(batch, name, cell, advice) from None
            except (ValueError, OverflowError):
                advice = "is not a date. Write it as 2024-01-31, or as 2024-01-31T15:30:00+01:00."
                raise self._fault(batch, name, cell, advice) from None
        return list(map(dates.get, cells))

    def _date(self, cell: str) -> History:
        try:
            return read_date(cell)
        except AmbiguousDate:
            return read_date(cell, self._orders)

    @cached_property
    def _orders(self) -> frozenset[str]:
        name = self.roles["modified"][0]
        return proven_orders(chain.from_iterable(set(batch.column(name)) for batch in self._table.batches()))

    def _fault(self, batch: Batch, name: str, cell: str, advice: str) -> OptionError:
        row = batch.rows[batch.column(name).index(cell)]
        return OptionError(f"The catalog {self._path}, row {row}, column {name!r}: {cell[:80]!r} {advice}")
