"""The corpus's function words, told by their neighbors, so that the order of the documents has no say."""

import numpy as np

from substrindex.arrays import Ints
from substrindex.corpus.kinds import DIGIT, SCRIPT
from substrindex.words.vocabulary import Vocabulary

_LEAST_RATE, _PEAK_SHARE, _WORDS_READ = 3e-4, 0.6, 1 << 21


def find_function_words(vocabulary: Vocabulary, text: Ints, kinds: Ints) -> Ints:
    """1 for a frequent word that is mostly more frequent than the words beside it."""
    numbers, counts = vocabulary.sequence.numbers[:_WORDS_READ], vocabulary.counts
    is_word = kinds.take(text.take(vocabulary.examples[:, 0])) & SCRIPT > DIGIT
    pairs = np.flatnonzero(is_word.take(numbers[:-1]) & is_word.take(numbers[1:]))
    ones, others = np.append(numbers[pairs], numbers[pairs + 1]), np.append(numbers[pairs + 1], numbers[pairs])
    peaks = np.bincount(ones, counts[ones] > counts[others], len(counts)) / (np.bincount(ones, None, len(counts)) + 1)
    is_function_word: Ints = is_word & (peaks > _PEAK_SHARE) & (counts > max(_LEAST_RATE * counts.sum(), 10))
    return is_function_word.astype(np.uint8)
