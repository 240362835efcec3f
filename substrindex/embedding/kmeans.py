"""Spherical k-means with k-means++ seeds, fitted on a sample and applied by blocked products."""

from __future__ import annotations  # Naming np.random would import it, and a query has no use for it.

from collections.abc import Sequence

import numpy as np

from substrindex.arrays import Array, Floats, Ints, unit_rows
from substrindex.embedding.sparse import Rows, multiply_transposed
from substrindex.runtime.workers import Workers, slices

STEADY: Sequence[float] = (0.3, 0.3, 0.5, 0.5, 1.0, 1.0, 1.0)
GROWING = (0.15, 0.15, 0.3, 0.3, 0.5, 1.0)
"""For a uniform sample, where any part stands for the whole: early rounds move far, and need little precision."""

_BLOCK = 1 << 11
_SEED_ROWS_PER_CLUSTER = 12
_SAME = 1e-5
"""Vectors whose cosine is this close to 1 differ by rounding alone."""


def draw(weights: Array, size: int, random: np.random.Generator) -> Ints:
    """Up to `size` indices without replacement, each drawn in proportion to its weight, in the order drawn."""
    waits = random.standard_exponential(len(weights)) / weights
    drawn = np.argpartition(waits, size)[:size] if size < len(waits) else np.arange(len(waits))
    return drawn[np.argsort(waits[drawn])]


def fit_centroids(
    sample: Floats,
    clusters: int,
    random: np.random.Generator,
    stage: str,
    workers: Workers,
    shares: Sequence[float] = STEADY,
) -> Floats:
    """Unit centroids, fewer than `clusters` if the sample has fewer distinct rows. Each round reads a share of it."""
    workers.progress(stage, 0, len(shares))
    centroids = seed_centroids(sample[: max(_SEED_ROWS_PER_CLUSTER * clusters, 4096)], clusters, random)
    if len(centroids) < clusters:
        centroids = seed_centroids(sample, clusters, random)
    for done, share in enumerate(shares):
        workers.progress(stage, done, len(shares))
        rows = sample[: max(round(share * len(sample)), _SEED_ROWS_PER_CLUSTER * clusters, 4096)]
        labels = assign(rows, centroids, workers)
        means = mean_directions(rows, labels, np.ones(len(rows)), len(centroids))
        empty = np.flatnonzero(~means.any(axis=1))
        if len(empty):  # They start again from the rows that fit worst.
            worst = np.argsort(np.einsum("ij,ij->i", rows, means[labels]), kind="stable")[: len(empty)]
            means[empty[: len(worst)]] = rows[worst]
        centroids = means
    return centroids


def seed_centroids(rows: Floats, clusters: int, random: np.random.Generator) -> Floats:
    """k-means++. Later seeds are drawn a few at a time, which turns a thousand thin products into eighty."""
    seeds = rows[random.integers(len(rows), size=1)]
    distances = 1 - rows @ seeds[0]
    while len(seeds) < clusters and len(far := np.flatnonzero(distances > _SAME)):
        new = rows[far[draw(distances[far], min(1 + len(seeds) // 16, clusters - len(seeds)), random)]]
        new = new[~np.tril(new @ new.T > 1 - _SAME, -1).any(axis=1)]
        distances = np.minimum(distances, 1 - (new @ rows.T).max(axis=0))
        seeds = np.concatenate([seeds, new])
    return seeds


def nearest(rows: Floats, centroids: Floats) -> Ints:
    """Each row's cluster, whatever rows come with it. BLAS rounds by the shape of a product, so ties are redone."""
    scores = rows @ centroids.T
    labels: Ints = scores.argmax(axis=1).astype(np.int32)
    if len(rows) == 1 and np.count_nonzero(scores > scores.item(labels.item()) - _SAME) == 1:
        return labels
    each = np.arange(len(rows))
    best = scores[each, labels]
    scores[each, labels] = -np.inf
    close = np.flatnonzero(scores.max(axis=1) > best - _SAME)
    for row in close[rows[close].any(axis=1)]:
        labels[row] = np.einsum("ij,j->i", centroids, rows[row]).argmax()
    return labels


def _nearest_in_block(rows: Floats, centroids: Floats) -> Ints:
    """A build's blocks never change, so their rounding does not either."""
    labels: Ints = np.argmax(rows @ centroids.T, axis=1).astype(np.int32)
    return labels


def assign(rows: Floats, centroids: Floats, workers: Workers, stage: str | None = None) -> Ints:
    """A pass with a stage's name is a long one, which is worth sending to other machines."""
    scoring = workers.each_taking(4 * _BLOCK * len(centroids), "so many clusters", "fewer --clusters")
    run, blocks = scoring.distribute if stage else scoring.map, [rows[block] for block in slices(len(rows), _BLOCK)]
    return np.concatenate(list(run(stage, _nearest_in_block, blocks, centroids)))


def mean_directions(rows: Floats, labels: Ints, weights: Array, clusters: int) -> Floats:
    membership = Rows(np.arange(len(rows) + 1), labels, weights.astype(np.float32))
    return unit_rows(multiply_transposed(membership, rows, clusters))
