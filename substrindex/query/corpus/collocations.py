"""The words that stand near a string, counted over all of its occurrences."""

from typing import Literal, get_args

import numpy as np

from substrindex.arrays import Array, Ints, largest
from substrindex.corpus.alphabet import BORDER
from substrindex.query.batches import side_by_side
from substrindex.query.corpus.keyness import log_likelihood
from substrindex.query.corpus.memos import remembered
from substrindex.query.corpus.records import Collocation, Listing
from substrindex.query.corpus.selection import BLOCK, SELECTED, Parts
from substrindex.query.corpus.tallies import tally_words
from substrindex.query.corpus.vocabulary import is_word_edge, spell_words, vocabulary_of, words_until
from substrindex.query.stored_text import StoredText
from substrindex.runtime.workers import slices

SIDES = ("both", "left", "right")
Measure = Literal["log_dice", "log_likelihood", "mi", "count"]
MEASURES = get_args(Measure)
WIDEST = 50


def collocations_of(
    text: StoredText,
    starts: Ints,
    length: int,
    reach: tuple[int, int],
    selection: Parts | None,
    k: int | None,
    measure: str,
    min_count: int,
) -> Listing[Collocation]:
    """reach: the words that a window takes in on the left and on the right."""
    if not len(starts):
        return Listing([], 0, 0)
    frequencies, all_words = _frequencies(text, selection)
    starts = np.sort(starts)
    blocks = slices(len(starts), BLOCK)
    lasts, firsts = map(
        np.concatenate, zip(*side_by_side(lambda b: _edges(text, starts[b], length), blocks), strict=True)
    )
    found = side_by_side(lambda block: _window_words(text, lasts, firsts, block, reach), blocks)
    left, right, twice = (
        np.bincount(np.concatenate(side), minlength=len(frequencies)) for side in zip(*found, strict=True)
    )
    counts = left + right - twice
    in_windows = int(counts.sum())
    numbers = np.flatnonzero(counts >= max(min_count, 1))
    numbers = numbers[vocabulary_of(text).is_listed[numbers]]
    counts, frequencies = counts[numbers], frequencies[numbers]
    scores: dict[str, Array] = {
        "log_dice": 14 + np.log2(2 * counts / (len(starts) + frequencies)),
        "log_likelihood": log_likelihood(counts, in_windows, frequencies, all_words),
        "mi": np.log2(counts / frequencies * (all_words / max(in_windows, 1))),
    }
    best = largest(scores.get(measure, counts), len(numbers) if k is None else k)
    columns = counts, left[numbers], right[numbers], frequencies, *(score.round(3) for score in scores.values())
    rows = map(Collocation, spell_words(text, numbers[best]), *(column[best].tolist() for column in columns))
    return Listing(rows, len(numbers), len(starts))


@remembered
def _frequencies(text: StoredText, selection: Parts | None) -> tuple[Ints, int]:
    """Of each word, and of all that can stand in a window."""
    counts = text.words.counts
    if selection:
        counts = tally_words(text, selection).column(SELECTED, len(counts))
    return counts, int(counts.sum(where=~vocabulary_of(text).ends_sentence, dtype=np.int64))


def _edges(text: StoredText, starts: Ints, length: int) -> tuple[Ints, Ints]:
    """The place of the last word before each occurrence, and of the first after it. A word that it cuts is neither."""
    starts = starts.astype(np.int64)
    return words_until(text, starts) - 2 + is_word_edge(text, starts), words_until(text, starts + length)


def _window_words(
    text: StoredText, lasts: Ints, firsts: Ints, block: slice, reach: tuple[int, int]
) -> tuple[Ints, Ints, Ints]:
    """The words in the left windows of a block of occurrences, those in the right, and those of the right in both.

    A window ends where that of the next occurrence on its side begins, so no word is counted twice on one side.
    """
    own_lasts, own_firsts = lasts[block], firsts[block]
    room_left = np.diff(own_lasts, prepend=lasts[block.start - 1] if block.start else -WIDEST)
    room_right = np.diff(own_firsts, append=firsts[block.stop] if block.stop < len(firsts) else firsts[-1] + WIDEST)
    _, left = _walk(text, own_lasts, np.minimum(room_left, reach[0]), -1)
    places, right = _walk(text, own_firsts, np.minimum(room_right, reach[1]), 1)
    if not all(reach):
        return left, right, right[:0]
    # A word is in a left window too if the next occurrence is within reach, and no sentence ends between them.
    later = lasts[block.start : lasts.searchsorted(own_firsts[-1] + reach[1]) + 1]
    nearest = later.take(later.searchsorted(places), mode="clip")
    shared = np.flatnonzero((places <= nearest) & (nearest - places < reach[0]))
    numbers, ends_sentence = text.words.sequence.numbers, vocabulary_of(text).ends_sentence
    for distance in range(1, reach[0]):
        shared = shared[~ends_sentence.take(numbers.take(np.minimum(places[shared] + distance, nearest[shared])))]
    return left, right, right[shared]


def _walk(text: StoredText, places: Ints, room: Ints, step: int) -> tuple[Ints, Ints]:
    """The places and numbers of up to `room` words from each place on, as far as the sentence goes."""
    numbers, ends_sentence = text.words.sequence.numbers, vocabulary_of(text).ends_sentence
    found = [(places[:0], np.full(0, BORDER, numbers.dtype))]
    for taken in range(int(room.max())):
        words = numbers.take(places)
        kept = np.flatnonzero((room > taken) & ~ends_sentence.take(words))
        places, room = places.take(kept), room.take(kept)
        found.append((places, words.take(kept)))
        places = places + step
    all_places, all_words = map(np.concatenate, zip(*found, strict=True))
    return all_places, all_words
