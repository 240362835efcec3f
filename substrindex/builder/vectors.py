"""Fits a view's embedding on a sample of the groups, and applies it to all of them."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from substrindex.arrays import Array, Floats, Ints, bounds_of, frozen
from substrindex.builder.analysis import Analysis
from substrindex.embedding.contexts import (
    FEATURES,
    Counts,
    Surroundings,
    column_shares,
    lay_out,
    top_features,
    width_of,
)
from substrindex.embedding.kmeans import draw
from substrindex.embedding.parts import divide, index_parts
from substrindex.embedding.projection import ContextModel, Embedding, SpellingModel
from substrindex.embedding.recipes import Recipe
from substrindex.embedding.sparse import Rows, select_rows
from substrindex.embedding.spelling import Lessons, fit_pieces, prepare_lessons
from substrindex.embedding.svd import decompose
from substrindex.runtime.workers import Result, Workers, slices
from substrindex.suffixes.groups import Ranges
from substrindex.words.runs import find_rare_words
from substrindex.words.wholeness import LOOSE_LEFT, WHOLE

_SAMPLE = 30_000
_SYMBOL_COLUMNS = 20_000
_BLOCK_OCCURRENCES = 1 << 15
_BLOCK_ROWS = 1 << 11
_COLUMN_BYTES = 40


class Examples(NamedTuple):
    """The words and phrases that teach the spelling: first these groups', then the rare ones."""

    groups: Ints
    rare: Ranges
    lessons: Lessons
    longest_inner: int


class Embedded(NamedTuple):
    """One row for each group."""

    vectors: Floats
    feature_columns: Ints
    feature_counts: Ints


def salience(found: Analysis, recipe: Recipe) -> Array:
    """How much each group counts when a view is fitted: mostly whole phrases, since those are what people ask for."""
    phrases, counts = found.phrases, np.minimum(found.groups.counts, 1000)
    if recipe.grammatical:
        kept = phrases.wholeness * np.where(phrases.edges & LOOSE_LEFT, 0.1, 1)
        weights: Array = (kept + 0.03) * counts / phrases.lengths
    else:
        weights = (phrases.wholeness * np.where(phrases.edges > 0, 0.1, 1) + 0.005) * counts**0.25
    return weights


def gather_examples(found: Analysis, workers: Workers) -> Examples:
    phrases = found.phrases
    whole = np.flatnonzero(phrases.wholeness > WHOLE / 2)
    rare = find_rare_words(found.tree, found.kinds, workers)
    starts = np.concatenate([found.phrase_starts[whole], found.tree.suffixes[rare.firsts]])
    lengths = np.concatenate([phrases.lengths[whole], rare.lengths])
    weights = np.concatenate(
        [phrases.wholeness[whole] * np.where(phrases.edges[whole] > 0, 0.5, 1), rare.counts / (rare.counts + 3)]
    )
    longest_inner = 4 if found.writing == "letters" else 2
    lessons = prepare_lessons(found.speller, starts, lengths, weights, longest_inner, workers)
    return Examples(whole, rare, lessons, longest_inner)


