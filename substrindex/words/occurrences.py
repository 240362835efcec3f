"""The occurrences of a string at which it is a word, or a run of words: リンク, but not within ドリンク."""

import numpy as np

from substrindex.arrays import Ints, frozen
from substrindex.corpus.alphabet import BORDER
from substrindex.corpus.kinds import SPACE
from substrindex.runtime.kernels import fastest, kernel, prefetch
from substrindex.suffixes.groups import Ranges
from substrindex.suffixes.tree import spread
from substrindex.words.sequence import WordSequence, words_before

LEAST_OWN = 8
"""A string that is a word in fewer places may be a slip of the word model, and is taken wherever it occurs."""
_READ_FOR_EACH = 3
"""So many times the occurrences that are wanted are looked at."""


def own_occurrences(
    text: Ints, suffixes: Ints, kinds: Ints, words: WordSequence, strings: Ranges, most: int
) -> tuple[Ints, Ranges]:
    """The positions of at most so many evenly spread occurrences of each string, and the strings as ranges of those."""
    read = np.minimum(np.maximum(strings.counts, 0), _READ_FOR_EACH * most)
    positions = np.empty(int(np.minimum(read, most).sum() + read.max(initial=0)), suffixes.dtype)
    chosen = Ranges(np.empty_like(read), np.empty_like(read), strings.lengths)
    fastest(_choose, 12 * int(read.sum()))(
        text, suffixes, kinds, words, strings, read, most, LEAST_OWN, positions, chosen
    )
    return frozen(positions), chosen


@kernel(inline=True)
def starts_word(words: WordSequence, position: int) -> bool:
    return words_before(words, position + 1) > words_before(words, position)


@kernel()
def _choose(
    text: Ints,
    suffixes: Ints,
    kinds: Ints,
    words: WordSequence,
    strings: Ranges,
    read: Ints,
    most: int,
    least: int,
    positions: Ints,
    chosen: Ranges,
) -> None:
    used = 0
    for row in range(len(read)):
        first, count, own = strings.firsts[row], strings.counts[row], 0
        for i in range(read[row]):
            start = positions[used + i] = spread(suffixes, first, count, read[row], i)
            prefetch(words.ranks, start)
            prefetch(text, start + strings.lengths[row])
        for i in range(read[row]):
            start = positions[used + own] = positions[used + i]
            end = start + strings.lengths[row]
            if starts_word(words, start):
                own += text[end] == BORDER or kinds[text[end]] & SPACE > 0 or starts_word(words, end)
        taken = min(own if own >= least else count, most)
        for i in range(taken):  # Each moves down, or stays.
            if own >= least:
                positions[used + i] = spread(positions, used, own, taken, i)
            else:
                positions[used + i] = spread(suffixes, first, count, taken, i)
        chosen.firsts[row], chosen.counts[row] = used, taken
        used += taken
