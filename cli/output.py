"""How every command prints: results on stdout as a table, JSON Lines or CSV, and notes on stderr."""

import json
import os
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Annotated, Any, TextIO

import typer
from rich.cells import cell_len

from substrindex.errors import OptionError

JsonFlag = Annotated[bool, typer.Option("--json", help="Write JSON Lines.")]
CsvFlag = Annotated[bool, typer.Option("--csv", help="Write CSV for a spreadsheet.")]

# Controls and direction overrides would act on the terminal; lone surrogates cannot be encoded.
_ACTIVE = "\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff"
_ACTIVE_IN_TEXT = re.compile(f"[\x00-\x1f{_ACTIVE}]")
_ACTIVE_IN_JSON = re.compile(f"[{_ACTIVE}]")
_encode_json = json.JSONEncoder(ensure_ascii=False).encode
_character_width = cache(cell_len)


def printable(text: str) -> str:
    """The text, with characters that a terminal would act on spelled as escapes."""
    if text.isprintable():
        return text
    return _ACTIVE_IN_TEXT.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def say(line: str) -> None:
    print(printable(line))


def note(message: str) -> None:
    """A note that nobody can read is no reason to fail."""
    try:
        print(printable(message), file=sys.stderr, flush=True)
    except OSError:
        discard(sys.stderr)


def discard(stream: TextIO) -> None:
    """For a stream that has failed. Python flushes it once more at exit, which would fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def keep_private(*sources: object) -> None:
    """Make a file that the shell has just created for stdout no more readable than the files that it will quote."""
    from substrindex.store.permissions import restrict
    from substrindex.store.targets import source_paths

    out = Path("/dev/stdout")
    if out.is_file() and not out.stat().st_size:
        restrict(out, out.resolve(), source_paths(sources))


def write_utf8() -> None:
    """Make stdout fit for programs: UTF-8 whatever the locale, with newlines as written."""
    sys.stdout.reconfigure(encoding="utf-8", newline="")  # type: ignore[union-attr]


def print_json(records: Iterable[Mapping[str, Any]]) -> None:
    write_utf8()
    for line in map(_encode_json, records):
        print(line if line.isprintable() else _ACTIVE_IN_JSON.sub(lambda match: f"\\u{ord(match[0]):04x}", line))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], *, right: Sequence[str] = ()) -> None:
    """Columns aligned by their width on screen, with numbers and the `right` columns flush right.

    rich's Table takes a millisecond a row, too slow for ten thousand terms.
    """
    listed = list(rows)
    columns = (_aligned(name, [row[i] for row in listed], name in right) for i, name in enumerate(header))
    heading, *lines = ("  ".join(cells).rstrip(" ") for cells in zip(*columns, strict=True))
    print("\n".join([bold(heading), *lines]))


def _aligned(name: str, values: list[object], flush_right: bool) -> list[str]:
    cells = [name, *map(_cell, values)]
    sizes = list(map(_width, cells))
    pad = str.rjust if flush_right or any(isinstance(value, int | float) for value in values) else str.ljust
    widest = max(sizes)
    return [pad(cell, len(cell) + widest - size) for cell, size in zip(cells, sizes, strict=True)]


def _width(cell: str) -> int:
    if cell.isascii():
        return len(cell)
    # A joiner or an emoji selector changes the width of its neighbors.
    return cell_len(cell) if "\u200d" in cell or "\ufe0f" in cell else sum(map(_character_width, cell))


def print_records(
    records: Iterable[Mapping[str, Any]], columns: Sequence[str], *, as_json: bool, as_csv: bool = False
) -> None:
    """Whole records as JSON Lines, or their `columns` as CSV or a table. A list in a cell is joined by spaces."""
    if as_json and as_csv:
        raise OptionError("--json and --csv exclude each other; choose one")
    if as_json:
        print_json(records)
        return
    rows = ([_joined(record[column]) for column in columns] for record in records)
    if as_csv:
        from substrindex.spreadsheet import write_csv

        write_utf8()
        write_csv(sys.stdout, columns, rows)
    else:
        print_table(columns, rows)


def bold(text: str) -> str:
    return typer.style(text, bold=True) if sys.stdout.isatty() else text


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def spaced(strings: Iterable[object]) -> str:
    """Strings on one line, with commas only where spaces alone would not tell them apart."""
    texts = list(map(str, strings))
    return (", " if any(" " in text for text in texts) else " ").join(texts)


def _joined(value: object) -> object:
    return spaced(value) if isinstance(value, list | tuple) else value


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.3f}"
    return "" if value is None else printable(str(value))