def fit_embedding(
    found: Analysis,
    view: str,
    recipe: Recipe,
    rank: int,
    random: np.random.Generator,
    workers: Workers,
) -> Embedding:
    """The rank comes out lower than asked where X has no more directions."""
    contexts = _unweighted_contexts(found, recipe)
    # Raw counts let the frequent groups decide the directions, so those must be in the sample.
    weights = salience(found, recipe) if recipe.weighted else found.groups.counts
    sample = found.groups.select(np.sort(draw(weights, max(_SAMPLE, len(weights) // 20), random)))
    block_weights = np.array([context.weight for context in recipe.contexts], np.float32) if recipe.weighted else None
    workers.space.require(_COLUMN_BYTES * width_of(contexts.layout), f"the contexts of the {view} view")
    contexts, rows = _weigh(
        replace(contexts, block_weights=block_weights), sample, f"Counting contexts ({view})", workers
    )

    workers.progress(f"Decomposing ({view})", 0, 0)
    svd = decompose(rows, width_of(contexts.layout), rank, recipe.power_iterations, recipe.weighted, random, workers)
    scale = svd.singular_values ** np.float32(recipe.singular_power - 1)
    projection, mean = np.multiply(svd.directions, scale, out=svd.directions), svd.mean * scale
    if not len(scale):  # All groups have the same contexts.
        projection, mean = np.zeros((len(projection), 1), np.float32), np.zeros(1, np.float32)
    return Embedding(contexts, frozen(projection), mean)


def _weigh(contexts: ContextModel, sample: Ranges, stage: str, workers: Workers) -> tuple[ContextModel, Rows]:
    """The model with each column's share in the sample, and the sample's rows of X."""
    sizes, columns, counts = workers.space.gather_columns(_over_contexts(stage, _count, sample, contexts, workers))
    counted, each = Counts(bounds_of(sizes), columns, counts), len(contexts.layout)
    parts = [select_rows(counted, block) for block in slices(len(sizes), each * _BLOCK_ROWS)]
    contexts = replace(contexts, shares=column_shares(parts, contexts.layout))
    values = workers.space.join((part.values for part in workers.map(None, contexts.rows, parts)), len(columns))
    return contexts, Rows(counted.bounds[::each].copy(), columns, values)


def learn_spelling(
    embedding: Embedding, projected: Floats, examples: Examples, recipe: Recipe, stage: str, workers: Workers
) -> Embedding:
    frequent = (projected[examples.groups[block]] for block in slices(len(examples.groups), _BLOCK_ROWS))
    rare = _over_contexts(stage, _project, examples.rare, embedding.contexts, workers, embedding)
    targets = workers.space.join(chain([projected[:0]], frequent, rare), len(examples.lessons.roots))
    pieces = fit_pieces(examples.lessons, targets, stage, workers)
    spelling = SpellingModel(examples.lessons.table, pieces, examples.longest_inner, recipe.spelling)
    return replace(embedding, spelling=spelling)


def smooth_groups(
    found: Analysis, groups: Ints, projected: Floats, embedding: Embedding, stage: str, workers: Workers
) -> None:
    """Turn the vectors of the groups' contexts into their final ones, in place."""

    def smooth(block: slice) -> None:
        some = groups[block]
        embedding.smooth(
            projected[block],
            found.groups.counts[some],
            lambda: found.speller(found.phrase_starts[some], found.phrases.lengths[some]),
        )

    # Sending the vectors to other machines and back would take longer than the work.
    list(workers.map(stage, smooth, slices(len(groups), _BLOCK_ROWS)))


def project_groups(found: Analysis, groups: Ints, embedding: Embedding, stage: str, workers: Workers) -> Embedded:
    ranges = found.groups.select(groups)
    types = np.min_scalar_type(len(embedding.projection)), feature_count_type(ranges, embedding.contexts.occurrences)
    none = Embedded(embedding.projection[:0], *(np.zeros((0, FEATURES), each) for each in types))
    parts = _over_contexts(stage, _describe, ranges, embedding.contexts, workers, embedding)
    return Embedded(*workers.space.join_columns(chain([none], parts), len(groups)))


def feature_count_type(groups: Ranges, occurrences: int) -> np.dtype[Any]:
    """No window holds a context more than 16 times."""
    return np.min_scalar_type(16 * min(int(groups.counts.max(initial=0)), occurrences))


def symbol_columns(found: Analysis, recipe: Recipe) -> int:
    """The last column is shared by all the symbols that have none of their own."""
    return 1 + (min(len(found.kinds), _SYMBOL_COLUMNS) if recipe.weighted else len(found.kinds))


def _unweighted_contexts(found: Analysis, recipe: Recipe) -> ContextModel:
    tree = found.tree
    parts = divide(recipe, tree.text, found.kinds, found.documents)
    layout = lay_out(recipe.contexts, symbol_columns(found, recipe), len(found.segments.glue), len(parts) - 1)
    around = Surroundings(tree.text, tree.suffixes, found.segments.sequence, parts, index_parts(parts))
    return ContextModel(around, layout, recipe.occurrences or len(tree.suffixes), np.zeros(0, np.float32), None)


def even_blocks(strings: Ranges, contexts: ContextModel) -> list[slice]:
    """Blocks with about the same number of occurrences to read."""
    work = bounds_of(np.minimum(strings.counts, contexts.occurrences) + 8)
    cuts = np.unique([*np.searchsorted(work, np.arange(0, work[-1], _BLOCK_OCCURRENCES)), len(work) - 1]).tolist()
    return list(map(slice, cuts[:-1], cuts[1:]))


def _over_contexts(
    stage: str,
    function: Callable[..., Result],
    strings: Ranges,
    contexts: ContextModel,
    workers: Workers,
    *more: object,
) -> Iterator[Result]:
    """Run a function that counts the contexts of a block of the strings."""
    most = min(int(strings.counts.max(initial=0)), contexts.occurrences)
    counters = workers.each_taking(32 * most + 4 * width_of(contexts.layout), "counting contexts")
    return counters.distribute(stage, function, even_blocks(strings, contexts), strings, contexts, *more)


def _count(block: slice, strings: Ranges, contexts: ContextModel) -> tuple[Ints, ...]:
    bounds, columns, counts = contexts.count(strings.select(block))
    return np.diff(bounds), columns, counts


def _project(block: slice, strings: Ranges, contexts: ContextModel, embedding: Embedding) -> Floats:
    return embedding.project(contexts.count(strings.select(block)))


def _describe(block: slice, strings: Ranges, contexts: ContextModel, embedding: Embedding) -> Embedded:
    counted = contexts.count(strings.select(block))
    return Embedded(embedding.project(counted), *top_features(counted, contexts.layout, contexts.shares))
