"""Settles each group's phrase, and what may be listed as a term: a run of words, one word, or a word of the user's."""

from typing import NamedTuple

import numpy as np

from substrindex.arrays import Array, Floats, Ints
from substrindex.runtime.kernels import compiled, kernel
from substrindex.runtime.workers import Workers, slices
from substrindex.suffixes.groups import NO_GROUP, Ranges
from substrindex.suffixes.tree import DEPTH, GROUP, Tree, walk
from substrindex.words.collocations import Corpus, Runs, judge_runs
from substrindex.words.grammar import CLOSES, FUNCTION, HAS_DIGIT, HAS_LETTER, NOUN, SPELT, STEM, TIED
from substrindex.words.phrase_constants import (
    HALF_DOUBT,
    LEAST_OWN_SHARE,
    LEAST_TERM_COUNT,
    PARTICLE_RATE,
    WORDLESS_LENGTH,
)
from substrindex.words.sequence import NO_TERM
from substrindex.words.termhood import termhood_of
from substrindex.words.wholeness import FUNCTION_WORD, LOOSE_RIGHT, WHOLE, WHOLE_TIER, Phrases

_BLOCK = 1 << 13


class Members(NamedTuple):
    """Strings, as members of their groups."""

    groups: Ints
    """Or NO_GROUP."""
    offsets: Ints
    """In the representative."""
    lengths: Ints


def find_phrases(corpus: Corpus, groups: Ranges, numbers: Ints, workers: Workers) -> tuple[Phrases, Floats]:
    """The phrases of the groups with these numbers, and their termhood."""
    blocks = [numbers[block] for block in slices(len(numbers), _BLOCK)]
    found = workers.distribute("Finding phrases", _judge, blocks, groups, corpus)
    *columns, sizes, termhood = map(np.concatenate, zip(*found, strict=True))
    phrases, parts = Phrases(*columns), corpus.grammar.parts
    if _is_wordless(corpus):
        phrases.edges[:], phrases.wholeness[:] = 0, WHOLE
        return phrases, np.log(groups.counts[numbers] * phrases.lengths).astype(np.float32)

    # A word is judged by all its own occurrences, however few of its string's they are: リンク beside ドリンク.
    members, row_of = members_of(corpus.tree, groups, corpus.words.examples), np.full(len(groups.counts) + 1, -1)
    row_of[numbers] = np.arange(len(numbers))
    words = np.flatnonzero((row_of[members.groups] >= 0) & (parts & SPELT > 0))
    words = words[np.argsort(-corpus.words.counts[words], kind="stable")]
    rows, firsts = np.unique(row_of[members.groups[words]], return_index=True)
    words = words[firsts]
    share = corpus.words.counts[words] / groups.counts[numbers[rows]]
    wholeness = _wholeness_of_words(corpus, words, share)
    is_run = (sizes[rows] > 1) & (phrases.wholeness[rows] >= WHOLE)
    is_whole = is_run & (phrases.edges[rows] == 0)
    wins = np.where(wholeness >= WHOLE, ~is_run | (~is_whole & (share >= 0.5)), ~is_run)
    rows, words = rows[wins], words[wins]
    phrases.offsets[rows], phrases.lengths[rows] = members.offsets[words], members.lengths[words]
    phrases.edges[rows], phrases.wholeness[rows] = FUNCTION_WORD * (parts[words] & FUNCTION > 0), wholeness[wins]
    is_loose = _ends_in_particle(corpus, groups, members, words)
    phrases.edges[rows[is_loose]] = LOOSE_RIGHT
    termhood[rows] = np.where((wholeness[wins] >= WHOLE) & ~is_loose, _rate(corpus, words), NO_TERM)
    return phrases, termhood


def _judge(numbers: Ints, groups: Ranges, corpus: Corpus) -> tuple[Array, ...]:
    runs: Runs = judge_runs(numbers, groups, corpus)
    is_term = (runs.phrases.tiers() == WHOLE_TIER) & (runs.phrases.edges == 0)
    termhood = termhood_of(runs.counts, runs.nounness, runs.spelling, runs.has_digit)
    return *runs.phrases, runs.sizes, np.where(is_term, termhood, np.float32(NO_TERM))


