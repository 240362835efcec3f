"""The words of a list or a dictionary, whatever its name and whatever stands beside them."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from substrindex.corpus.readers.files import Line, StrPath, error_at, name_of, read_lines, suffix_of
from substrindex.corpus.readers.formats import FORMATS
from substrindex.corpus.readers.headers import heads_numbers, is_total
from substrindex.corpus.readers.marks import accepted_rows
from substrindex.corpus.readers.tables import Row, split_rows
from substrindex.corpus.readers.workbooks import workbook_rows
from substrindex.errors import InputError
from substrindex.spreadsheet import unguard

WORD_HEADINGS = ("word", "words", "token", "string", "term", "surface", "単語", "語", "抽出語", "表層形", "词", "단어")
ROWS_ABOVE_HEADER = 20

_LONGEST_COUNT = 20
_COMMENT = re.compile(r"```|#+(?:$| (?!\d+\b))|!(?:Microsoft IME|!ATOK|[A-Z][\w ]+:)")
_TAG = r"(?:[a-z]{1,4}|[A-Z]{1,5}|\S*詞\S*)"
_COUNT = r"\d[\d,.]*+"
_NOT_LATIN = r"(?<=[^\0-\u02ff])"
# jieba's WORD COUNT TAG, of which either column may be missing; and COUNT WORD, as `uniq -c` writes.
_COUNT_AND_TAG = re.compile(rf"(.*?\S){_NOT_LATIN}\s++{_COUNT}\s++{_TAG}")
_COLUMNS_AFTER = re.compile(rf"(.*?\S)(?:\s++{_COUNT}(?:\s++{_TAG})?|{_NOT_LATIN}\s++{_TAG})")
_DICTIONARY_LINE = re.compile(rf"\S+ +\d+ +{_TAG}|\S+{_NOT_LATIN} +[a-z]{{1,2}}|[^,\t]+(?:,-?\d*){{3}},.*詞.*")
_COUNT_BEFORE = re.compile(r"\d+[.)]?\s+(.+)")
_NUMBER = re.compile(r"[-+]?[\d,.]*")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
_HIRAGANA = re.compile("[ぁ-ゖー]+")
_KATAKANA = re.compile("[ァ-ヺー]+")
_LONGEST_PHRASE = 5
_IN_ONE_LINE = re.compile(rf"\s*+[,;、，；\t]\s*|{_NOT_LATIN}\s+")


def read_words(path: StrPath, encoding: str | None = None, *, every_row: bool = False) -> list[str]:
    """Each once, in the file's order. A file with none is refused.

    Of a review with marks, only the accepted, unless `every_row` is wanted.
    """
    if suffix_of(path) in FORMATS["xlsx"].suffixes:
        table = list(workbook_rows(path, None, "save the one with the words alone"))
        words = _column_of_words([cells for _, cells in (table if every_row else accepted_rows(path, table))])
    elif suffix_of(path) in FORMATS["json"].suffixes + FORMATS["jsonl"].suffixes:
        words = _json_words(path, encoding)
    else:
        words = words_in(path, read_lines(path, encoding), every_row)
    if not (distinct := list(dict.fromkeys(filter(None, map(str.strip, words))))):
        raise InputError(
            f"{name_of(path)}: no words; give a word a line, or a table with the words in its first column"
        )
    return distinct


def words_report(path: StrPath, words: Sequence[str], count: Callable[[str], int]) -> str:
    """What a command says of every list, so that one that was misread cannot pass unseen. `count` is the index's."""
    found = sum(count(word) > 0 for word in words)
    read = f"{len(words):,} word{'s' * (len(words) != 1)}"
    return f"{name_of(path)}: read {read}, such as {words[0][:30]!r}; {found:,} in the corpus"


def has_columns(lines: Sequence[str]) -> bool:
    """Whether most of these lines are those of a tokenizer's dictionary, as jieba's and MeCab's are."""
    return 2 * sum(bool(_DICTIONARY_LINE.fullmatch(line)) for line in lines) > len(lines)


def words_in(path: StrPath, lines: Iterable[Line], every_row: bool = False) -> list[str]:
    filled = [line for line in lines if line[1].strip() and not _COMMENT.match(line[1])]
    texts = [text.strip(" ") for _, text in filled]
    if len(texts) == 1 and len(cells := _IN_ONE_LINE.split(texts[0])) > 2 and not any(map(_is_column, cells[1:])):
        return list(map(unquoted, cells))
    if len(texts) == 1 and len(cells := texts[0].split()) > _LONGEST_PHRASE and "," not in texts[0]:
        return cells
    separator = _separator(texts)
    if separator or suffix_of(path) == ".csv":
        table = list(split_rows(path, iter(filled), headings=WORD_HEADINGS, usual_separator=separator))
        table = table if every_row else accepted_rows(path, table)
        rows = [[unguard(cell.strip()) for cell in cells] for _, cells in _below_title(table)]
    else:
        rows = [[unquoted(cell.strip()) for cell in text.split("\t")] for text in texts]
    if any(len(row) > 1 for row in rows):
        return _column_of_words(rows)
    return _without_spaced_columns(_column_of_words(rows) if suffix_of(path) == ".csv" else [row[0] for row in rows])


