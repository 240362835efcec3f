"""Reads the rows of a table whose cells are parted by commas, semicolons or tabs."""

import csv
import re
from collections import Counter, deque
from collections.abc import Collection, Iterator
from itertools import chain, islice

from substrindex.corpus.readers.fields import folded
from substrindex.corpus.readers.files import MOST_LINES, Line, StrPath, error_at, read_lines, suffix_of

Row = tuple[int, list[str]]

__all__ = ["Line", "Row", "read_rows", "sheet_rows", "split_rows"]

_SAMPLE_LINES = 100
_SEPARATORS = "\t;,"  # Ties go to the first, which is the least likely to be part of a cell, as the comma in 1,234 is.
_DECLARED_SEPARATOR = re.compile(r'"?sep=([^"])"?')  # Excel's convention for a first line.
_QUOTED = re.compile(r'"[^"]*"')
_LONGEST_CELL = 2**31 - 1


def read_rows(path: StrPath, encoding: str | None = None) -> Iterator[Row]:
    """The cells of each row that is not blank, with the number of the line that it starts on.

    Title and header rows are rows like any other, and cells may be padded with spaces.
    """
    return split_rows(path, read_lines(path, encoding))


def split_rows(
    path: StrPath, lines: Iterator[Line], *, headings: Collection[str] = (), usual_separator: str | None = None
) -> Iterator[Row]:
    """`read_rows` for an open file. Where the header has one of the casefolded `headings`, it shows the separator."""
    return (row for _, row in sheet_rows(path, lines, headings=headings, usual_separator=usual_separator))


def sheet_rows(
    path: StrPath, lines: Iterator[Line], *, headings: Collection[str] = (), usual_separator: str | None = None
) -> Iterator[tuple[int, Row]]:
    """`split_rows`, each with its number in a spreadsheet, where a cell of several lines takes one row."""
    csv.field_size_limit(_LONGEST_CELL)
    sample = list(islice(lines, _SAMPLE_LINES))
    if sample and (declared := _DECLARED_SEPARATOR.fullmatch(sample[0][1])):
        separator = declared[1]
        del sample[0]
    else:
        usual_separator = usual_separator or ("," if suffix_of(path) == ".csv" else "\t")
        separator = _separator([line + "\n" for _, line in sample], headings, usual_separator)
    lines = chain(sample, lines)
    if separator == "\t":
        rows = _tabbed_rows(path, lines)
    else:
        first = next((_QUOTED.sub("", line) for _, line in sample if separator in line), "")
        typed_with_spaces = 0 < first.count(separator) == first.count(separator + " ")
        rows = _quoted_rows(path, lines, separator, typed_with_spaces)
    return (
        each
        for each in enumerate(rows, 1)
        if ((cells := each[1][1]) and cells[0].strip()) or any(map(str.strip, cells))
    )


def _separator(sample: list[str], headings: Collection[str], usual: str) -> str:
    tables = {
        mark: list(filter(None, csv.reader(sample, delimiter=mark, skipinitialspace=True))) for mark in _SEPARATORS
    }
    header_widths = {
        mark: next((len(row) for row in rows if any(folded(cell) in headings for cell in row)), 0)
        for mark, rows in tables.items()
    }
    if widest := max(header_widths.values()):
        return usual if widest == header_widths[usual] else max(_SEPARATORS, key=header_widths.__getitem__)
    if usual == "\t" and any("\t" in line for line in sample):
        return usual
    regularities = {mark: _regularity(rows) for mark, rows in tables.items()}
    best = max(_SEPARATORS, key=regularities.__getitem__)
    return best if regularities[best] >= 0.5 else usual


def _regularity(rows: list[list[str]]) -> float:
    """The share of the rows that have the most common number of cells, other than one."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(widths.values()) / len(rows) if widths else 0.0


def _quoted_rows(path: StrPath, lines: Iterator[Line], separator: str, skip_spaces: bool) -> Iterator[Row]:
    for number, line in lines:
        if '"' not in line and not skip_spaces:
            yield number, line.split(separator)
            continue
        try:
            yield number, _parse_row(chain([(number, line)], lines), separator, skip_spaces)
        except csv.Error as error:
            raise error_at(
                path, number, f'a quoted cell does not end properly ({error}); close it, and write a quote in it as ""'
            ) from error


def _parse_row(lines: Iterator[Line], separator: str, skip_spaces: bool = False) -> list[str]:
    ended = (line + "\n" for _, line in islice(lines, MOST_LINES))
    return next(csv.reader(ended, delimiter=separator, skipinitialspace=skip_spaces, strict=True))


def _tabbed_rows(path: StrPath, lines: Iterator[Line]) -> Iterator[Row]:
    """Spreadsheets quote the cells of a TSV, and most programs do not: to them a quote is text."""
    ahead: deque[Line] = deque()
    width = 0
    for number, line in lines:
        while True:
            cells = line.split("\t")
            if '"' in line and (line.startswith('"') or '\t"' in line):
                # A line inside a quote that led nowhere would lead to the same end, so it is tried alone.
                cells = _unquoted_row(path, (number, line), iter(()) if ahead else lines, ahead, width) or cells
            if line:
                width = len(cells)
            yield number, cells
            if not ahead:
                break
            number, line = ahead.popleft()


def _unquoted_row(path: StrPath, first: Line, lines: Iterator[Line], ahead: deque[Line], width: int) -> list[str]:
    """No cells if the line's quotes are text. The lines read in vain are then put back `ahead`."""
    spanned: list[Line] = []
    try:
        cells = _parse_row(_recorded(chain([first], lines), spanned), "\t")
    except csv.Error:
        cells = []
    if not (cells and _is_one_row(cells, spanned, width)):
        ahead.extend(spanned[1:])
        return []
    if len(spanned) > 1 and len(cells) == 1:
        problem = f"the quote may be text, or open a cell that ends on line {spanned[-1][0]}"
        raise error_at(path, first[0], f"{problem}; save the table as a .csv file")
    return cells


def _recorded(lines: Iterator[Line], record: list[Line]) -> Iterator[Line]:
    for line in lines:
        record.append(line)
        yield line


def _is_one_row(cells: list[str], spanned: list[Line], width: int) -> bool:
    """Two stray quotes enclose the tabs between them, and leave lines that are whole rows by themselves."""
    if not any("\t" in cell for cell in cells):
        return True
    ends_are_rows = all(line.count("\t") + 1 == width for _, line in (spanned[0], spanned[-1]))
    return len(cells) == width and not ends_are_rows
