"""The analysis of a text that has grown. What the new documents leave as it was is taken from the stored one."""

from typing import NamedTuple

import numpy as np

from substrindex.arrays import Array, Floats, Ints, frozen
from substrindex.builder.analysis import Analysis, Analyst
from substrindex.corpus.text import Text
from substrindex.index.contents import Contents
from substrindex.index.words import load_given_words
from substrindex.options import Options
from substrindex.runtime.workers import Workers
from substrindex.suffixes.groups import NO_GROUP, Ranges
from substrindex.suffixes.lineage import rejoin_groups
from substrindex.suffixes.tree import Tree
from substrindex.words.collocations import Corpus
from substrindex.words.grammar import Grammar, learn_grammar
from substrindex.words.model import WordModel
from substrindex.words.phrases import find_phrases
from substrindex.words.vocabulary import Vocabulary, split_corpus
from substrindex.words.wholeness import Phrases

_RUNG = 1.125
"""What was judged from a sample of a group's occurrences is judged again when its count passes a power of this.

A fixed ladder, unlike a limit on each addition's growth, lets many small additions add up.
"""


class Lineage(NamedTuple):
    """What became of the old index. Each has one row for each group."""

    ancestors: Ints
    """The group that its strings had, or NO_GROUP."""
    old_counts: Ints
    """0 with no ancestor."""
    stale: Array
    """Whether it is new, is part of a group that split, or has passed a rung."""

    def inherit(self, values: Array) -> Array:
        """Each group's row of what was stored for the old groups. That of a new group is still to be filled."""
        return values.take(self.ancestors, axis=0)


def reanalyse(
    old: Contents, text: Text, suffixes: Ints, options: Options, workers: Workers
) -> tuple[Analysis, Lineage]:
    analyst = _Reanalyst(old, text, suffixes, options, workers)
    return analyst.run(), analyst.lineage


class _Reanalyst(Analyst):
    lineage: Lineage
    """Known once the nodes are grouped."""

    def __init__(self, old: Contents, text: Text, suffixes: Ints, options: Options, workers: Workers) -> None:
        super().__init__(text, suffixes, old.word_model, options, workers)
        self._old, self.given_words = old, load_given_words(old.store)
        # Sentences end where they did, or groups would be lost.
        self.kinds = frozen(np.append(old.kinds, self.kinds[len(old.kinds) :]))

    def group(self, nodes: Ints) -> tuple[Ranges, Ints, Ints]:
        old = self._old
        groups, nodes, node_groups, ancestors = rejoin_groups(old.tree, self.text.symbols, nodes, self.min_length)
        self.lineage = _lineage(old.groups, groups, ancestors)
        return groups, nodes, node_groups

    def with_names(self, model: WordModel, tree: Tree, groups: Ranges) -> WordModel:
        return model

    def split(self, model: WordModel | None) -> tuple[Vocabulary, Grammar]:
        old = self._old.words
        vocabulary = split_corpus(self.text.symbols, self.text.alphabet, self.kinds, model, self.workers, old)
        return vocabulary, learn_grammar(vocabulary, self.text.symbols, self.kinds, self.workers, old.is_function_word)

    def judge(self, corpus: Corpus, groups: Ranges) -> tuple[Phrases, Floats]:
        """Only the stale groups are judged."""
        inherit, stale = self.lineage.inherit, np.flatnonzero(self.lineage.stale)
        phrases, termhood = Phrases(*map(inherit, self._old.phrases)), inherit(self._old.termhood)
        if len(stale):
            judged, termhood[stale] = find_phrases(corpus, groups, stale, self.workers)
            for column, values in zip(phrases, judged, strict=True):
                column[stale] = values
        return phrases, termhood


def _lineage(old: Ranges, groups: Ranges, ancestors: Ints) -> Lineage:
    new = ancestors == NO_GROUP
    old_counts = np.where(new, 0, old.counts[ancestors])
    heirs = np.bincount(ancestors[~new], minlength=len(old.counts))
    split = (heirs[ancestors] > 1) | (groups.lengths != old.lengths[ancestors])
    return Lineage(ancestors, old_counts, new | split | (_rung(old_counts) != _rung(groups.counts)))


def _rung(counts: Ints) -> Array:
    rungs: Array = np.floor(np.log(np.maximum(counts, 1)) / np.log(_RUNG))
    return rungs
