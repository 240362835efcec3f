"""Reads tables of verb, case, noun and count, as programs write them and as spreadsheets save them."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain, islice
from typing import NamedTuple

from substrindex.corpus.readers.files import StrPath, error_at, name_of, read_lines
from substrindex.corpus.readers.tables import Row, split_rows
from substrindex.errors import InputError
from substrindex.spreadsheet import unguard
from substrindex.verbs.records import Triple
from substrindex.verbs.tally import BATCH_ROWS, MOST_DIGITS, Batch
from substrindex.verbs.words import normalized

HEADER = ("verb", "case", "noun", "count", "example", "example2")
VERB_HEADINGS = ("verb", "verbs", "動詞")
_HEADINGS = {
    **dict.fromkeys(VERB_HEADINGS, "verb"),
    **dict.fromkeys(("case", "particle", "caseparticle", "格", "格助詞", "助詞"), "case"),
    **dict.fromkeys(("noun", "nouns", "nouncase", "名詞", "名詞格"), "noun"),
    **dict.fromkeys(("count", "counts", "frequency", "freq", "n", "頻度", "回数"), "count"),
}
_EXAMPLE_HEADING = re.compile(r"(?:examples?|例文)\d*")
_ROWS_ABOVE_HEADER = 20
_PARTICLE = re.compile("[ぁ-ゖァ-ヶ]{1,5}格?")
_GROUPED_COUNT = re.compile(r"[1-9]\d{0,2}([, '])\d{3}(?:\1\d{3})*(?:\.0+)?|[1-9]\d{0,2}(?:\.\d{3}){2,}")
_PLAIN_COUNT = re.compile(r"\+?(\d+)(?:[.,](?!000$)0+)?")
_EXPONENT_COUNT = re.compile(r"\d(?:\.\d+)?[eE]\+?\d\d?")  # As R writes 100000.


class _Columns(NamedTuple):
    width: int
    verb: int
    noun: int
    case: int | None = None
    """None where the noun's cell holds the case too."""
    frequency: int | None = None
    examples: tuple[int, ...] = ()


def find_header(path: StrPath, encoding: str | None) -> tuple[Row | None, Iterator[Row]]:
    """The header, which is the first row to name a verb column, and the rows below it. Titles above it are dropped."""
    rows = split_rows(path, read_lines(path, encoding), headings=VERB_HEADINGS)
    top = list(islice(rows, _ROWS_ABOVE_HEADER))
    for place, (number, cells) in enumerate(top):
        headings = [re.sub(r"[\s_+-]", "", normalized(cell).casefold()) for cell in cells]
        named = any(heading in VERB_HEADINGS for heading in headings) and sum(map(bool, headings)) > 1
        # The noun 動詞 in a row of data makes no header.
        if named and not any(map(_PARTICLE.fullmatch, headings)):
            below = chain(top[place + 1 :], rows)
            return (number, headings), (row for row in below if row[1] != cells)  # Joined files repeat the header.
    return None, chain(top, rows)


def cell_text(cell: str) -> str:
    """Without padding, or the apostrophe that `extract` puts before what a spreadsheet would rewrite."""
    return unguard(cell.strip())


def read_table(path: StrPath, *, encoding: str | None = None) -> Iterator[Triple]:
    """The rows of a table: verb, case, noun, count, or verb, noun-case, count. Header and counts are optional."""
    for batch in read_batches(path, encoding):
        yield from map(Triple, *batch)


def read_batches(path: StrPath, encoding: str | None) -> Iterator[Batch]:
    header, rows = find_header(path, encoding)
    first = next(rows, None)
    if first is None:
        raise InputError(f"{name_of(path)}: no rows; give a table of verb, case, noun and count")
    parser = _RowParser(_named_columns(path, *header) if header else _usual_columns(path, *first))
    rows = chain([first], rows)
    while some := list(islice(rows, BATCH_ROWS)):
        try:
            yield parser.batch([cells for _, cells in some])
        except ValueError:
            for number, cells in some:  # Again one by one, to name the line.
                try:
                    yield parser.batch([cells])
                except ValueError as error:
                    raise error_at(path, number, str(error)) from None


