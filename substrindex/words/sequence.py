"""The text as a sequence of numbered words, and the way from a position to its word."""

from typing import NamedTuple

from substrindex.arrays import Floats, Ints
from substrindex.corpus.alphabet import BORDER
from substrindex.runtime.kernels import kernel

RARE_WORD = BORDER + 1
"""The number that the rare words of a migrated index share. The others follow it, by falling count."""
RANK_STRIDE = 256
NO_TERM = -100.0


class WordSequence(NamedTuple):
    numbers: Ints
    """The words of the text in order. Punctuation, line breaks and BORDER are words here; the space is not."""
    bases: Ints
    ranks: Ints
    """`bases[p // RANK_STRIDE] + ranks[p]` words start before position p."""


class Words(NamedTuple):
    """All but the first have a row for each word number."""

    sequence: WordSequence
    examples: Ints
    """The start and length of one occurrence."""
    counts: Ints
    """How often it is a word, as against how often it occurs."""
    is_function_word: Ints
    termhood: Floats
    """The word's score as a term where its group does not give one."""


@kernel(inline=True)
def words_before(sequence: WordSequence, position: int) -> int:
    count: int = sequence.bases[position // RANK_STRIDE] + sequence.ranks[position]
    return count
