"""A sheet of an .xlsx workbook, as the rows that saving it as CSV would give."""

import re
from collections.abc import Iterator
from datetime import date, datetime, time
from functools import partial
from itertools import islice
from typing import Any

from substrindex.corpus.documents import Document
from substrindex.corpus.readers.expansion import Allowance
from substrindex.corpus.readers.fields import folded, listed
from substrindex.corpus.readers.files import StrPath, damaged, name_of
from substrindex.corpus.readers.office import open_package, parsed
from substrindex.corpus.readers.source import Reading
from substrindex.corpus.readers.table_records import table_documents
from substrindex.corpus.readers.tables import Row
from substrindex.errors import InputError, missing_extra

_MOST_ROWS = 1 << 20  # Excel's own limit.
_ROWS_AT_ONCE = 64
_STREAMED = (b"</row>", b":row>", b"</si>", b":si>")
_ESCAPES = re.compile(r"(?:_x[0-9A-Fa-f]{4}_)+")  # Of UTF-16 units that XML cannot hold, such as a carriage return.


def read_workbook(path: StrPath, reading: Reading) -> Iterator[Document]:
    rows = ((row[0], row) for row in workbook_rows(path, reading.sheet, "name one with --sheet"))
    return table_documents(path, rows, reading.fields, is_sheet=True)


def workbook_rows(path: StrPath, sheet: str | None, how_to_choose: str) -> Iterator[Row]:
    """The rows that are not blank, of the named sheet or of the only filled one."""
    try:
        import openpyxl
    except ImportError:
        raise missing_extra("Reading .xlsx", "office") from None

    with open_package(path, "CSV", _STREAMED) as (stream, allowance):
        book = parsed(path, lambda: openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False))
        rows_of = partial(_rows, path=path, allowance=allowance)
        if sheet is None:
            chosen = [each for each in book.worksheets if each.sheet_state == "visible" and any(rows_of(each))]
            if len(chosen) > 1:
                titles = listed(each.title for each in chosen)
                raise InputError(f"{name_of(path)}: several sheets are filled ({titles}); {how_to_choose}")
        else:
            chosen = [each for each in book.worksheets if folded(each.title) == folded(sheet)]
            chosen += [each for number, each in enumerate(book.worksheets, 1) if str(number) == folded(sheet)]
            if not chosen:
                titles = listed(each.title for each in book.worksheets)
                raise InputError(f"{name_of(path)}: no sheet {sheet!r}; the sheets are {titles}: {how_to_choose}")
        if chosen:
            yield from rows_of(chosen[0])


def _rows(sheet: Any, path: StrPath, allowance: Allowance) -> Iterator[Row]:
    sheet.reset_dimensions()  # Some programs state too small a size, and openpyxl would stop there.
    rows = enumerate(sheet.iter_rows(values_only=True), 1)
    while batch := parsed(path, lambda: [_as_row(*row, allowance) for row in islice(rows, _ROWS_AT_ONCE)]):
        if batch[-1][0] > _MOST_ROWS:
            raise damaged(path, f"more than {_MOST_ROWS:,} rows")
        yield from (row for row in batch if any(map(str.strip, row[1])))


def _as_row(number: int, values: tuple[object, ...], allowance: Allowance) -> Row:
    cells = ["" if value is None else _as_cell(value) for value in values]
    # A long string is stored once however many cells show it, and empty cells are not stored at all.
    allowance.spend(len(cells) + sum(map(len, cells)))
    return number, cells


def _as_cell(value: object) -> str:
    if isinstance(value, str):
        text = _ESCAPES.sub(_unescaped, value) if "_x" in value else value
        return text.replace("\r\n", "\n").replace("\r", "\n")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return f"{value:.15g}"  # All the digits that Excel shows.
    if isinstance(value, datetime) and value.time() == time():
        return date.isoformat(value)
    return str(value)


def _unescaped(escapes: re.Match[str]) -> str:
    return bytes.fromhex(escapes[0].replace("_x", "").replace("_", "")).decode("utf-16-be", "surrogatepass")
