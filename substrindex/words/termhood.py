"""How much a whole phrase is like a term: a name for something, used again and again in running text."""

import numpy as np

from substrindex.arrays import Array, Floats, Ints
from substrindex.corpus.kinds import BLANK, DIGIT, ENDS, HIRAGANA, KATAKANA, PUNCTUATION, SCRIPT, STOP
from substrindex.runtime.kernels import compiled, kernel
from substrindex.runtime.workers import Workers, slices
from substrindex.suffixes.groups import Ranges
from substrindex.suffixes.tree import spread, walk
from substrindex.words.evidence import OCCURRENCES, Evidence, is_glue, sample_occurrences, script_at, segment_start
from substrindex.words.sequence import NO_TERM as NO_TERM
from substrindex.words.vocabulary import Vocabulary
from substrindex.words.wholeness import WHOLE, Phrases

COUNT_WEIGHT = 0.6

_VARIED, _GOVERNED, _CROWDING, _SCRIPTS, _SLOT, _FINDINGS = range(6)
_PASSAGE = 4096
_CROWD_OCCURRENCES = 1024
_SETTING = 8
"""Occurrences that agree in this many symbols on each side, or up to their sentence's edge, are copies."""


def rate_terms(evidence: Evidence, groups: Ranges, phrases: Phrases, entropies: Floats, workers: Workers) -> Floats:
    """Each group's score, on a log scale; NO_TERM for a fragment, and for a phrase with a function word at an edge."""
    rated = np.flatnonzero((phrases.wholeness >= WHOLE / 2) & (phrases.edges == 0))
    scores = np.full(len(groups.counts), NO_TERM, np.float32)
    blocks = [rated[block] for block in slices(len(rated), 1 << 12)]
    for block, block_scores in zip(
        blocks, workers.distribute(None, _rate, blocks, evidence, groups, phrases, entropies), strict=True
    ):
        scores[block] = block_scores
    return scores


def rate_words(vocabulary: Vocabulary, is_function_word: Ints, text: Ints, kinds: Ints) -> Floats:
    is_word = kinds.take(text.take(vocabulary.examples[:, 0])) & SCRIPT > DIGIT
    scores = COUNT_WEIGHT * np.log1p(vocabulary.counts)
    return np.where(is_word & (is_function_word == 0), scores, NO_TERM).astype(np.float32)


def _rate(rated: Ints, evidence: Evidence, groups: Ranges, phrases: Phrases, entropies: Floats) -> Array:
    table = np.zeros((len(rated), _FINDINGS))
    scratch = np.empty((2, OCCURRENCES), np.int64), np.zeros(len(evidence.tree.text) // _PASSAGE + 1, np.int32)
    compiled(_observe)(evidence, groups.select(rated), phrases.offsets[rated], phrases.lengths[rated], *scratch, table)
    varied, governed, crowding, scripts, slots = table.T

    def has(script: int) -> Array:
        return scripts.astype(np.int64) >> script & 1

    scores: Array = (
        COUNT_WEIGHT
        * np.log1p(groups.counts[rated] * varied**2)  # Boilerplate counts once, however often it is copied.
        + 0.8 * np.minimum(np.log1p(crowding * varied**2), 3)  # Somewhere it is the subject; `said` never is.
        + 1.5 * np.log(phrases.wholeness[rated])
        + 0.5 * np.minimum(entropies[slots.astype(np.intp)].min(axis=1), 1.8)  # `According` is half of something.
        + 0.7 * (has(BLANK) | has(KATAKANA))  # Words that stay together across a space, and loans, are mostly names.
        + 2.5 * governed
        - 3 * has(DIGIT)  # Dates and amounts.
        - 1.2 * has(HIRAGANA)  # More often an inflected word or a clause, though not always: 関ヶ原の戦い.
    )
    return scores


@kernel(checked=False)
def _observe(
    evidence: Evidence, groups: Ranges, offsets: Ints, lengths: Ints, scratch: Ints, tally: Ints, table: Array
) -> None:
    settings = scratch[1]
    for row in range(len(table)):
        taken = sample_occurrences(evidence, groups, row, scratch[0])
        scripts = 0
        for i in range(taken):
            start = scratch[0, i] + offsets[row]
            end = start + lengths[row]
            table[row, _GOVERNED] += _governed(evidence, start - 1, -1) * _governed(evidence, end, 1) / taken
            settings[i] = _setting(evidence, start - 1, -1) * 31 + _setting(evidence, end, 1)
            is_new = i > 0
            for earlier in range(i):
                is_new &= settings[earlier] != settings[i]
            table[row, _VARIED] += is_new / (taken - 1)
        for position in range(start, end):
            scripts |= 1 << script_at(evidence, position)
        table[row, _SCRIPTS] = scripts
        table[row, _SLOT] = walk(
            evidence.tree, evidence.tree.text, start - offsets[row], start - offsets[row] + groups.lengths[row]
        )[0]
        table[row, _CROWDING] = _crowding(evidence.tree.suffixes, groups.firsts[row], groups.counts[row], tally)


@kernel(checked=False)
def _governed(evidence: Evidence, position: int, direction: int) -> float:
    """1 beside a function word and 0 within a compound. Punctuation says less, since verbs and headings have it too."""
    beside = segment_start(evidence, position, direction)
    if script_at(evidence, beside) <= PUNCTUATION:
        starts_sentence = evidence.kinds[evidence.tree.text[beside]] & (ENDS | STOP)
        return 0.4 if direction > 0 else 0.6 if starts_sentence else 1.0
    return 1.0 * is_glue(evidence, beside)


@kernel(checked=False)
def _setting(evidence: Evidence, position: int, direction: int) -> int:
    """A hash of the nearest symbols on one side."""
    value = 0
    for distance in range(_SETTING):
        symbol = evidence.tree.text[position + distance * direction]
        if evidence.kinds[symbol] & ENDS:
            break
        value = value * 1_000_003 + symbol
    return value


@kernel(checked=False)
def _crowding(suffixes: Ints, first: int, count: int, tally: Ints) -> float:
    """The pairs of occurrences that share a passage, over what chance would give."""
    taken, pairs = min(count, _CROWD_OCCURRENCES), 0
    for i in range(taken):
        passage = spread(suffixes, first, count, taken, i) // _PASSAGE
        pairs += tally[passage]
        tally[passage] += 1
    for i in range(taken):
        tally[spread(suffixes, first, count, taken, i) // _PASSAGE] = 0
    return pairs / (1 + taken * (taken - 1) / 2 / len(tally))
