"""A view's vectors and clusters."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import numpy as np

from substrindex.arrays import Array, Floats, Ints, bounds_of
from substrindex.embedding.quantization import (
    ByteRows,
    MixedRows,
    NibbleRows,
    column_spreads,
    to_unit_bytes,
    to_unit_nibbles,
)
from substrindex.runtime.workers import slices
from substrindex.store import Store
from substrindex.words.wholeness import FRAGMENT_TIER, TIERS, WHOLE_TIER

if TYPE_CHECKING:
    from substrindex.store.writer import Writer

Rounded = TypeVar("Rounded", ByteRows, NibbleRows)

LOWEST_COARSE_RANK = 32
"""With fewer numbers in a row, the errors of four bits do not cancel, and there is little to save."""
_SPREAD_SAMPLE = 4096
_BLOCK = 2048


class Clustering(NamedTuple):
    centroids: Floats
    labels: Ints
    """Each group's cluster. A group with no vector has the number one past the last."""
    splits: Ints
    """The tree over the clusters."""


class Vectors(NamedTuple):
    """In this order a cluster is one slice of the vectors, which begins with its whole phrases."""

    vectors: MixedRows
    groups: Ints
    """Each row's group."""
    rows: Ints
    """Each group's row."""
    tier_bounds: Ints
    """Tier t of cluster c starts at row `tier_bounds[c * TIERS + t]`."""


