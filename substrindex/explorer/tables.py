"""An answer that is a list of rows. It goes out a page at a time, or whole as CSV."""

import io
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from substrindex.arguments import one_of
from substrindex.explorer.parameters import Json, Parameters
from substrindex.query.corpus.records import Listing
from substrindex.query.records import plain
from substrindex.spreadsheet import write_csv

MOST_ROWS = 2000
_FORMATS = ("page", "count", "strings", "csv")


def fields_of(record: Any) -> Json:
    fields: Json = record if isinstance(record, dict) else getattr(record, "__dict__", None) or record._asdict()
    return fields


Columns = Sequence[str] | Callable[[Sequence[Any]], Sequence[str]]


@dataclass(frozen=True)
class Table:
    name: str
    """The field of the answer that holds the rows."""
    columns: Columns
    """Of the CSV, or what tells them from all the records. They are the command's, where there is one."""
    between: Callable[[int, int | None], Sequence[Any]]
    """The records from a start up to a stop; from 0 to None, all. A `Listing` also tells how many there are."""
    usual_limit: int = 100
    most_limit: int = MOST_ROWS
    shown: Callable[[Any], Json] = plain
    """A record as a page has it."""
    cells: Callable[[Any], Json] = fields_of
    """A record as the CSV has it."""

    @classmethod
    def of(cls, name: str, columns: Columns, records: Sequence[Any], **options: Any) -> "Table":
        return cls(name, columns, lambda start, stop: Listing(records[start:stop], len(records), 0), **options)

    @classmethod
    def ranked(
        cls, name: str, columns: Columns, first: Callable[[int | None], Sequence[Any]], **options: Any
    ) -> "Table":
        """first: the first so many records, or with None all. Asking for more must not change the earlier ones."""

        def between(start: int, stop: int | None) -> Sequence[Any]:
            records = first(None if stop is None else stop + 1)
            if isinstance(records, Listing):
                return Listing(records[start:stop], records.total, records.occurrences)
            is_all = stop is None or len(records) <= stop
            return Listing(records[start:], len(records), 0) if is_all else records[start:stop]

        return cls(name, columns, between, **options)


@dataclass(frozen=True)
class Csv:
    columns: Sequence[str]
    rows: Iterable[Json]

    def encoded(self) -> bytes:
        out = io.StringIO(newline="")
        write_csv(out, self.columns, ([_cell(row.get(name)) for name in self.columns] for row in self.rows))
        return out.getvalue().encode(errors="backslashreplace")  # A corpus may hold lone surrogates.


Call = Callable[[Parameters], Json | Table | Csv]


def in_format(table: Table, asked: Parameters) -> Json | Csv:
    wanted = asked.choice("format") or "page"
    one_of(wanted, "format", _FORMATS)
    if wanted == "page":
        return page_of(table, asked)
    if wanted == "count":
        none = table.between(0, 0)
        return {"total": none.total if isinstance(none, Listing) else len(table.between(0, None))}
    records = table.between(0, None)
    columns, rows = table.columns(records) if callable(table.columns) else table.columns, map(table.cells, records)
    if wanted == "csv":
        return Csv(columns, rows)
    return {"strings": [row["string" if "string" in columns else columns[0]] for row in rows]}


def page_of(table: Table, asked: Parameters) -> Json:
    start = asked.number("start", 0, 0)
    stop = start + asked.number("limit", table.usual_limit, 0, table.most_limit)
    records = table.between(start, stop)
    page: Json = {table.name: list(map(table.shown, records)), "total": None, "more": True}
    if isinstance(records, Listing):
        page |= {"total": records.total, "more": stop < records.total}
        page |= {"occurrences": records.occurrences} if records.occurrences else {}
    return page


def _cell(value: object) -> object:
    """A list is joined as the commands join it: by spaces, or by commas where its strings hold spaces."""
    if not isinstance(value, list):
        return value
    strings = list(map(str, value))
    return (", " if any(" " in string for string in strings) else " ").join(strings)
