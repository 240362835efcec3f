"""A place in the plane for each cluster, near those that are like it: t-SNE of the centroids.

scikit-learn and openTSNE each take longer to import than this takes to run, and their maps are no more faithful.
"""

import numpy as np

from substrindex.arrays import Floats, Ints
from substrindex.runtime.workers import slices

_PERPLEXITY = 15
_ROUNDS, _EXAGGERATED_ROUNDS = 300, 60
_EXAGGERATION = 8
_MOST_PAIRS = 1 << 20
"""With more pairs than this, each round's repulsion comes from a sample of the clusters."""


def map_places(centroids: Floats) -> Floats:
    """A row (x, y) from 0 to 1 for each unit row. The same centroids give the same map."""
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1):  # BLAS's sums differ by thread count, and these products are too small to share.
        return _fitted(_principal_plane(centroids if len(centroids) < 4 else _settled(centroids)))


def _settled(centroids: Floats) -> Floats:
    neighbors, affinities = _affinities(centroids)
    random = np.random.default_rng(0)
    start = _fitted(_principal_plane(centroids)) - 0.5
    places = (0.01 * start + random.normal(0, 1e-4, start.shape)).astype(np.float32)  # Parts equal centroids.
    velocity = np.zeros_like(places)
    for done in range(_ROUNDS):
        pull = _EXAGGERATION if done < _EXAGGERATED_ROUNDS else 1
        force = pull * _attraction(places, neighbors, affinities) + _repulsion(places, random)
        velocity = 0.8 * velocity + len(places) / pull * force
        places += velocity
    return places


def _principal_plane(rows: Floats) -> Floats:
    centred = np.pad(rows - rows.mean(axis=0), ((0, 0), (0, 1)))  # A view of rank 1 has no second direction.
    plane: Floats = centred @ np.linalg.eigh(centred.T @ centred)[1][:, :-3:-1]
    return plane


def _fitted(places: Floats) -> Floats:
    """Centred in the unit square, at one scale for both axes."""
    low, high = places.min(axis=0), places.max(axis=0)
    fitted: Floats = np.clip((places - (low + high) / 2) / max(float((high - low).max()), 1e-12) + 0.5, 0, 1)
    return fitted


def _affinities(centroids: Floats) -> tuple[Ints, Floats]:
    """Each cluster's nearest others, with weights of a fixed perplexity that sum to 1 over all clusters."""
    size = len(centroids)
    k = min(3 * _PERPLEXITY, size - 1)
    neighbors, distances = np.empty((size, k), np.intp), np.empty((size, k), np.float32)
    for block in slices(size, 512):
        apart = 1 - centroids[block] @ centroids.T
        np.fill_diagonal(apart[:, block], np.inf)
        neighbors[block] = np.argpartition(apart, k - 1, axis=1)[:, :k]
        distances[block] = np.take_along_axis(apart, neighbors[block], axis=1)
    distances -= distances.min(axis=1, keepdims=True)

    log_sharpness = np.zeros((size, 1))
    for halving in range(20):
        weights = np.exp(-distances * np.exp(log_sharpness))
        weights /= weights.sum(axis=1, keepdims=True)
        entropies = -(weights * np.log(weights + 1e-30)).sum(axis=1, keepdims=True)
        log_sharpness += np.where(entropies > np.log(max(k / 3, 1.5)), 6, -6) / 2**halving
    return neighbors, (weights / size).astype(np.float32)


def _attraction(places: Floats, neighbors: Ints, affinities: Floats) -> Floats:
    """Each link pulls on both of its ends."""
    gaps = [axis.take(neighbors) - axis[:, None] for axis in places.T]
    strengths = affinities / (2 + 2 * (gaps[0] ** 2 + gaps[1] ** 2))
    pulls = (strengths * gap for gap in gaps)
    sums = [pull.sum(axis=1) - np.bincount(neighbors.ravel(), pull.ravel(), len(places)) for pull in pulls]
    return np.stack(sums, axis=1).astype(np.float32)


def _repulsion(places: Floats, random: np.random.Generator) -> Floats:
    size = len(places)
    sample = random.permutation(size)[: _MOST_PAIRS // size]
    others, squares, ones = places[sample], (places**2).sum(axis=1), np.ones(size, np.float32)
    # 1 + |a - b|^2 for all pairs, as one product.
    closeness = np.column_stack([places, squares + 1, ones]) @ np.column_stack([-2 * places, ones, squares])[sample].T
    np.reciprocal(closeness, out=closeness)
    closeness[sample, np.arange(len(sample))] = 0
    total = (ones @ closeness).sum()
    sums = np.square(closeness, out=closeness) @ np.column_stack([others, ones[sample]])
    pushes: Floats = (places * sums[:, 2:] - sums[:, :2]) / total
    return pushes
