"""Fits a view's spelling model to the vectors of whole phrases and rare words."""

from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from substrindex.arrays import Floats, Ints
from substrindex.builder.analysis import Analysis
from substrindex.builder.blocks import BLOCK_ROWS
from substrindex.builder.vectors import project_strings
from substrindex.embedding.projection import Embedding, SpellingModel
from substrindex.embedding.recipes import Recipe
from substrindex.embedding.spelling import TrainingExamples, fit_pieces, prepare_examples
from substrindex.runtime.workers import Workers, slices
from substrindex.suffixes.groups import Ranges
from substrindex.words.rare import find_rare_compounds
from substrindex.words.wholeness import LOOSE_LEFT, LOOSE_RIGHT, WHOLE

_MOST_RARE = 200_000
_LEAST_LOOSE_COUNT = 32
"""Rarer phrases with a function word at an edge are many, and their vectors rest on few occurrences."""


class SpellingExamples(NamedTuple):
    """The words and phrases that teach the spelling: first these groups', then the rare ones."""

    groups: Ints
    rare: Ranges
    training: TrainingExamples
    longest_inner: int


def gather_examples(analysis: Analysis, workers: Workers) -> SpellingExamples:
    phrases = analysis.phrases
    is_loose = (phrases.edges & (LOOSE_LEFT | LOOSE_RIGHT) > 0) & (analysis.groups.counts < _LEAST_LOOSE_COUNT)
    whole = np.flatnonzero((phrases.wholeness > WHOLE / 2) & ~is_loose)
    rare = find_rare_compounds(analysis.tree, analysis.kinds, analysis.words, _MOST_RARE, workers)
    starts = np.concatenate([analysis.phrase_starts[whole], analysis.tree.suffixes[rare.firsts]])
    lengths = np.concatenate([phrases.lengths[whole], rare.lengths])
    weights = np.concatenate(
        [phrases.wholeness[whole] * np.where(phrases.edges[whole] > 0, 0.5, 1), rare.counts / (rare.counts + 3)]
    )
    longest_inner = 4 if analysis.writing == "letters" else 2
    training = prepare_examples(analysis.speller, starts, lengths, weights, longest_inner, workers)
    return SpellingExamples(whole, rare, training, longest_inner)


def learn_spelling(
    embedding: Embedding, projected: Floats, examples: SpellingExamples, recipe: Recipe, stage: str, workers: Workers
) -> Embedding:
    frequent = (projected[examples.groups[block]] for block in slices(len(examples.groups), BLOCK_ROWS))
    rare = project_strings(examples.rare, embedding, stage, workers)
    targets = workers.space.join(chain([projected[:0]], frequent, rare), len(examples.training.roots))
    pieces = fit_pieces(examples.training, targets, stage, workers)
    spelling = SpellingModel(examples.training.table, pieces, examples.longest_inner, recipe.spelling)
    return replace(embedding, spelling=spelling)