def unquoted(cell: str) -> str:
    """A cell of a tab-separated file, without the quotes that R and spreadsheets put around it."""
    return cell[1:-1].replace('""', '"') if len(cell) > 2 and cell[0] == cell[-1] == '"' else cell


def _separator(lines: list[str]) -> str | None:
    """A comma or semicolon in a few lines is part of their words."""
    bare = [_THOUSANDS.sub("", line) for line in lines[:1000]]
    return next((mark for mark in "\t;," if 2 * sum(mark in line for line in bare) > len(bare)), None)


def _below_title(table: list[Row]) -> list[Row]:
    """A title is a lone cell, and a blank line parts it from rows that all have several."""
    lone = [row for row in table if sum(map(bool, row[1])) == 1]
    titles = len(lone)
    is_title = 0 < 2 * titles < len(table) and lone == table[:titles] and table[titles][0] > lone[-1][0] + 1
    return table[titles:] if is_title else table


def _is_column(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell) or "詞" in cell)


def _column_of_words(rows: list[list[str]]) -> list[str]:
    """The one under a word heading, or else the first that holds more than numbers."""
    if rows[1:] and is_total(rows[-1]) and _adds_up(rows):
        rows = rows[:-1]
    for at, header in enumerate(rows[:ROWS_ABOVE_HEADER]):
        headings = [cell.strip().casefold() for cell in header]
        named = [column for column, heading in enumerate(headings) if heading in WORD_HEADINGS]
        # Below a title, or beside a count, "word" may be a word like any other.
        is_header = (at == 0 or len(header) > 1) and not any(
            cell and _is_column(cell) and cell != "品詞" for cell in header
        )
        if named and is_header:
            below = [row for row in rows[at + 1 :] if row != header]
            shift = int(bool(below) and all(len(row) == len(header) + 1 for row in below))  # R's row names.
            return [row[named[0] + shift] for row in below if named[0] + shift < len(row)]
    if rows and heads_numbers(rows[0], rows[1:ROWS_ABOVE_HEADER]):
        rows = rows[1:]
    wide = [row for row in rows if len(row) > 1]
    is_numbered = wide[1:] and all(_NUMBER.fullmatch(row[0]) for row in wide[1:])
    # An input method's dictionary has the reading, the word and its part of speech.
    is_read_first = wide and all(len(row) > 2 and _HIRAGANA.fullmatch(row[0]) and row[2] for row in wide)
    is_read_first = is_read_first and not all(_KATAKANA.fullmatch(row[1]) for row in wide)
    skipped = bool((is_numbered or is_read_first) and not all(_is_column(row[1]) for row in wide))
    return [next(filter(None, row[skipped * (len(row) > 1) :]), "") for row in rows]


def _adds_up(rows: list[list[str]]) -> bool:
    """`total` is a word too, unless its count is the sum of the others."""
    cells = (row[-1].replace(",", "") for row in rows)
    counts = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < _LONGEST_COUNT]
    return bool(counts) and 2 * counts[-1] == sum(counts)


def _without_spaced_columns(lines: list[str]) -> list[str]:
    """`Windows 10` is a word and a count only where most lines end so."""
    if lines and lines[0].casefold().split()[:1] in ([heading] for heading in WORD_HEADINGS) and " " in lines[0]:
        rest = [_COLUMNS_AFTER.fullmatch(line) for line in lines[1:]]
        if rest and all(rest):
            lines = lines[1:]
    for pattern in (_COLUMNS_AFTER, _COUNT_BEFORE, _COUNT_AND_TAG):
        found = list(map(pattern.fullmatch, lines))
        if 2 * sum(map(bool, found)) > len(lines) and (len(lines) > 1 or not lines[0].isascii()):
            break
    return [unquoted(match[1]) if match else line for match, line in zip(found, lines, strict=True)]


def _json_words(path: StrPath, encoding: str | None) -> list[str]:
    """A list of strings or of records, the keys of an object, or a record a line as `terms --json` writes."""
    lines = [line for _, line in read_lines(path, encoding)]
    try:
        is_lines = suffix_of(path) != ".json" or [line[:1] for line in lines[:2]] == ["{", "{"]
        items = [json.loads(line) for line in lines if line.strip()] if is_lines else json.loads("\n".join(lines))
        words: list[Any] = [
            next(value for name, value in item.items() if name.casefold() in WORD_HEADINGS)
            if type(item) is dict
            else item
            for item in (items if isinstance(items, list | dict) else [None])
        ]
        "".join(words).encode()
    except (ValueError, TypeError, StopIteration, RecursionError) as error:
        raise error_at(
            path, 1, "expected JSON strings, or objects with a field named word; give a word a line"
        ) from error
    return words