class _RowParser:
    """Works a column at a time, which keeps Python's loop out of the rows."""

    def __init__(self, columns: _Columns) -> None:
        self._columns = columns
        self._count, self._split_case = cache(_count), cache(_split_case)

    def batch(self, rows: list[list[str]]) -> Batch:
        width, verb, noun, case, frequency, examples = self._columns
        if set(map(len, rows)) != {width}:
            rows = [_fitted(row, width) for row in rows]
        cells = list(zip(*rows, strict=True))
        if case is None:
            nouns, cases = zip(*map(self._split_case, cells[noun]), strict=True)
        else:
            nouns, cases = cells[noun], cells[case]
        return Batch(
            _words(cells[verb]),
            _words(cases),
            _words(nouns),
            [1] * len(rows) if frequency is None else list(map(self._count, cells[frequency])),
            [_examples(row, examples) for row in rows] if examples else [()] * len(rows),
        )


def _words(cells: Iterable[str]) -> list[str]:
    """`cell_text` of each, with no call in Python for a column that has no apostrophe."""
    words = list(map(str.strip, cells))
    if not all(words):
        raise ValueError("a verb, noun or case is missing; fill it in, or remove the row")
    return list(map(unguard, words)) if "'" in "".join(words) else words


def _examples(cells: list[str], places: tuple[int, ...]) -> tuple[str, ...]:
    return tuple(sentence for place in places if (sentence := cell_text(cells[place])))


def _named_columns(path: StrPath, number: int, headings: list[str]) -> _Columns:
    places: dict[str, int] = {}
    for place, heading in enumerate(headings):
        if (role := _HEADINGS.get(heading)) and places.setdefault(role, place) != place:
            raise error_at(path, number, f"two columns give the {role}; remove or rename one")
    if "noun" not in places:
        raise error_at(path, number, "no noun column; name the columns verb, case, noun and count")
    examples = tuple(place for place, heading in enumerate(headings) if _EXAMPLE_HEADING.fullmatch(heading))
    others = [each for place, each in enumerate(headings) if each and place not in (*places.values(), *examples)]
    if "count" not in places and (unknown := [heading for heading in others if heading != "id"]):
        raise error_at(path, number, f"the column {unknown[0]!r} may hold the counts; name it count, or remove it")
    return _Columns(len(headings), places["verb"], places["noun"], places.get("case"), places.get("count"), examples)


def _usual_columns(path: StrPath, number: int, cells: list[str]) -> _Columns:
    """With no header, the first row's particle shows the layout. A last cell of digits would not: 1 is a noun too."""
    width = max(place for place, cell in enumerate(cells) if cell.strip()) + 1
    second = normalized(cells[1]) if width > 1 else ""
    if width in (3, 4) and _PARTICLE.fullmatch(second):
        return _Columns(width, verb=0, case=1, noun=2, frequency=3 if width == 4 else None)
    if width in (2, 3) and "-" in second and _PARTICLE.fullmatch(second.rpartition("-")[2]):
        return _Columns(width, verb=0, noun=1, frequency=2 if width == 3 else None)
    raise error_at(path, number, "the columns are not clear; add a header that names them verb, case, noun and count")


def _fitted(cells: list[str], width: int) -> list[str]:
    if any(map(str.strip, cells[width:])):
        raise ValueError(f"{len(cells)} cells where {width} were expected; quote a cell that holds the separator")
    return cells + [""] * (width - len(cells))


def _split_case(cell: str) -> tuple[str, str]:
    noun, hyphen, case = normalized(cell).rpartition("-")
    if not hyphen:
        raise ValueError(f"{cell!r} has no case; write it as in 計画-が, or add a column named case")
    return noun, case


def _count(cell: str) -> int:
    text = normalized(cell)
    if plain := _PLAIN_COUNT.fullmatch(text):
        digits = plain[1]
    elif _EXPONENT_COUNT.fullmatch(text) and float(text).is_integer():
        digits = str(int(float(text)))
    elif _GROUPED_COUNT.fullmatch(text):
        digits = re.sub(r"\D", "", text if text.count(".") > 1 else text.partition(".")[0])
    else:
        raise ValueError(f"the count {text[:30]!r} is not clearly a whole number of 0 or more; write it as in 1234")
    if len(digits) > MOST_DIGITS:
        raise ValueError(f"the count has more than {MOST_DIGITS} digits; correct it")
    return int(digits)
