"""A view's vectors and clusters."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from substrindex.arrays import Floats, Ints, bounds_of
from substrindex.store import Store
from substrindex.words.wholeness import TIERS

if TYPE_CHECKING:
    from substrindex.store.writer import Writer


class Clustering(NamedTuple):
    centroids: Floats
    labels: Ints
    """Each group's cluster. A group with no vector has the number one past the last."""
    splits: Ints
    """The tree over the clusters."""


class Vectors(NamedTuple):
    """In this order a cluster is one slice of the vectors, which begins with its whole phrases."""

    vectors: Floats
    groups: Ints
    """Each row's group."""
    rows: Ints
    """Each group's row."""
    tier_bounds: Ints
    """Tier t of cluster c starts at row `tier_bounds[c * TIERS + t]`."""


def save_vectors(out: "Writer", view: str, vectors: Floats, tiers: Ints, clustering: Clustering) -> None:
    """`vectors` and `tiers` have one row for each group."""
    keys, clustered = (clustering.labels * TIERS + tiers).astype(np.uint16), TIERS * len(clustering.centroids)
    groups = np.argsort(keys, kind="stable").astype(np.int32)
    rows = np.empty_like(groups)
    rows[groups] = np.arange(len(groups))
    at = f"views/{view}/"
    out.put(at + "vectors", vectors, groups)
    out.put(at + "groups", groups)
    out.put(at + "rows", rows)
    out.put(at + "shelves", bounds_of(np.bincount(keys, minlength=clustered)[:clustered]))
    out.put(at + "centroids", clustering.centroids)
    out.put(at + "labels", clustering.labels)
    out.put(at + "splits", clustering.splits)


def load_vectors(store: Store, view: str) -> tuple[Vectors, Clustering]:
    at = f"views/{view}/"
    return (
        Vectors(store[at + "vectors"], store[at + "groups"], store[at + "rows"], store[at + "shelves"]),
        Clustering(store[at + "centroids"], store[at + "labels"], store[at + "splits"]),
    )
