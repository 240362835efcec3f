"""The part that each word plays, told by its company, so that the order of the documents has no say."""

from typing import NamedTuple

import numpy as np

from substrindex.arrays import Array, Floats, Ints, frozen
from substrindex.corpus.kinds import DIGIT, SCRIPT
from substrindex.runtime.kernels import compiled, kernel
from substrindex.runtime.workers import Workers
from substrindex.words.company import Company, Side, observe_company
from substrindex.words.nouns import find_nouns
from substrindex.words.phrase_constants import (
    ENDING_SHARE,
    FREE_SHARE,
    FUNCTION_RATE,
    LEAST_FUNCTION_COUNT,
    PEAK_SHARE,
    SURE_NOUN,
    TIED_SHARE,
)
from substrindex.words.sequence import RARE_WORD
from substrindex.words.vocabulary import Vocabulary

HAS_LETTER, HAS_DIGIT, FUNCTION, NOUN, STEM, TIED, OPENS, CLOSES = (1 << bit for bit in range(8))
"""A word's parts. A STEM needs an ending, and a TIED word nearly always has one and the same word attached. The last
two say that its left or its right side is like a noun's."""
SPELT = HAS_LETTER | HAS_DIGIT


class Grammar(NamedTuple):
    """All but the last have a row for each word number."""

    parts: Ints
    nounness: Floats
    signs: Floats
    contexts: Floats
    """These two are as in `Nouns`."""

    @property
    def is_function_word(self) -> Ints:
        is_function_word: Ints = (self.parts & FUNCTION > 0).astype(np.uint8)
        return is_function_word


def learn_grammar(
    vocabulary: Vocabulary, text: Ints, kinds: Ints, workers: Workers, old_function_words: Ints | None = None
) -> Grammar:
    """An addition keeps the function words that the index has."""
    parts = np.zeros(len(vocabulary.counts), np.uint8)
    compiled(_mark_spelling)(text, kinds, vocabulary.examples, parts)
    parts[RARE_WORD] = HAS_LETTER
    counts = np.where(parts & HAS_LETTER, vocabulary.counts, 0).astype(float)
    counts[RARE_WORD] = 0
    company = observe_company(vocabulary, text, kinds, workers)
    left, right = company.sides

    is_peak = _peaks(company, counts)
    last_symbols = text.take(vocabulary.examples.sum(axis=1) - 1, mode="clip")
    nouns = find_nouns(company, counts, is_peak, last_symbols, kinds.take(last_symbols) & SCRIPT)
    nounness = nouns.nounness
    is_noun, is_mark = (nounness >= 0) & (counts > 0), parts & SPELT == 0
    is_known = (company.seen * FREE_SHARE >= 1) & (counts > 0)
    takes_nouns = nouns.contexts[1].take(right.contexts) > 0
    freedom = right.mean(right.is_spaced | takes_nouns | (is_noun | (parts & HAS_LETTER == 0)).take(right.others))
    is_stem = is_known & (freedom < FREE_SHARE) & (nouns.sides[1] < 0) & ~is_noun
    is_ending = is_known & (left.mean(is_stem.take(left.others) & ~left.is_spaced) >= ENDING_SHARE)
    is_function = (is_peak | is_ending & ~is_noun) & (nounness < SURE_NOUN)
    if old_function_words is not None:
        is_function = np.pad(old_function_words > 0, (0, len(counts) - len(old_function_words)))
    is_tied = is_known & (_is_tied(left, is_mark) | _is_tied(right, is_mark))

    found = is_function, is_noun & ~is_function, is_stem, is_tied, *(nouns.sides >= 0)
    for part, has in zip((FUNCTION, NOUN, STEM, TIED, OPENS, CLOSES), found, strict=True):
        parts[has] |= part
    scores = (frozen(each.astype(np.float32)) for each in (nounness, nouns.signs, nouns.contexts))
    return Grammar(frozen(parts), *scores)


def _peaks(company: Company, counts: Array) -> Array:
    """Whether each word is frequent, and mostly more so than the words beside it."""
    lower = beside = np.zeros(len(counts))
    for side in company.sides:
        others = counts.take(side.others)
        lower = lower + side.mean((others > 0) & (others < counts.take(side.words)))
        beside = beside + side.mean(others > 0)
    is_peak: Array = (lower > PEAK_SHARE * beside) & (counts >= max(FUNCTION_RATE * counts.sum(), LEAST_FUNCTION_COUNT))
    return is_peak


def _is_tied(side: Side, is_mark: Array) -> Array:
    return side.mean((side.shares >= TIED_SHARE) & ~side.is_spaced & ~is_mark.take(side.others)) > 0


@kernel(checked=False)
def _mark_spelling(text: Ints, kinds: Ints, examples: Ints, parts: Ints) -> None:
    for word in range(len(parts)):
        for position in range(examples[word, 0], examples[word, 0] + examples[word, 1]):
            script = kinds[text[position]] & SCRIPT
            parts[word] |= HAS_LETTER * (script > DIGIT) + HAS_DIGIT * (script == DIGIT)
