"""Fits a view's projection: the SVD of X on a sample of the groups."""

from dataclasses import replace

import numpy as np

from substrindex.arrays import Ints, bounds_of, frozen
from substrindex.builder.analysis import Analysis
from substrindex.builder.blocks import BLOCK_ROWS, over_contexts
from substrindex.builder.salience import salience
from substrindex.builder.vectors import strings_of
from substrindex.embedding.contexts import (
    Surroundings,
    column_layout,
    column_shares,
    width_of,
)
from substrindex.embedding.kmeans import draw
from substrindex.embedding.parts import divide, index_parts
from substrindex.embedding.projection import ContextModel, Embedding
from substrindex.embedding.recipes import Recipe
from substrindex.embedding.sparse import Rows, select_rows
from substrindex.embedding.svd import decompose
from substrindex.runtime.workers import Workers, slices
from substrindex.suffixes.groups import Ranges
from substrindex.words.wholeness import WHOLE_TIER

_SAMPLE = 15_000
_SYMBOL_COLUMNS = 20_000
_PHRASES_FOR_A_DIRECTION, _LEAST_POWER = 4, 0.25
_COLUMN_BYTES = 40


def fit_embedding(
    analysis: Analysis,
    view: str,
    recipe: Recipe,
    rank: int,
    random: np.random.Generator,
    workers: Workers,
) -> Embedding:
    """The rank comes out lower than asked where X has no more directions."""
    contexts = _unweighted_contexts(analysis, recipe)
    # Raw counts let the frequent groups decide the directions, so those must be in the sample.
    weights = salience(analysis, recipe) if recipe.weighted else analysis.groups.counts
    sample = strings_of(analysis, np.sort(draw(weights, max(_SAMPLE, len(weights) // 25), random)), recipe.weighted)
    block_weights = np.array([context.weight for context in recipe.contexts], np.float32) if recipe.weighted else None
    workers.space.require(_COLUMN_BYTES * width_of(contexts.layout), f"the contexts of the {view} view")
    contexts, rows = _weigh(
        replace(contexts, block_weights=block_weights), sample, f"Counting contexts ({view})", workers
    )

    workers.progress(f"Decomposing ({view})", 0, 0)
    svd = decompose(rows, width_of(contexts.layout), rank, recipe.power_iterations, recipe.weighted, random, workers)
    power = _even_power(analysis, rank) if recipe.singular_power is None else recipe.singular_power
    scale = svd.singular_values ** np.float32(power - 1)
    projection, mean = np.multiply(svd.directions, scale, out=svd.directions), svd.mean * scale
    if not len(scale):  # All groups have the same contexts, so those are the one direction.
        projection, mean = np.zeros((len(projection), 1), np.float32), np.zeros(1, np.float32)
        projection[rows.columns] = 1
    return Embedding(contexts, frozen(projection), mean)


def _even_power(analysis: Analysis, rank: int) -> float:
    """Directions of nearly equal weight tell the most. But with a direction for every phrase, no two would be alike."""
    phrases = int(np.count_nonzero(analysis.phrases.tiers() == WHOLE_TIER))
    return max(rank / (rank + phrases / _PHRASES_FOR_A_DIRECTION), _LEAST_POWER)


def symbol_columns(analysis: Analysis, recipe: Recipe) -> int:
    """The last column is shared by all the symbols that have none of their own."""
    return 1 + (min(len(analysis.kinds), _SYMBOL_COLUMNS) if recipe.weighted else len(analysis.kinds))


def _unweighted_contexts(analysis: Analysis, recipe: Recipe) -> ContextModel:
    tree = analysis.tree
    parts = divide(recipe, tree.text, analysis.kinds, analysis.documents)
    layout = column_layout(
        recipe.contexts,
        symbol_columns(analysis, recipe),
        min(len(analysis.words.counts), recipe.word_columns),
        len(parts) - 1,
    )
    around = Surroundings(tree.text, tree.suffixes, analysis.words.sequence, parts, index_parts(parts))
    kinds = analysis.kinds if recipe.weighted else None
    return ContextModel(around, layout, recipe.occurrences or len(tree.suffixes), np.zeros(0, np.float32), None, kinds)


def _weigh(contexts: ContextModel, sample: Ranges, stage: str, workers: Workers) -> tuple[ContextModel, Rows]:
    """The model with each column's share in the sample, and the sample's rows of X."""
    sizes, columns, counts = workers.space.gather_columns(over_contexts(stage, _count, sample, contexts, workers))
    counted, each = Rows(bounds_of(sizes), columns, counts), len(contexts.layout)
    parts = [select_rows(counted, block) for block in slices(len(sizes), each * BLOCK_ROWS)]
    contexts = replace(contexts, shares=column_shares(parts, contexts.layout))
    values = workers.space.join((part.values for part in workers.map(None, contexts.rows, parts)), len(columns))
    return contexts, Rows(counted.bounds[::each].copy(), columns, values)


def _count(block: slice, strings: Ranges, contexts: ContextModel) -> tuple[Ints, ...]:
    bounds, columns, counts = contexts.count(strings.select(block))
    return np.diff(bounds), columns, counts
