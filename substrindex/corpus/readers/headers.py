"""Finds the header of a table among its first rows."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from substrindex.corpus.readers.fields import RecordError, folded, no_such_field

MOST_TITLE_ROWS = 10
TOP_ROWS = 40

_COLUMN_NUMBER = re.compile(r"[1-9][0-9]{0,4}")
_NUMBER_OR_NONE = re.compile(r"[-+\d.,:/\s%]*|#[\w/]+[!?]?|n/?a|nan|null|none", re.IGNORECASE)
_UNIT = re.compile(r"[(（\[].*[)）\]]|\D{1,8}")
_TOTALS = {"total", "totals", "grand total", "sum", "合計", "総計", "計", "合计", "总计", "합계", "รวม"}
_LEAST_TELLING_ROWS = 3
_IMPORT_ID = re.compile(r"""\{["']ImportId["']\s*:""")


class Header(NamedTuple):
    names: list[str]
    above_data: int
    """How many of the rows are titles and headers."""


class HeaderError(RecordError):
    def __init__(self, problem: str, row: int) -> None:
        super().__init__(problem)
        self.row = row
        """Among the rows given, from 0."""


def is_column_number(name: str) -> bool:
    return bool(_COLUMN_NUMBER.fullmatch(folded(name)))


def find_header(top: list[list[str]], wanted: Sequence[str]) -> Header:
    """The first row that names a text field. Those above it are titles. Columns asked for by number need none."""
    headings = set(map(folded, wanted))
    by_number = all(map(is_column_number, wanted))
    for at, row in enumerate(top[: MOST_TITLE_ROWS + 1]):
        named = [column for column, cell in enumerate(row) if folded(cell) in headings]
        if by_number:  # A 2 among numbers is a rating or an id, and a 2 above text is a name.
            named = [column for column in named if at == _likeliest(top) and not _has_numbers(top[at + 1 :], column)]
        if named and all(_filled(title) < max(2, _filled(row)) for title in top[:at]):
            below = top[at + 1 :]
            return Header(row, at + 1 + (_further_header_rows(row, below) or _gives_units(below)))
    if by_number:
        return _numbered_columns(top, sorted(map(int, headings)))
    at = _likeliest(top)
    longest = max(range(len(top[at])), key=lambda column: sum(len(_cell(row, column)) for row in top))
    no_header = f", or if that row is no header, give its column's number, as in --text-field {longest + 1}"
    raise HeaderError(no_such_field(wanted, [cell for cell in top[at] if cell.strip()]) + no_header, at)


def is_total(cells: list[str]) -> bool:
    """Whether the row is a spreadsheet's sum of those above: its label, and then only numbers."""
    label, *sums = [cell for cell in cells if cell.strip()] or [""]
    return folded(label).rstrip(":") in _TOTALS and bool(sums) and all(map(_is_number, sums))


def heads_numbers(row: list[str], below: list[list[str]]) -> bool:
    """Whether the row has names, and nothing else, over the columns that hold numbers."""
    cells = [cell for column, cell in enumerate(row) if cell.strip() and _has_numbers(below, column)]
    return len(below) >= _LEAST_TELLING_ROWS and bool(cells) and not any(map(_is_number, cells))


def _numbered_columns(top: list[list[str]], wanted: list[int]) -> Header:
    [(width, _)] = Counter(map(len, top)).most_common(1)
    if wanted[-1] > width:
        raise HeaderError(f"there is no column {wanted[-1]}; give --text-field a number up to {width}", 0)
    at = _likeliest(top)
    if {"text", "id", "title"} & set(map(folded, top[at])) or heads_numbers(top[at], top[at + 1 :]):
        name = _cell(top[at], wanted[-1] - 1)[:100]
        raise HeaderError(f"this row is a header, and numbers are for tables with none; pass --text-field {name!r}", at)

    def is_title(row: list[str]) -> bool:
        return _filled(row) == 1 and not _is_number(row[0]) and 1 not in wanted

    return Header([str(number) for number in range(1, width + 1)], len(list(takewhile(is_title, top[:at]))))


def _gives_units(below: list[list[str]]) -> bool:
    """Whether the first row under a header holds only such things as "yen" or "(1-5)", over numbers."""
    if len(below) <= _LEAST_TELLING_ROWS:
        return False
    filled = [(column, cell) for column, cell in enumerate(below[0]) if cell.strip()]
    return all(_has_numbers(below[1:], column) and _UNIT.fullmatch(cell.strip()) for column, cell in filled)


def _likeliest(top: list[list[str]]) -> int:
    """The first row that spans the table. It may have blank cells, as pandas leaves the first."""
    rows = top[: MOST_TITLE_ROWS + 1]
    widest, fullest = max(map(len, rows)), max(map(_filled, rows))
    spanning = (at for at, row in enumerate(rows) if len(row) == widest and (row[-1] or 2 * _filled(row) > fullest))
    return min(next(spanning, len(rows)), list(map(_filled, rows)).index(fullest))


def _further_header_rows(header: list[str], below: list[list[str]]) -> int:
    """Survey tools put the questions, the kinds of answer or their own keys under the header."""
    for at, row in enumerate(below[:2]):
        if any(map(_IMPORT_ID.match, row)):  # Qualtrics.
            return at + 1
    if not below:
        return 0
    names, labels = ([re.sub("[ _]", "", folded(cell)) for cell in row] for row in (header, below[0]))
    pairs = dict(zip(names, labels, strict=False))
    # Its workbooks have the questions alone, over ids such as R_1x.
    ids = [_cell(row, names.index("responseid")) for row in below[:2]] if "responseid" in names else []
    is_qualtrics = "responseid" in labels or [each.startswith("R_") for each in ids] == [False, True]
    is_survey_monkey = "open-endedresponse" in labels or (pairs.get("respondentid") == pairs.get("collectorid") == "")
    return int(is_qualtrics or is_survey_monkey)


def _has_numbers(rows: list[list[str]], column: int) -> bool:
    """Whether most of its filled cells are numbers or dates."""
    cells = [cell for row in rows if (cell := _cell(row, column).strip())]
    return 2 * sum(map(_is_number, cells)) > len(cells)


def _is_number(cell: str) -> bool:
    return bool(_NUMBER_OR_NONE.fullmatch(cell.strip()))


def _cell(row: list[str], column: int) -> str:
    return row[column] if column < len(row) else ""


def _filled(row: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)
