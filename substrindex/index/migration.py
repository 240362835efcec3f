"""All that is known of format 1: how to show an index of that format as if it had today's datasets.

Nothing is written, and what has to be derived is derived when it is first read. A verb store is the same in both.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from substrindex.arrays import Array
from substrindex.store import Store

Derivation = Callable[[Store], Array]

_RENAMED: dict[str, str] = {}
"""For a dataset of today, the one of format 1 that holds the same."""
_DERIVED: dict[str, Derivation] = {}
"""For a dataset of today, how to make it. The function may read the datasets of either format."""

_RENAMED_IN_VIEW = {"tier_bounds": "shelves", "vectors/fine/codes": "vectors"}


def as_current(store: Store) -> Store:
    """The same store, which from now on has the datasets of the current format."""
    if store.format_version == 1:
        store.supply(_RENAMED, _DERIVED)
        for view in store.settings["views"]:
            _supply_view(store, f"views/{view}/")
    return store


def _supply_view(store: Store, at: str) -> None:
    """Its vectors are float32, which are read as fine rows with a scale of 1."""
    size, rank = store[at + "vectors"].shape
    derived: dict[str, Derivation] = {
        "vectors/fine/scales": partial(_ones, size),
        "vectors/coarse/codes": lambda _: np.zeros((0, (rank + 1) // 2), np.uint8),
        "vectors/coarse/scales": partial(_ones, 0),
        "vectors/coarse/spreads": partial(_ones, rank),
        "vectors/places": lambda _: np.arange(size, dtype=np.int32),
    }
    store.supply(
        {at + new: at + old for new, old in _RENAMED_IN_VIEW.items()},
        {at + name: derive for name, derive in derived.items()},
    )


def _ones(size: int, _: Store) -> Array:
    return np.ones(size, np.float32)
