"""Counts many strings, or all words, in each part of the corpus."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from substrindex.arrays import Ints, bounds_of
from substrindex.query.batches import side_by_side
from substrindex.query.corpus.documents import documents_of
from substrindex.query.corpus.memos import remembered
from substrindex.query.corpus.selection import BLOCK, Parts
from substrindex.query.stored_text import StoredText
from substrindex.runtime.workers import slices
from substrindex.words.sequence import words_before

_WORDS_AT_ONCE = 1 << 21
_BLOCKS_A_MERGE = 64


class Tally(NamedTuple):
    """The cells of a table that are not zero, by row and then by part."""

    rows: Ints
    parts: Ints
    counts: Ints

    def column(self, part: int, rows: int) -> Ints:
        """The count of each of so many rows in one part."""
        counts, cells = np.zeros(rows, np.int64), self.parts == part
        counts[self.rows[cells]] = self.counts[cells]
        return counts

    def merged(self, row_of_row: Ints) -> "Tally":
        """With rows added up under new numbers. A negative one leaves the row out."""
        rows, width = row_of_row[self.rows].astype(np.int64), int(self.parts.max(initial=0)) + 1
        return _as_tally([((rows * width + self.parts)[rows >= 0], self.counts[rows >= 0])], width, width)


def tally_ranges(text: StoredText, firsts: Ints, counts: Ints, parts: Parts) -> Tally:
    """Row i counts the occurrences of the string with the i-th suffix range, also inside longer words."""
    bounds, width = bounds_of(counts), len(parts.values) + 1

    def cells(block: slice) -> tuple[Ints, Ints]:
        rows, positions = occurrences_in(text, firsts, bounds, block)
        return _counted(rows * width + parts.labels.take(documents_of(text, positions)))

    return _as_tally(side_by_side(cells, slices(int(bounds[-1]), BLOCK)), width, len(parts.values))


def occurrences_in(text: StoredText, firsts: Ints, bounds: Ints, block: slice) -> tuple[Ints, Ints]:
    """The range and the position of a block of occurrences, where suffix ranges are laid end to end at `bounds`."""
    rows = _owners(bounds, block)
    if rows[0] == rows[-1]:
        first = int(firsts[rows[0]]) - int(bounds[rows[0]]) + block.start
        return rows, text.positions(first, len(rows)).astype(np.int64)
    ranks = firsts.take(rows) - bounds.take(rows) + np.arange(block.start, block.stop)
    return rows, text.tree.suffixes.take(ranks).astype(np.int64)


def count_words(text: StoredText, parts: Parts) -> Tally:
    """Row i counts where word number i stands as a word."""
    sequence, width = text.words.sequence, len(parts.values) + 1
    text.store.check(sequence.numbers)
    bounds = word_bounds(text)

    def cells(block: slice) -> tuple[Ints, Ints]:
        return _counted(sequence.numbers[block].astype(np.int64) * width + _owners(bounds, block, parts.labels))

    blocks, tallied = slices(int(bounds[-1]), _WORDS_AT_ONCE), _summed([])
    for some in slices(len(blocks), _BLOCKS_A_MERGE):
        tallied = _summed([tallied, *side_by_side(cells, blocks[some])])
    return _as_tally([tallied], width, len(parts.values))


tally_words = remembered(count_words)
"""For a few parts, whose tally is small enough to keep."""


def word_bounds(text: StoredText) -> Ints:
    """The place of each document in the sequence of words, with the BORDER before it."""
    return np.asarray(words_before(text.words.sequence, text.documents - 1), np.int64)  # type: ignore[arg-type]


def _owners(bounds: Ints, block: slice, labels: Ints | None = None) -> Ints:
    """For each item of a block, the number or the label of the run that holds it."""
    low, high = int(bounds.searchsorted(block.start, "right")) - 1, int(bounds.searchsorted(block.stop))
    lengths = np.diff(bounds[low : high + 1].clip(block.start, block.stop))
    return (np.arange(low, high) if labels is None else labels[low:high]).repeat(lengths)


def _counted(keys: Ints) -> tuple[Ints, Ints]:
    low = keys.min()
    if keys.max() - low > 2 * len(keys):
        return np.unique(keys, return_counts=True)
    counts = np.bincount(keys - low)
    seen = np.flatnonzero(counts)
    return seen + low, counts[seen]


def _summed(counted: Iterable[tuple[Ints, Ints]]) -> tuple[Ints, Ints]:
    nothing = np.zeros(0, np.int64)
    keys, counts = map(np.concatenate, zip((nothing, nothing), *counted, strict=True))
    order = keys.argsort(kind="stable")
    firsts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    return keys[order[firsts]], np.add.reduceat(counts[order], firsts)


def _as_tally(counted: Iterable[tuple[Ints, Ints]], width: int, parts_kept: int) -> Tally:
    keys, counts = _summed(counted)
    rows, parts = np.divmod(keys, width)
    return Tally(*(column[parts < parts_kept] for column in (rows, parts, counts)))
