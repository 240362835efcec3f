"""The part that each word plays, told by its company, so that the order of the documents has no say."""

from typing import NamedTuple

import numpy as np

from substrindex.arrays import Array, Floats, Ints, frozen, largest
from substrindex.corpus.kinds import DIGIT, SCRIPT
from substrindex.runtime.kernels import compiled, kernel
from substrindex.runtime.workers import Workers
from substrindex.words.company import Company, Side, observe_company
from substrindex.words.nouns import Nouns, Spellings, find_nouns
from substrindex.words.phrase_constants import (
    COMPARED_WORDS,
    ENDING_SHARE,
    FREE_SHARE,
    FUNCTION_RATE,
    HIGH_PEAK,
    LEAST_FUNCTION_COUNT,
    LEAST_STEM_COUNT,
    NEARLY_NOUN,
    OPENING_SHARE,
    PEAK_SHARE,
    PEER_LIKENESS,
    PEERS,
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
    """All but the last two have a row for each word number."""

    parts: Ints
    spelling: Floats
    """The nats in its symbols."""
    nounness: Floats
    signs: Floats
    contexts: Floats
    """These two are as in `Nouns`."""
    frees: Array
    """For each context, whether it shows that the word before it needs no ending."""

    @property
    def is_function_word(self) -> Ints:
        is_function_word: Ints = (self.parts & FUNCTION > 0).astype(np.uint8)
        return is_function_word


def learn_grammar(
    vocabulary: Vocabulary, text: Ints, kinds: Ints, workers: Workers, old_function_words: Ints | None = None
) -> Grammar:
    """An addition keeps the function words that the index has."""
    parts = np.zeros(len(vocabulary.counts), np.uint8)
    spelling = np.zeros(len(parts))
    compiled(_read_spellings)(text, kinds, vocabulary.examples, vocabulary.counts, np.ones(len(kinds)), parts, spelling)
    parts[RARE_WORD] = HAS_LETTER
    counts = np.where(parts & HAS_LETTER, vocabulary.counts, 0).astype(float)
    counts[RARE_WORD] = 0
    company = observe_company(vocabulary, text, kinds, workers)
    left, right = company.sides

    heights = _heights(company, counts)
    is_frequent = counts >= max(FUNCTION_RATE * counts.sum(), LEAST_FUNCTION_COUNT)
    is_peak = is_frequent & (heights > PEAK_SHARE) & ~_in_open_class(company, counts)
    starts, lengths = vocabulary.examples.T
    firsts, lasts = text.take(starts), text.take(starts + lengths - 1, mode="clip")
    nouns = find_nouns(company, counts, heights, is_peak, Spellings(firsts, lasts, kinds.take(lasts) & SCRIPT))
    nounness = nouns.nounness
    is_noun, is_mark = (nounness >= 0) & (counts > 0), parts & SPELT == 0
    is_known = (company.seen * FREE_SHARE >= 1) & (counts > 0)
    frees = frozen(_frees(parts, nouns, is_peak))
    is_bound = (right.mean(frees.take(right.contexts)) < FREE_SHARE) & (nouns.sides[1] < 0)
    is_stem = (
        is_bound & (counts > 0) & np.where(is_known, ~is_noun, (counts >= LEAST_STEM_COUNT) & (nounness < NEARLY_NOUN))
    )
    is_ending = is_known & (left.mean(is_stem.take(left.others) & ~left.is_spaced) >= ENDING_SHARE)
    bars = ((heights - HIGH_PEAK) / (1 - HIGH_PEAK)).clip(NEARLY_NOUN)
    contexts = nouns.sides.sum(axis=0)
    is_function = is_ending & np.where(is_frequent, contexts < 0, ~is_noun) | is_peak & (contexts < bars)
    is_function &= nouns.sides[1] < np.maximum(bars / 2, 0)  # What closes names, as 寺 does, is a noun.
    if old_function_words is not None:
        is_function = np.pad(old_function_words > 0, (0, len(counts) - len(old_function_words)))
    is_tied = is_known & (_is_tied(left, is_mark) | _is_tied(right, is_mark))

    is_apart = left.mean(left.is_spaced | (is_mark | is_function).take(left.others))
    opens = (nouns.sides[0] >= NEARLY_NOUN) & (is_apart >= OPENING_SHARE)
    closes = nouns.sides[1] >= np.minimum(bars, bars / 2)

    found = is_function, is_noun & ~is_function, is_stem, is_tied, opens, closes
    for part, has in zip((FUNCTION, NOUN, STEM, TIED, OPENS, CLOSES), found, strict=True):
        parts[has] |= part
    scores = [frozen(each.astype(np.float32)) for each in (spelling, nounness, nouns.signs, nouns.contexts)]
    return Grammar._make([frozen(parts), *scores, frees])


def _heights(company: Company, counts: Array) -> Array:
    """The share of the words beside each that are rarer than it."""
    lower = beside = np.zeros(len(counts))
    for side in company.sides:
        others = counts.take(side.others)
        lower = lower + side.mean((others > 0) & (others < counts.take(side.words)))
        beside = beside + side.mean(others > 0)
    heights: Array = lower / np.maximum(beside, 1e-9)
    return heights


def _in_open_class(company: Company, counts: Array) -> Array:
    """Whether several words have nearly the same company as each, as the nouns that fill a template have."""
    common = largest(counts, COMPARED_WORDS)
    rows = np.full(len(counts), len(common))
    rows[common] = np.arange(len(common))
    rows[(counts == 0) & (np.arange(len(counts)) < COMPARED_WORDS)] = len(common) + 1  # Frequent punctuation.
    size, likeness = len(common) + 2, np.zeros((len(common), len(common)))
    for side in company.sides:
        side = side.select((rows.take(side.words) < len(common)) & (rows.take(side.others) != len(common)))
        cells = rows.take(side.words) * size + rows.take(side.others)
        roots = np.sqrt(np.bincount(cells, side.shares, len(common) * size)).reshape(-1, size)
        likeness += roots @ roots.T / 2
    is_open = np.zeros(len(counts), bool)
    is_open[common] = (likeness >= PEER_LIKENESS).sum(axis=1) > PEERS
    return is_open


def _frees(parts: Ints, nouns: Nouns, is_peak: Array) -> Array:
    """A space, punctuation, a number, a sure noun, or a particle that follows nouns."""
    frees: Array = np.ones((len(parts), 2), bool)
    takes_nouns = is_peak & (nouns.contexts[1, ::2] > 0)
    frees[:, 0] = (parts & HAS_LETTER == 0) | (nouns.nounness > SURE_NOUN) & ~is_peak | takes_nouns
    return frees.ravel()


def _is_tied(side: Side, is_mark: Array) -> Array:
    return side.mean((side.shares >= TIED_SHARE) & ~side.is_spaced & ~is_mark.take(side.others)) > 0


@kernel(checked=False)
def _read_spellings(
    text: Ints, kinds: Ints, examples: Ints, counts: Ints, tally: Array, parts: Ints, nats: Array
) -> None:
    for word in range(len(parts)):
        for position in range(examples[word, 0], examples[word, 0] + examples[word, 1]):
            script = kinds[text[position]] & SCRIPT
            parts[word] |= HAS_LETTER * (script > DIGIT) + HAS_DIGIT * (script == DIGIT)
            tally[text[position]] += counts[word]
    total = tally.sum()
    for word in range(len(parts)):
        for position in range(examples[word, 0], examples[word, 0] + examples[word, 1]):
            nats[word] += np.log(total / tally[text[position]])
