"""The marks that people type in a decision column."""

import re
from collections.abc import Sequence
from itertools import compress

from substrindex.corpus.normalization import normalize
from substrindex.corpus.readers.files import StrPath, error_at, name_of
from substrindex.corpus.readers.tables import Row
from substrindex.errors import InputError

DECISION_HEADINGS = ("decision", "decisions", "判定", "採否")
ROWS_ABOVE_HEADER = 20

_CIRCLES, _TICKS = "○◯〇◎⭕o", "✓✔☑✅√"
_YES = "y yes ok okay 1 true accept accepted keep はい 採用 可 まる 是 예 네"
_NO = "n no ng 0 false reject rejected drop いいえ 不採用 却下 不可 否 ばつ 아니오 아니요 x × ✕ ✖ ✗ ✘ ❌ ☓ ╳"
_MEANINGS = dict.fromkeys([*_CIRCLES, *_TICKS, *_YES.split()], True) | dict.fromkeys(_NO.split(), False)
_DECORATION = re.compile(r"^'|[\ufe0e\ufe0f\u200b]|(?<=^[01])[.,]0+$|(?<=[a-z])\.$")


def accepted_rows(name: StrPath, table: list[Row]) -> list[Row]:
    """Of a review with marks, its header and the accepted rows. Any other table stays whole."""
    for at, (_, header) in enumerate(table[:ROWS_ABOVE_HEADER]):
        headings = [normalize(cell, "nfkc-casefold").strip() for cell in header]
        if {"string", "word", "term"} & set(headings) and (
            columns := [place for place, each in enumerate(headings) if each in DECISION_HEADINGS]
        ):
            below = [row for row in table[at + 1 :] if row[1] != header]
            marks = read_marks(name, [(number, "".join(cells[columns[0] : columns[0] + 1])) for number, cells in below])
            if True in marks:
                return [table[at], *compress(below, marks)]
            if False in marks:
                raise InputError(f"{name_of(name)}: no row is accepted; put y under `decision` for the words to take")
    return table


def read_marks(name: StrPath, cells: Sequence[tuple[int, str]]) -> list[bool | None]:
    """For each cell of a column, given with its line: whether it accepts, or None if it is blank."""
    marks = [_DECORATION.sub("", normalize(cell, "nfkc-casefold").strip()) for _, cell in cells]
    used = set(filter(None, marks))
    # An x ticks a box in much of the world, and a Japanese teacher's tick means wrong.
    if used == {"x"}:
        doubtful = "x"
    else:
        is_circled = used & set(_CIRCLES) and all(map(_MEANINGS.get, used))
        doubtful = _TICKS if is_circled else ""
    for (number, cell), mark in zip(cells, marks, strict=True):
        if mark and (mark not in _MEANINGS or mark in doubtful):
            problem = f"the decision {cell.strip()[:30]!r} may mean yes or no"
            raise error_at(name, number, f"{problem}; write y or n (or ○ or ×), or leave it blank")
    return [_MEANINGS.get(mark) for mark in marks]
