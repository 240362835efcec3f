"""Splits the corpus into words, and gives each distinct word a number."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from substrindex.arrays import Ints, frozen
from substrindex.corpus.alphabet import BORDER, Alphabet
from substrindex.corpus.kinds import SPACE
from substrindex.runtime.kernels import compiled, kernel, unsigned
from substrindex.runtime.space import Space
from substrindex.runtime.workers import Workers, slices
from substrindex.words.blocks import blocks_of, points_of_symbols
from substrindex.words.hashes import distinct, enter, mix
from substrindex.words.model import WordModel, word_ends
from substrindex.words.sequence import RANK_STRIDE, RARE_WORD, Words, WordSequence

_BLOCK = 1 << 18


class Vocabulary(NamedTuple):
    """The first fields of `Words`."""

    sequence: WordSequence
    examples: Ints
    counts: Ints


class _Split(NamedTuple):
    """The words of a block. The last three have a row for each distinct one."""

    is_start: Ints
    numbers: Ints
    hashes: Ints
    examples: Ints
    counts: Ints


class _Numbering:
    """Numbers words in the order met."""

    def __init__(self, space: Space) -> None:
        self._space, self.size = space, 0
        self._table, self._rows = np.zeros((1, 2), np.int64), np.zeros((0, 4), np.int64)

    def add(self, hashes: Ints, examples: Ints, counts: Ints) -> Ints:
        if self.size + len(hashes) > len(self._rows):
            rows, room = self._rows[: self.size], 2 * (self.size + len(hashes))
            self._table, self._rows = (
                self._space.zeros((room * 5 // 4, 2), np.int64),
                self._space.zeros((room, 4), np.int64),
            )
            self._rows[: self.size] = rows
            for block in slices(self.size, _BLOCK):
                enter(self._table, rows[block, 0], block.start)
        numbers, new = enter(self._table, hashes, self.size)
        self._rows[self.size : self.size + len(new), :3] = np.column_stack([hashes[new], examples[new]])
        self._rows[numbers, 3] += counts
        self.size += len(new)
        return numbers

    def ranked(self, kept: int) -> tuple[Ints, Ints, Ints]:
        """Each number's place by falling count after the `kept`; and the examples and counts in that order."""
        rows = self._rows[: self.size]
        order = np.append(np.arange(kept), kept + np.lexsort((rows[kept:, 0], -rows[kept:, 3])))
        places = np.empty(self.size, np.int32)
        places[order] = np.arange(self.size)
        return places, rows[order, 1:3], rows[order, 3]


def split_corpus(
    text: Ints, alphabet: Alphabet, kinds: Ints, model: WordModel | None, workers: Workers, old: Words | None = None
) -> Vocabulary:
    """With no model each symbol is a word. The `old` words, of the start of the text, keep their cuts and numbers."""
    space, numbering = workers.space, _Numbering(workers.space)
    examples, counts = (old.examples, old.counts) if old else (np.zeros((RARE_WORD + 1, 2)), np.zeros(RARE_WORD + 1))
    examples, counts = examples.astype(np.int64), counts.astype(np.int64)
    hashes = _hashes_of(text, examples[:, 0], examples.sum(axis=1))
    hashes[: RARE_WORD + 1] = mix(0, BORDER), RARE_WORD
    # Two numbers of a migrated index can be one word, of which the first stands for it from now on.
    again = np.setdiff1d(np.arange(len(hashes)), distinct(hashes)[1], assume_unique=True)
    hashes[again] = mix(again, 1 << 40)
    numbering.add(hashes, examples, counts)

    start, points = len(old.sequence.ranks) if old else 0, points_of_symbols(alphabet) if model else None
    splits = workers.distribute("Finding words", _split, blocks_of(text, kinds, start), text, kinds, points, model)

    def numbered() -> Iterator[tuple[Ints, Ints]]:
        if old:
            yield np.zeros(0, np.uint8), np.zeros(0, np.int32)
            for block in slices(len(old.sequence.numbers), _BLOCK):
                yield np.zeros(0, np.uint8), old.sequence.numbers[block]
        for split in splits:
            yield split.is_start, numbering.add(*split[2:]).astype(np.int32).take(split.numbers)

    is_start, numbers = space.gather_columns(numbered())
    places, examples, counts = numbering.ranked(len(hashes))
    new = numbers[len(old.sequence.numbers) if old else 0 :]
    list(workers.map(None, _renumber, slices(len(new), _BLOCK), new, places))
    bases, ranks = _ranks(is_start, old.sequence if old else None, workers)
    sequence = WordSequence(frozen(numbers), frozen(bases), frozen(ranks))
    position_type = np.int32 if len(text) < 2**31 else np.int64
    return Vocabulary(sequence, frozen(examples.astype(position_type)), frozen(counts.astype(position_type)))


