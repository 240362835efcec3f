"""Character n-grams as integers, so that no Python string is made of any."""

import numpy as np

from substrindex.arrays import Ints

LONGEST = 3
_BITS = 21
"""For a code point plus one."""


def ngrams_of(points: Ints, bounds: Ints) -> tuple[Ints, Ints]:
    """Every n-gram of the texts with these code points, and the number of its text."""
    texts = np.arange(len(bounds) - 1).repeat(np.diff(bounds))
    digits = points.astype(np.int64) + 1
    keys, found = digits, [(digits, texts)]
    for extra in range(1, LONGEST):
        keys = keys[:-1] << _BITS | digits[extra:]
        within = texts[extra:] == texts[: len(keys)]
        found.append((keys[within], texts[extra:][within]))
    all_keys, all_texts = map(np.concatenate, zip(*found, strict=True))
    return all_keys, all_texts


def spell_ngram(key: int) -> str:
    digits = (key >> _BITS * place & (1 << _BITS) - 1 for place in reversed(range(LONGEST)))
    return "".join(chr(digit - 1) for digit in digits if digit)