def save_vectors(out: "Writer", view: str, vectors: Floats, tiers: Ints, clustering: Clustering) -> None:
    """`vectors` and `tiers` have one row for each group. A whole phrase gets eight bits a number, and others four."""
    spreads = column_spreads(vectors[:: len(vectors) // _SPREAD_SAMPLE + 1])
    _save_rows(
        out,
        view,
        _save_order(out, view, tiers, clustering),
        _is_coarse(tiers, len(spreads)),
        lambda groups: to_unit_bytes(vectors[groups]),
        lambda groups: to_unit_nibbles(vectors[groups], spreads),
    )


def save_added_vectors(
    out: "Writer", view: str, old: MixedRows, new: Floats, rows: Ints, tiers: Ints, clustering: Clustering
) -> None:
    """Group i has row `rows[i]` of the old vectors followed by the new. An old row keeps its codes in any tier."""
    is_old, is_rounded = rows < len(old), old.fine.codes.dtype == np.int8
    places = old.places.take(rows, mode="clip")

    def merged(kept: Rounded, encode: Callable[[Floats], Rounded], groups: Ints) -> Rounded:
        stay = is_old[groups]
        at, added = places[groups[stay]], encode(new[rows[groups[~stay]] - len(old)])
        at = np.maximum(at, ~at)
        codes = np.empty((len(groups), kept.codes.shape[1]), kept.codes.dtype)
        scales = np.empty(len(groups), np.float32)
        codes[stay], scales[stay] = kept.codes.take(at, axis=0), kept.scales.take(at)
        codes[~stay], scales[~stay] = added.codes, added.scales
        return replace(kept, codes=codes, scales=scales)

    _save_rows(
        out,
        view,
        _save_order(out, view, tiers, clustering),
        np.where(is_old, places < 0, _is_coarse(tiers, old.shape[1]) & is_rounded),
        partial(merged, old.fine, to_unit_bytes if is_rounded else _unrounded),
        partial(merged, old.coarse, partial(to_unit_nibbles, spreads=old.coarse.spreads)),
    )


def save_chosen_vectors(
    out: "Writer", view: str, old: MixedRows, rows: Ints, tiers: Ints, clustering: Clustering
) -> None:
    """For a model, where group i has `old[rows[i]]`. Whole phrases too get four bits a number."""
    spreads = column_spreads(old[rows[:: len(rows) // _SPREAD_SAMPLE + 1]])
    _save_rows(
        out,
        view,
        _save_order(out, view, tiers, clustering),
        _is_coarse(np.full_like(tiers, FRAGMENT_TIER), len(spreads)),
        lambda groups: to_unit_bytes(old[rows[groups]]),
        lambda groups: to_unit_nibbles(old[rows[groups]], spreads),
    )


def _is_coarse(tiers: Ints, rank: int) -> Array:
    is_coarse: Array = (tiers != WHOLE_TIER) & (rank >= LOWEST_COARSE_RANK)
    return is_coarse


def _unrounded(rows: Floats) -> ByteRows:
    return ByteRows(rows, np.ones(len(rows), np.float32))


def _save_order(out: "Writer", view: str, tiers: Ints, clustering: Clustering) -> Ints:
    """Returns each row's group."""
    keys, clustered = (clustering.labels * TIERS + tiers).astype(np.uint16), TIERS * len(clustering.centroids)
    groups = np.argsort(keys, kind="stable").astype(np.int32)
    rows = np.empty_like(groups)
    rows[groups] = np.arange(len(groups))
    at = f"views/{view}/"
    out.put(at + "groups", groups)
    out.put(at + "rows", rows)
    out.put(at + "tier_bounds", bounds_of(np.bincount(keys, minlength=clustered)[:clustered]))
    out.put(at + "centroids", clustering.centroids)
    out.put(at + "labels", clustering.labels)
    out.put(at + "splits", clustering.splits)
    return groups


def _save_rows(
    out: "Writer",
    view: str,
    groups: Ints,
    is_coarse: Array,
    fine: Callable[[Ints], ByteRows],
    coarse: Callable[[Ints], NibbleRows],
) -> None:
    """`fine` and `coarse` give the rounded vectors of some groups."""
    at, is_coarse = f"views/{view}/vectors/", is_coarse[groups]
    out.put(at + "places", np.where(is_coarse, -np.cumsum(is_coarse), np.cumsum(~is_coarse) - 1).astype(np.int32))
    save_table(out, at + "fine", fine, groups[~is_coarse])
    save_table(out, at + "coarse", coarse, groups[is_coarse])


def save_table(out: "Writer", name: str, rounded: Callable[[Ints], ByteRows | NibbleRows], rows: Ints) -> None:
    """The rows are rounded a block at a time, as they are written."""
    empty, scales = rounded(rows[:0]), np.empty(len(rows), np.float32)
    if isinstance(empty, NibbleRows):
        out.put(f"{name}/spreads", empty.spreads)

    def blocks() -> Iterator[Array]:
        for block in slices(len(rows), _BLOCK):
            table = rounded(rows[block])
            scales[block] = table.scales
            yield table.codes

    out.put_blocks(f"{name}/codes", (len(rows), empty.codes.shape[1]), empty.codes.dtype, blocks())
    out.put(f"{name}/scales", scales)  # By its turn, it has been filled.


def load_table(store: Store, name: str) -> ByteRows | NibbleRows:
    return _load_nibbles(store, name) if f"{name}/spreads" in store else _load_bytes(store, name)


def _load_bytes(store: Store, name: str) -> ByteRows:
    return ByteRows(store[f"{name}/codes"], store[f"{name}/scales"])


def _load_nibbles(store: Store, name: str) -> NibbleRows:
    return NibbleRows(store[f"{name}/codes"], store[f"{name}/scales"], store[f"{name}/spreads"])


def load_vectors(store: Store, view: str) -> tuple[Vectors, Clustering]:
    at = f"views/{view}/"
    fine, coarse = _load_bytes(store, at + "vectors/fine"), _load_nibbles(store, at + "vectors/coarse")
    vectors = MixedRows(fine, coarse, store[at + "vectors/places"])
    return (
        Vectors(vectors, store[at + "groups"], store[at + "rows"], store[at + "tier_bounds"]),
        Clustering(store[at + "centroids"], store[at + "labels"], store[at + "splits"]),
    )
