"""A user's own words, with or without counts, from a file or from memory."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import NamedTuple

from substrindex.arguments import whole_number
from substrindex.corpus.readers.files import StrPath, error_at, name_of, read_lines, suffix_of
from substrindex.corpus.readers.tables import Row, split_rows
from substrindex.corpus.readers.word_lists import ROWS_ABOVE_HEADER, WORD_HEADINGS, has_columns, unquoted, words_in
from substrindex.errors import InputError
from substrindex.query.checks import as_list
from substrindex.spreadsheet import unguard

_COUNT_HEADINGS = ("count", "counts", "frequency", "freq", "頻度", "回数")
_TOTALS = ("total", "grand total", "sum", "合計", "総計", "計")
_MOST_COUNT = 10**15
_COUNT = re.compile(r"(?:\d{1,15}|[1-9]\d{0,2}(?:,\d{3}){1,4})(?:\.00?)?|\d(?:\.\d+)?[eE]\+?0?\d")
_QUOTED = re.compile('".+"')
_COUNT_WITHOUT_TAB = re.compile(r".*\D(?: +|[,;|] *)\"?\d+\"?[,;]*|\d+ +\S+")
_SURROGATE = re.compile("[\ud800-\udfff]")


class Vocabulary(NamedTuple):
    words: list[str]
    """Each once, in the order given."""
    counts: list[int] | None
    path: StrPath | None = None
    """The file that it was read from."""


VocabularySource = StrPath | Iterable[str] | Mapping[str, int] | Vocabulary


def as_vocabulary(source: VocabularySource, encoding: str | None = None) -> Vocabulary:
    if isinstance(source, Vocabulary):
        return source
    if isinstance(source, str | os.PathLike):
        return read_vocabulary(source, encoding)
    words = as_list(source)
    for number, word in enumerate(words):
        if not isinstance(word, str) or not word or _SURROGATE.search(word):
            raise InputError(f"item {number} of the vocabulary is {word!r:.40}, which is no word; leave it out")
    if not words:
        raise InputError("the vocabulary is empty; give some words, or None for the index's own")
    if isinstance(source, Mapping):
        return Vocabulary(
            words, [whole_number(source[word], f"the count of {word!r}", 0, _MOST_COUNT) for word in words]
        )
    return Vocabulary(list(dict.fromkeys(words)), None)


def read_vocabulary(path: StrPath, encoding: str | None = None) -> Vocabulary:
    """A word a line, or WORD<TAB>COUNT, or a .csv table. The counts of a repeated word add up."""
    counts: dict[str, int] = {}
    first_lines: dict[bool, int] = {}  # Of the lines with a count, and of those without.
    for number, (word, *rest) in _entries(path, encoding):
        count = rest[0] if rest else ""
        if not word:
            raise error_at(path, number, "the word is missing; fill it in, or remove the line")
        if any(rest[1:]):
            raise error_at(path, number, "more than two columns; keep WORD<TAB>COUNT, or add a header with those names")
        first_lines.setdefault(bool(count), number)
        if len(first_lines) == 2:
            problem = f"no count, although line {first_lines[True]} has one; give every word a count, or none"
            raise error_at(path, first_lines[False], problem)
        counts[word] = counts.get(word, 0) + (_count(path, number, count) if count else 0)
    if not counts:
        raise InputError(f"{name_of(path)}: no words; give a word a line, or WORD<TAB>COUNT")
    *words, last = counts
    if words[1:] and last.casefold() in _TOTALS and 0 < 2 * counts[last] == sum(counts.values()):
        del counts[last]  # A spreadsheet's sum of the rows above.
    return Vocabulary(list(counts), list(counts.values()) if True in first_lines else None)


def _entries(path: StrPath, encoding: str | None) -> Iterator[Row]:
    """The rows below the header, if there is one, with the word first and its count second."""
    is_table = suffix_of(path) == ".csv"
    rows = _table_rows(path, encoding) if is_table else _tabbed_rows(path, encoding)
    top = list(islice(rows, ROWS_ABOVE_HEADER))
    if not is_table and top[1:] and all(_QUOTED.fullmatch(cells[0]) for _, cells in top):  # As R writes a table.
        rows = ((number, list(map(unquoted, cells))) for number, cells in chain(top, rows))
        top = list(islice(rows, ROWS_ABOVE_HEADER))
    separator = "," if is_table else "\t"
    if has_columns([separator.join(cells) for _, cells in top]):  # A dictionary's numbers are weights, not counts.
        lines = [(number, separator.join(cells)) for number, cells in chain(top, rows)]
        return enumerate(([word] for word in words_in(path, lines)), 1)
    for place, (_, header) in enumerate(top):
        headings = [cell.casefold() for cell in header]
        words = [column for column, heading in enumerate(headings) if heading in WORD_HEADINGS]
        counts = [column for column, heading in enumerate(headings) if heading in _COUNT_HEADINGS]
        # In a list, "word" is a word like any other.
        if words and (counts or (is_table and place == 0 and not any(map(_COUNT.fullmatch, headings)))):
            below = (row for row in chain(top[place + 1 :], rows) if row[1] != header)  # Joined files repeat it.
            columns = words[:1] + counts[:1]
            return ((number, [(cells + [""] * len(header))[at] for at in columns]) for number, cells in below)
    if top[1:] and top[0][1][0].casefold() in _COUNT_HEADINGS and all(_COUNT.fullmatch(row[0]) for _, row in top[1:]):
        raise error_at(path, top[0][0], "the first column holds counts; head the column of the words with `word`")
    _refuse_other_separators(path, top)
    return chain(top, rows)


def _tabbed_rows(path: StrPath, encoding: str | None) -> Iterator[Row]:
    """Quotes, commas and wide spaces are words in a tokenizer's vocabulary, so only tabs and padding are syntax."""
    for number, line in read_lines(path, encoding):
        if line.strip(" \t"):
            yield number, [cell.strip(" ") for cell in line.split("\t")]


def _table_rows(path: StrPath, encoding: str | None) -> Iterator[Row]:
    for number, cells in split_rows(path, read_lines(path, encoding), headings=WORD_HEADINGS):
        yield number, [unguard(cell.strip(" ")) for cell in cells]


def _refuse_other_separators(path: StrPath, top: list[Row]) -> None:
    suspects = [row for row in top if len(row[1]) == 1 and _COUNT_WITHOUT_TAB.fullmatch(row[1][0])]
    if len(suspects) > max(2, len(top) // 2):
        number, (line,) = suspects[0]
        raise error_at(
            path,
            number,
            f"{line[:30]!r} looks like a word and its count; write WORD<TAB>COUNT, name a table .csv, "
            "or end each line with a tab if it is all one word",
        )


def _count(path: StrPath, number: int, cell: str) -> int:
    if not _COUNT.fullmatch(cell) or not (count := float(cell.replace(",", ""))).is_integer():
        raise error_at(path, number, f"the count {cell[:30]!r} is not a plain whole number; write WORD<TAB>1234")
    return int(count)
