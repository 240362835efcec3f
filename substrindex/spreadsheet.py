"""CSV that a spreadsheet opens with the text intact."""

import csv
import re
from collections.abc import Iterable, Sequence
from typing import TextIO

# What a spreadsheet would run as a formula, or rewrite as a number or date (007, 1e5, 3-4, 1.50),
# and the guard itself, so that dropping one leading apostrophe always gives the text back.
_REWRITTEN = re.compile(r"""\s*[=+\-@＝＋－＠]|['\t\r\n]|(?![1-9]\d{0,10}$|0$)[\d.][\d.,:/eE+\- ]*%?$""")


def guard(cell: object) -> object:
    """Text that a spreadsheet would not keep as it is gets a leading apostrophe."""
    return f"'{cell}" if isinstance(cell, str) and _REWRITTEN.match(cell) else cell


def unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and guard(cell[1:]) == cell else cell


def write_csv(out: TextIO, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write to a UTF-8 stream that does not translate newlines. The BOM tells Excel the encoding."""
    out.write("\ufeff")
    writer = csv.writer(out)
    writer.writerow(header)
    writer.writerows(map(guard, row) for row in rows)
