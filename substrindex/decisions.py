"""A review's decisions: a list's own CSV, with a mark in the `decision` column of each row that was judged."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

from substrindex.corpus.normalization import normalize
from substrindex.corpus.readers.files import Line, StrPath, error_at, name_of, read_lines, suffix_of
from substrindex.corpus.readers.marks import DECISION_HEADINGS, ROWS_ABOVE_HEADER, read_marks
from substrindex.corpus.readers.tables import Row, split_rows
from substrindex.errors import InputError, OptionError
from substrindex.spreadsheet import unguard

Key = tuple[str, ...]
STRINGS: Key = ("string",)
PAIRS: Key = ("string", "variant")
VERB_CLASSES: Key = ("verb", "class")
"""The columns that say what was decided on: for `terms` and `expand`, for `variants`, and for `verbs suggest`."""

DecisionSource = StrPath | Iterable[StrPath] | Mapping[Any, bool]
"""Files in the order of their rounds, or whether each string, or pair of strings, was accepted."""

_OTHER_HEADINGS = dict.fromkeys(DECISION_HEADINGS, "decision") | {"word": "string", "term": "string"}


class Decision(NamedTuple):
    cells: dict[str, str]
    """By heading, in lower case. The mark is under `decision`, as it was typed."""
    accepted: bool | None
    """None only in `review_rows`, for a row with no mark."""


def parse_decisions(name: StrPath, lines: Iterator[Line], key: Key) -> list[Decision]:
    """The decided rows of a table that messages call `name`."""
    return latest(review_rows(name, split_rows(name, lines, headings=DECISION_HEADINGS), key), key)


def read_review(path: StrPath, key: Key, encoding: str | None = None) -> list[Decision]:
    """All the rows of a file, decided or not."""
    if suffix_of(path) in (".xlsx", ".xlsm"):
        from substrindex.corpus.readers.workbooks import workbook_rows

        return review_rows(path, workbook_rows(path, None, "save the one with the decisions alone"), key)
    return review_rows(path, split_rows(path, read_lines(path, encoding), headings=DECISION_HEADINGS), key)


def read_decisions(paths: Iterable[StrPath], key: Key, encoding: str | None = None) -> list[Decision]:
    """The decided rows of all the files. A later file overrules an earlier one."""
    return latest((row for path in paths for row in read_review(path, key, encoding)), key)


def latest(rows: Iterable[Decision], key: Key) -> list[Decision]:
    return list({identity(row.cells, key): row for row in rows if row.accepted is not None}.values())


def verdicts(source: DecisionSource | None, key: Key, encoding: str | None = None) -> dict[Key, bool]:
    """Whether each thing was accepted, by the cells of its key."""
    if source is None:
        return {}
    if not isinstance(source, Mapping):
        paths = [source] if isinstance(source, str | os.PathLike) else source
        return verdicts_of(read_decisions(paths, key, encoding), key)
    found = {(thing if isinstance(thing, tuple) else (thing,)): accepted for thing, accepted in source.items()}
    for thing, accepted in found.items():
        if len(thing) != len(key) or not all(isinstance(part, str) for part in thing) or accepted not in (True, False):
            raise OptionError(f"decisions holds {thing!r:.60}; map each {' and '.join(key)} to True or False")
    return found


def verdicts_of(rows: Iterable[Decision], key: Key) -> dict[Key, bool]:
    return {tuple(row.cells[column] for column in key): bool(row.accepted) for row in rows}


def identity(cells: Mapping[str, Any], key: Key) -> Key:
    """The same for two rows about one thing. A pair of variants has no order."""
    parts = [normalize(str(cells[column]), "nfkc").strip() for column in key]
    if key == VERB_CLASSES:
        return parts[0], *class_steps(parts[1])
    return tuple(sorted(parts))


def class_steps(cell: str) -> Key:
    """A class as `a > b` or `a/b`, in a form to compare."""
    return tuple(filter(None, map(str.strip, re.split("[/>]", normalize(cell, "nfkc")))))


def review_rows(name: StrPath, rows: Iterator[Row], key: Key) -> list[Decision]:
    headings = _header(name, rows, key)
    table: list[tuple[int, dict[str, str]]] = []
    for number, cells in rows:
        if {"decision", *key} <= set(again := _headings(cells)):  # Joined files repeat the header.
            headings = again
            continue
        if any(map(str.strip, cells[len(headings) :])):
            raise error_at(name, number, "more cells than the header has; name the column, or quote the cell")
        texts = [unguard(cell.strip()) for cell in cells] + [""] * len(headings)
        table.append((number, dict(zip(headings, texts, strict=False))))
    marks = read_marks(name, [(number, cells["decision"]) for number, cells in table])
    seen: dict[Key, tuple[int, bool]] = {}
    for (number, row), accepted in zip(table, marks, strict=True):
        if accepted is None:
            continue
        if empty := [column for column in key if column != "class" and not row[column]]:
            raise error_at(name, number, f"a decision with no {empty[0]}; fill that in, or remove the row")
        earlier, verdict = seen.setdefault(identity(row, key), (number, accepted))
        if verdict != accepted:
            raise error_at(name, number, f"line {earlier} has the opposite decision on {row[key[0]]!r}; keep one")
    return [Decision(cells, accepted) for (_, cells), accepted in zip(table, marks, strict=True)]


def _header(name: StrPath, rows: Iterator[Row], key: Key) -> list[str]:
    """Takes the rows up to the header from the iterator."""
    is_empty = True
    for number, cells in islice(rows, ROWS_ABOVE_HEADER):
        headings, is_empty = _headings(cells), False
        if "decision" not in headings or sum(map(bool, cells)) < 2:
            continue
        if missing := [column for column in key if column not in headings]:
            raise error_at(name, number, f"no column is named {missing[0]}; give a decisions file of this list")
        if key == STRINGS and "variant" in headings:
            raise error_at(name, number, "these are decisions on variants; give a decisions file of this list")
        if twice := [heading for heading in headings if headings.count(heading) > 1]:
            raise error_at(name, number, f"two columns are named {twice[0]}; remove or rename one")
        return headings
    if is_empty:
        raise InputError(f"{name_of(name)}: it is empty; to add a round to a review, name it with -o and not with >")
    raise InputError(f"{name_of(name)}: no column is named decision; give the list's --csv, with marks in that column")


def _headings(cells: Sequence[str]) -> list[str]:
    plain = [normalize(cell, "nfkc-casefold").strip() or f"column {at}" for at, cell in enumerate(cells, 1)]
    return [each if _OTHER_HEADINGS.get(each, each) in plain else _OTHER_HEADINGS[each] for each in plain]