def _is_wordless(corpus: Corpus) -> bool:
    counts = corpus.words.counts * (corpus.grammar.parts & SPELT > 0).astype(np.int64)
    return bool(counts @ corpus.words.examples[:, 1] >= WORDLESS_LENGTH * counts.sum())


def _wholeness_of_words(corpus: Corpus, words: Ints, shares: Array) -> Array:
    """`shares`: how many of the occurrences of each one's string are the word."""
    parts = corpus.grammar.parts[words]
    is_part = (parts & (STEM | TIED) > 0) & (parts & FUNCTION == 0)
    sureness = 1 - (1 - np.minimum(shares, 1)) * 0.5 ** (corpus.words.counts[words] / HALF_DOUBT)
    wholeness: Array = np.where(is_part, 0.75 * WHOLE, 1) * np.minimum(sureness, WHOLE * shares / LEAST_OWN_SHARE)
    return wholeness


def _ends_in_particle(corpus: Corpus, groups: Ranges, members: Members, words: Ints) -> Array:
    """Whether each word is a more frequent noun and a particle of one symbol, which the word model left uncut: 夏は."""
    (starts, lengths), counts, parts = corpus.words.examples.T, corpus.words.counts, corpus.grammar.parts
    is_particle = (lengths == 1) & (parts & (FUNCTION | CLOSES) == FUNCTION) & (counts >= PARTICLE_RATE * counts.sum())
    particles = corpus.tree.text[starts[is_particle]]
    lasts = corpus.tree.text[starts[words] + lengths[words] - 1]
    is_loose: Array = np.isin(lasts, particles) & (lengths[words] > 1) & (parts[words] & (FUNCTION | CLOSES) == 0)
    suspects = words[is_loose]
    heads = members_of(corpus.tree, groups, np.column_stack([starts[suspects], lengths[suspects] - 1]))
    nouns = np.flatnonzero((parts & NOUN > 0) & np.isin(members.groups, heads.groups) & (members.groups != NO_GROUP))
    count_of = dict(zip(zip(*(column[nouns].tolist() for column in members), strict=True), counts[nouns], strict=True))
    head_counts = [count_of.get(head, 0) for head in zip(*(column.tolist() for column in heads), strict=True)]
    is_loose[is_loose] = np.array(head_counts) > counts[suspects]
    return is_loose


def _rate(corpus: Corpus, words: Ints) -> Floats:
    parts = corpus.grammar.parts[words]
    termhood = termhood_of(
        corpus.words.counts[words],
        corpus.grammar.nounness[words],
        corpus.grammar.spelling[words],
        parts & HAS_DIGIT > 0,
    )
    return np.where(parts & (HAS_LETTER | FUNCTION | STEM | TIED) == HAS_LETTER, termhood, np.float32(NO_TERM))


def rate_words(corpus: Corpus, groups: Ranges) -> Floats:
    """The termhood of the words that have no group."""
    is_listed = (members_of(corpus.tree, groups, corpus.words.examples).groups == NO_GROUP) & (
        corpus.words.counts >= LEAST_TERM_COUNT
    )
    return np.where(is_listed, _rate(corpus, np.arange(len(is_listed))), np.float32(NO_TERM))


def members_of(tree: Tree, groups: Ranges, examples: Ints) -> Members:
    table = np.empty((2, len(examples)), np.int64)
    compiled(_locate)(tree, examples, table)
    numbers, depths = table
    return Members(numbers, groups.lengths[numbers] - depths, examples[:, 1])


@kernel(checked=False)
def _locate(tree: Tree, examples: Ints, table: Ints) -> None:
    """A node's longest string ends where its group's representative does."""
    for row in range(len(examples)):
        slot, length = walk(tree, tree.text, examples[row, 0], examples[row, 0] + examples[row, 1])
        table[0, row] = tree.slots[slot, GROUP] if length == examples[row, 1] else NO_GROUP
        table[1, row] = tree.slots[slot, DEPTH]
