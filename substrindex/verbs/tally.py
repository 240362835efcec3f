"""Adds triples up into the matrix of counts."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress, count, islice
from numbers import Integral
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from substrindex.arrays import Ints
from substrindex.errors import InputError
from substrindex.verbs.matrix import Matrix
from substrindex.verbs.records import Triple
from substrindex.verbs.weights import keeping, noun_links, verb_links
from substrindex.verbs.words import join_case, normalized, with_example

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_SURROGATE = re.compile("[\ud800-\udfff]")

MOST_DIGITS = 12
BATCH_ROWS = 256
"""Few enough to stay in the processor's cache, and to die before the garbage collector looks at them."""


class Batch(NamedTuple):
    """Triples, column by column."""

    verbs: Sequence[str]
    cases: Sequence[str]
    nouns: Sequence[str]
    frequencies: Sequence[int]
    examples: Sequence[tuple[str, ...]]


@dataclass(frozen=True)
class Tally:
    """Verbs and nouns are sorted, so the order of the rows makes no difference, and a query can bisect."""

    verbs: list[str]
    nouns: list[str]
    counts: "csr_array"
    examples: list[tuple[int, str]]
    """Sentences, each with the place of its cell in `counts`, in that order."""


class _Column:
    """Words, each kept as the number of its spelling."""

    def __init__(self) -> None:
        self._number_of: dict[str, int] = defaultdict(count().__next__)
        self._numbers = array("i")

    def extend(self, words: Iterable[str]) -> None:
        self._numbers.fromlist(list(map(self._number_of.__getitem__, words)))

    def numbered(self) -> tuple[list[str], Ints]:
        return list(map(normalized, self._number_of)), np.asarray(self._numbers)


def tally(batches: Iterable[Batch], min_count: int) -> Tally:
    """Pairs seen less than `min_count` times are dropped, and so are the words that have no other."""
    from scipy.sparse import csr_array

    verb_column, case_column, noun_column, counts = _Column(), _Column(), _Column(), array("q")
    sentences: list[tuple[int, tuple[str, ...]]] = []
    for batch in batches:
        if any(batch.examples):
            sentences += compress(enumerate(batch.examples, len(counts)), batch.examples)
        verb_column.extend(batch.verbs)
        case_column.extend(batch.cases)
        noun_column.extend(batch.nouns)
        counts.fromlist(list(batch.frequencies))
    verbs, rows = _sorted(*verb_column.numbered())
    nouns, columns = _sorted(*_with_cases(noun_column, case_column))
    summed = csr_array((np.asarray(counts), (rows, columns)), (len(verbs), len(nouns)))
    kept = keeping(summed, summed.data >= min_count)
    matrix = Matrix.of(kept)

    by_cell: dict[int, tuple[str, ...]] = {}
    for row, examples in sentences:
        if (cell := int(matrix.places(rows[row], columns[row : row + 1])[0])) >= 0:
            for sentence in examples:
                by_cell[cell] = with_example(by_cell.get(cell, ()), sentence)
    used_verbs, used_nouns = np.flatnonzero(verb_links(kept)), np.flatnonzero(noun_links(kept))
    return Tally(
        [verbs[verb] for verb in used_verbs],
        [nouns[noun] for noun in used_nouns],
        kept[used_verbs][:, used_nouns].sorted_indices(),
        [(cell, sentence) for cell in sorted(by_cell) for sentence in by_cell[cell]],
    )


def _with_cases(noun_column: _Column, case_column: _Column) -> tuple[list[str], Ints]:
    (nouns, noun_of), (cases, case_of) = noun_column.numbered(), case_column.numbered()
    pairs, numbers = np.unique(noun_of.astype(np.int64) * len(cases) + case_of, return_inverse=True)
    return [join_case(nouns[pair // len(cases)], cases[pair % len(cases)]) for pair in pairs.tolist()], numbers


def _sorted(words: list[str], numbers: Ints) -> tuple[list[str], Ints]:
    """The distinct words in order, and the numbers changed to point at them."""
    distinct = sorted(set(words))
    places = {word: place for place, word in enumerate(distinct)}
    return distinct, np.array([places[word] for word in words], np.int32)[numbers]


def as_batches(rows: Iterable[object]) -> Iterator[Batch]:
    """From a caller's Triples, or rows of verb, case and noun with or without a count."""
    triples = map(_as_triple, rows, count(1))
    while some := list(islice(triples, BATCH_ROWS)):
        yield Batch(*zip(*some, strict=True))


def _as_triple(row: object, number: int) -> Triple:
    triple = Triple(*row) if isinstance(row, tuple | list) and len(row) in (3, 4) else row
    if not isinstance(triple, Triple) or not all(_is_text(word) and word.strip() for word in triple[:3]):
        raise InputError(f"row {number}: expected a verb, a case, a noun and perhaps a count")
    if not isinstance(triple.frequency, Integral) or not 0 <= triple.frequency < 10**MOST_DIGITS:
        raise InputError(f"row {number}: the count must be a whole number of 0 or more, of up to {MOST_DIGITS} digits")
    if not isinstance(triple.examples, tuple | list) or not all(map(_is_text, triple.examples)):
        raise InputError(f"row {number}: the examples must be a tuple of sentences")
    return triple


def _is_text(value: object) -> bool:
    return isinstance(value, str) and not _SURROGATE.search(value)
