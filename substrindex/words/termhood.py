"""How much a word or a whole phrase is like a term: a noun that is used again and again."""

import numpy as np

from substrindex.arrays import Array, Floats
from substrindex.words.phrase_constants import DIGIT_COST, MOST_NOUNNESS, MOST_SPELLING, NOUN_WEIGHT, SPELLING_WEIGHT


def termhood_of(
    counts: Array,
    nounness: Array | float = MOST_NOUNNESS,
    spelling: Array | float = MOST_SPELLING,
    has_digit: Array | bool = False,
) -> Floats:
    """The defaults are those of a string that is known to be a term."""
    termhood: Array = (
        np.log(np.maximum(counts, 1))
        + NOUN_WEIGHT * np.minimum(nounness, MOST_NOUNNESS)
        + SPELLING_WEIGHT * np.log(np.clip(spelling, 1, MOST_SPELLING) / MOST_SPELLING)
        - DIGIT_COST * has_digit
    )
    return termhood.astype(np.float32)
