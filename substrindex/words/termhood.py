"""How much a word or a whole phrase is like a term: a noun that is used again and again."""

import numpy as np

from substrindex.arrays import Array, Floats
from substrindex.words.phrase_constants import DIGIT_COST, MOST_NOUNNESS, NOUN_WEIGHT
from substrindex.words.sequence import NO_TERM as NO_TERM

COUNT_WEIGHT = 1.0


def termhood_of(counts: Array, nounness: Array, has_digit: Array) -> Floats:
    scores = (
        COUNT_WEIGHT * np.log(np.maximum(counts, 1))
        + NOUN_WEIGHT * np.minimum(nounness, MOST_NOUNNESS)
        - DIGIT_COST * has_digit
    )
    termhood: Floats = scores.astype(np.float32)
    return termhood
