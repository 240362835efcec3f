"""Gives every group of a view its cluster."""

import numpy as np

from substrindex.arrays import Floats, Ints, zero_rows
from substrindex.builder.analysis import Analysis
from substrindex.builder.salience import salience
from substrindex.corpus.kinds import BLANK, SCRIPT
from substrindex.embedding.exchange import exchange
from substrindex.embedding.hierarchy import grow_tree
from substrindex.embedding.kmeans import GROWING, STEADY, assign, draw, fit_centroids, mean_directions
from substrindex.embedding.recipes import Recipe
from substrindex.index.vectors import Clustering
from substrindex.runtime.workers import Workers
from substrindex.suffixes.groups import NO_GROUP
from substrindex.suffixes.tree import search_all

_ROWS_PER_CLUSTER, _UNIFORM_ROWS_PER_CLUSTER = 48, 80
_FEWEST_ROWS = 20_000
_MOST_WORD_CLASSES = 5000
"""The exchange keeps a table with the square of this many cells."""


def cluster_groups(
    analysis: Analysis,
    view: str,
    recipe: Recipe,
    vectors: Floats,
    clusters: int,
    random: np.random.Generator,
    workers: Workers,
) -> Clustering:
    """There are fewer clusters than asked where there are fewer distinct vectors."""
    stage = f"Clustering ({view})"
    each, shares = (_ROWS_PER_CLUSTER, STEADY) if recipe.weighted else (_UNIFORM_ROWS_PER_CLUSTER, GROWING)
    sampled = min(max(each * clusters, _FEWEST_ROWS), len(vectors))
    needed = 8 * (clusters**2 + sampled * vectors.shape[1])  # The tree, and the sample with one copy.
    workers.space.require(
        needed, f"{clusters:,} clusters of rank {vectors.shape[1]}", "fewer --clusters or a lower --rank"
    )
    words, word_labels, centroids = np.zeros(0, np.int64), np.zeros(0, np.int32), vectors[:0]
    if recipe.language_model and clusters <= _MOST_WORD_CLASSES:
        words, word_labels, centroids = _word_classes(analysis, vectors, clusters, workers)
    if not len(words):
        weights = salience(analysis, recipe) if recipe.weighted else np.ones(len(vectors))
        drawn = draw(weights, sampled, random)
        sample = vectors[drawn[~np.isin(drawn, zero_rows(vectors))]]
        centroids = fit_centroids(sample, clusters, random, stage, workers, shares)
    order, splits = grow_tree(centroids)
    labels = label_groups(vectors, centroids[order], workers, f"Assigning clusters ({view})")
    labels[words] = np.argsort(order)[word_labels]
    return Clustering(centroids[order], labels, splits)


def label_groups(vectors: Floats, centroids: Floats, workers: Workers, stage: str | None = None) -> Ints:
    """The nearest cluster, or for a group with no vector the number one past the last."""
    labels = assign(vectors, centroids, workers, stage)
    labels[zero_rows(vectors)] = len(centroids)
    return labels


def _word_classes(analysis: Analysis, vectors: Floats, clusters: int, workers: Workers) -> tuple[Ints, Ints, Floats]:
    """The groups of the single words, their classes for a language model, and the centroids of those.

    All are empty where there are too few words to fill the classes.
    """
    symbols = np.arange(len(analysis.kinds))
    groups = search_all(analysis.tree, symbols.astype(np.int32), symbols, symbols + 1)[1]
    breaks = analysis.kinds & SCRIPT == BLANK
    distinct = np.unique(groups[(groups != NO_GROUP) & ~breaks])
    distinct = distinct[~np.isin(distinct, zero_rows(vectors))]
    words = distinct[np.argsort(-analysis.groups.counts[distinct], kind="stable")]
    if len(words) < clusters:
        return words[:0], words[:0], vectors[:0]
    word_of_group = np.full(len(vectors) + 1, len(words) + 1, np.int32)  # The last entry answers for NO_GROUP.
    word_of_group[words] = np.arange(len(words))
    word_of_symbol = np.where(breaks, len(words), word_of_group[groups])

    # The most frequent words start with a class each, since a frequent word in the wrong class costs most.
    rows, counts = workers.space.take(vectors, words), analysis.groups.counts[words]
    labels = assign(rows, rows[:clusters], workers)
    labels[:clusters] = np.arange(clusters)
    labels = exchange(analysis.tree.text, word_of_symbol, labels, clusters, workers)
    return words, labels, mean_directions(rows, labels, np.sqrt(counts), clusters)