def _split(block: slice, text: Ints, kinds: Ints, points: Ints | None, model: WordModel | None) -> _Split:
    symbols = text[block]
    ends = word_ends(model, points.take(symbols)) if model and points is not None else np.arange(1, len(symbols) + 1)
    starts = np.append(0, ends[:-1])
    kept = np.flatnonzero(kinds.take(symbols.take(starts)) & SPACE == 0)
    starts, ends = starts.take(kept), ends.take(kept)
    hashes = _hashes_of(symbols, starts, ends)
    numbers, firsts = distinct(hashes)
    is_start = np.zeros(len(symbols), np.uint8)
    is_start[starts] = 1
    examples = np.column_stack([starts[firsts] + block.start, ends[firsts] - starts[firsts]])
    return _Split(is_start, numbers.astype(np.int32), hashes[firsts], examples, np.bincount(numbers))


def _hashes_of(symbols: Ints, starts: Ints, ends: Ints) -> Ints:
    hashes = np.empty(len(starts), np.int64)
    compiled(_hash_words)(symbols, np.ascontiguousarray(starts), ends, hashes)
    return hashes


@kernel(checked=False)
def _hash_words(symbols: Ints, starts: Ints, ends: Ints, hashes: Ints) -> None:
    for word in range(len(starts)):
        value = 0
        for position in range(starts[word], ends[word]):
            value = mix(value, symbols[unsigned(position)])
        hashes[word] = value


def _renumber(block: slice, numbers: Ints, places: Ints) -> None:
    numbers[block] = places.take(numbers[block])


def _ranks(is_start: Ints, old: WordSequence | None, workers: Workers) -> tuple[Ints, Ints]:
    """`bases` and `ranks` for the positions of the old sequence, and then of `is_start`."""
    space, done = workers.space, len(old.ranks) // RANK_STRIDE * RANK_STRIDE if old else 0
    if old and done < len(old.ranks):  # Its last stride is not full. It ends with a BORDER, which is a word.
        rest = np.append(np.diff(old.ranks[done:]), np.uint8(1))
        is_start = space.join([rest, is_start], len(rest) + len(is_start))
    tallies, ranks = space.gather_columns(workers.map(None, _rank_block, slices(len(is_start), _BLOCK), is_start))
    bases = space.bounds_of(tallies)
    if not old:
        return bases, ranks
    bases += old.bases[done // RANK_STRIDE]
    kept = old.bases[: done // RANK_STRIDE]
    return space.join([kept, bases], len(kept) + len(bases)), space.join([old.ranks[:done], ranks], done + len(ranks))


def _rank_block(block: slice, is_start: Ints) -> tuple[Ints, Ints]:
    """How many words start in each stride, and for each position how many earlier in its stride."""
    size = block.stop - block.start
    strides = np.append(is_start[block], np.zeros(-size % RANK_STRIDE, np.uint8)).reshape(-1, RANK_STRIDE)
    ranks = np.cumsum(strides, axis=1, dtype=np.uint8) - strides
    return np.count_nonzero(strides, axis=1), ranks.ravel()[:size]
