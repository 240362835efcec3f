"""The company that each word keeps: what stands beside it, and how often it is repeated within a document."""

from typing import NamedTuple

import numpy as np

from substrindex.arrays import Array, Ints
from substrindex.corpus.alphabet import BORDER
from substrindex.corpus.kinds import SCRIPT, SPACE, WORD
from substrindex.runtime.kernels import compiled, kernel, unsigned
from substrindex.runtime.workers import Workers, slices
from substrindex.words.phrase_constants import ALL_OCCURRENCES, NEAR, WORD_OCCURRENCES
from substrindex.words.sequence import WordSequence, words_before
from substrindex.words.vocabulary import Vocabulary

_BLOCK = 1 << 20
_WORD_BYTES, _OCCURRENCE_BYTES = 240, 70
"""The most memory that a distinct word and an occurrence that is read take, until the phrases are judged."""
_WORD, _LEFT, _RIGHT, _REPEATED, _REACH, _FINDINGS = range(6)


class Side(NamedTuple):
    """The left or the right. The first three have a row for each distinct pair of a word and its context."""

    words: Ints
    contexts: Ints
    """Twice the number of the word beside it, and 1 more if a space parts them."""
    shares: Array
    """Of the word's occurrences."""
    size: int
    """The number of distinct words."""

    @property
    def others(self) -> Ints:
        return self.contexts >> 1

    @property
    def is_spaced(self) -> Array:
        is_spaced: Array = self.contexts & 1 > 0
        return is_spaced

    def select(self, rows: Array) -> "Side":
        return Side(self.words[rows], self.contexts[rows], self.shares[rows], self.size)

    def mean(self, values: Array) -> Array:
        """For each word, over its occurrences, of a value for each pair."""
        return np.bincount(self.words, self.shares * values, self.size).astype(float)

    def spread(self, weights: Array) -> Array:
        """For each context, what it gets when each word shares out its weight."""
        return np.bincount(self.contexts, self.shares * weights.take(self.words), 2 * self.size).astype(float)


class Company(NamedTuple):
    sides: tuple[Side, Side]
    seen: Ints
    """How many occurrences of each word were read."""
    repeats: Array
    """How many of them repeat a word of their document."""
    chance_repeats: Array
    """How many would if the words were shuffled."""


def observe_company(vocabulary: Vocabulary, text: Ints, kinds: Ints, workers: Workers) -> Company:
    counts, size = vocabulary.counts, len(vocabulary.counts)
    most = float(WORD_OCCURRENCES)
    while np.minimum(counts, most).sum() > ALL_OCCURRENCES:
        most *= 0.8
    needed = _WORD_BYTES * size + _OCCURRENCE_BYTES * np.minimum(counts, most).sum()
    workers.space.require(needed, "the corpus's distinct words")
    blocks = slices(len(text) - 1, _BLOCK)
    found = workers.distribute("Telling words apart", _observe, blocks, vocabulary.sequence, counts, most, text, kinds)
    words, left, right, repeated, reach = np.concatenate(list(found)).T
    seen = np.bincount(words, minlength=size)
    chance = -np.expm1(-reach.sum() / max(len(reach), 1) * counts / counts.sum())
    sides = _side(words, left, seen), _side(words, right, seen)
    return Company(sides, seen, np.bincount(words, repeated, size), seen * chance)


def _side(words: Ints, contexts: Ints, seen: Ints) -> Side:
    pairs, counts = np.unique(words.astype(np.int64) << 32 | contexts, return_counts=True)
    words, contexts = pairs >> 32, pairs & 0xFFFFFFFF
    return Side(words, contexts, (counts / seen.take(words)).astype(np.float32), len(seen))


def _observe(block: slice, sequence: WordSequence, counts: Ints, most: float, text: Ints, kinds: Ints) -> Ints:
    first, end = (int(words_before(sequence, position)) for position in (block.start, block.stop))
    is_spaced = np.zeros(end - first + 1, np.uint8)
    compiled(_mark_spaces)(sequence, text, kinds, block.start, block.stop, is_spaced)
    numbers = sequence.numbers[first:end]
    is_read = np.random.default_rng(block.start).random(len(numbers), np.float32) * counts.take(numbers) < most
    table = np.empty((np.count_nonzero(is_read), _FINDINGS), np.int32)
    return table[: compiled(_read)(numbers, is_spaced, is_read, np.zeros(len(counts), np.int32), table)]


@kernel(inline=True)
def parts_words(kinds: Ints, symbol: int) -> bool:
    """Whether it is a space, or has one beside it by being a word."""
    return bool(kinds[unsigned(symbol)] & SPACE or kinds[unsigned(symbol)] & SCRIPT == WORD)


@kernel(checked=False)
def _mark_spaces(sequence: WordSequence, text: Ints, kinds: Ints, start: int, end: int, is_spaced: Ints) -> None:
    first = words_before(sequence, start)
    for position in range(start, end):
        if parts_words(kinds, text[unsigned(position)]):
            is_spaced[words_before(sequence, position + 1) - first] = 1


@kernel(checked=False)
def _read(numbers: Ints, is_spaced: Ints, is_read: Array, latest: Ints, table: Ints) -> int:
    used = border = 0
    for i in range(1, len(numbers) - 1):
        word = unsigned(numbers[i])
        if word == BORDER:
            border = i
        elif is_read[i]:
            reach = min(i - border - 1, NEAR)
            table[used, _WORD], table[used, _REACH] = word, reach
            table[used, _LEFT] = 2 * numbers[i - 1] + is_spaced[i]
            table[used, _RIGHT] = 2 * numbers[i + 1] + is_spaced[i + 1]
            table[used, _REPEATED] = 2 < i - latest[word] <= reach  # Any nearer it is doubled, for emphasis.
            used += 1
        latest[word] = i
    return used
