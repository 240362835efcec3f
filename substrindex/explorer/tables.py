"""An answer that is a list of rows. It goes out a page at a time, or whole as CSV."""

import io
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from substrindex.arguments import one_of
from substrindex.explorer.parameters import Json, Parameters
from substrindex.query.records import plain
from substrindex.spreadsheet import write_csv

MOST_ROWS = 2000
_FORMATS = ("page", "count", "strings", "csv")


@dataclass(frozen=True)
class Table:
    name: str
    """The field of the answer that holds the rows."""
    columns: Sequence[str]
    """Of the CSV; the same as the command's, where there is one."""
    first: Callable[[int | None], Sequence[Any]]
    """The first so many records, or with None all. Asking for more must not change the earlier ones."""
    total: int | None = None
    """None where it takes making every row to know."""
    usual_limit: int = 100
    most_limit: int = MOST_ROWS
    shown: Callable[[Any], Json] = plain
    """A record as a page has it."""

    @classmethod
    def of(cls, name: str, columns: Sequence[str], records: Sequence[Any], **options: Any) -> "Table":
        return cls(name, columns, lambda size: records[:size], len(records), **options)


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
    if wanted == "count":
        return {"total": len(table.first(None)) if table.total is None else table.total}
    if wanted == "page":
        return page_of(table, asked)
    rows = map(fields_of, table.first(None))
    return Csv(table.columns, rows) if wanted == "csv" else {"strings": [row[table.columns[0]] for row in rows]}


def page_of(table: Table, asked: Parameters) -> Json:
    start = asked.number("start", 0, 0)
    stop = start + asked.number("limit", table.usual_limit, 0, table.most_limit)
    total = table.total
    records = table.first(stop + 1 if total is None else min(stop, total))
    if total is None and len(records) <= stop:
        total = len(records)
    rows = list(map(table.shown, records[start:stop]))
    return {table.name: rows, "total": total, "more": total is None or stop < total}


def fields_of(record: Any) -> Json:
    fields: Json = record if isinstance(record, dict) else getattr(record, "__dict__", None) or record._asdict()
    return fields


def _cell(value: object) -> object:
    """A list is joined as the commands join it: by spaces, or by commas where its strings hold spaces."""
    if not isinstance(value, list):
        return value
    strings = list(map(str, value))
    return (", " if any(" " in string for string in strings) else " ").join(strings)
