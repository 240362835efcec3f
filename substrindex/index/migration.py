"""All that is known of format 1: how to show an index of that format as if it had today's datasets.

Nothing is written, and what has to be derived is derived when it is first read. A verb store is the same in both.
"""

from collections.abc import Callable
from functools import cache, partial

import numpy as np
from numpy.typing import DTypeLike

from substrindex.arrays import Array
from substrindex.embedding.quantization import nibble_width
from substrindex.runtime.workers import slices
from substrindex.store import Store
from substrindex.words.sequence import NO_TERM

Derivation = Callable[[Store], Array]

_RENAMED = {
    **{f"words/{name}": f"segments/{name}" for name in ("numbers", "bases", "ranks", "examples")},
    "words/is_function_word": "segments/glue",
}
"""For a dataset of today, the one of format 1 that holds the same."""
_DERIVED: dict[str, Derivation] = {
    "alphabet/kinds": lambda store: store.as_written("alphabet/kinds").astype(np.uint16),
    "words/counts": lambda store: _word_counts(store),
    "words/termhood": lambda store: np.full(len(store["segments/glue"]), NO_TERM, np.float32),
}
"""For a dataset of today, how to make it. The function may read the datasets of either format."""

_EMPTY: dict[str, tuple[tuple[int, ...], DTypeLike]] = {
    **{
        f"originals/{edits}/{name}": empty
        for edits in ("spellings", "gaps")
        for name, empty in {
            "positions": ((0,), np.int32),
            "numbers": ((0,), np.uint8),
            "sizes": ((0, 3), np.int32),
        }.items()
    },
    "originals/symbols": ((0,), np.int32),
    "places/firsts": ((0,), np.int64),
    "places/kinds": ((0,), np.uint8),
    "places/numbers": ((0,), np.uint8),
    "attributes/codes": ((0, 0), np.uint8),
    "attributes/fields": ((0,), np.int32),
    "attributes/kinds": ((0,), np.uint8),
    "attributes/keys": ((0,), np.float64),
}
_NO_STRINGS = (
    "originals/spellings/texts",
    "originals/gaps/texts",
    "places/files",
    "attributes/names",
    "attributes/values",
    "words/given",
)
"""Format 1 kept no original spellings, places or attributes."""

_WORD_MODEL = ("table", "entries", "spelling", "lengths", "sizes", "gaps", "reserved")

_FLOAT_TABLES = {"vectors/fine": "vectors", "projection": "projection", "piece_vectors": "piece_vectors"}
"""A view's tables, which are read as float32 codes with a scale of 1."""


def as_current(store: Store) -> Store:
    """The same store, which from now on has the datasets of the current format."""
    if store.format_version == 1:
        store.supply(_RENAMED, _DERIVED)
        store.supply({}, {name: partial(_zeros, *empty) for name, empty in _EMPTY.items()})
        store.supply({}, {f"{name}/data": partial(_zeros, (0,), np.uint8) for name in _NO_STRINGS})
        store.supply({}, {f"{name}/bounds": partial(_zeros, (1,), np.int64) for name in _NO_STRINGS})
        fitted = cache(_fit_word_model)
        store.supply({}, {f"word_model/{name}": partial(_part_of, fitted, name) for name in _WORD_MODEL})
        for view, settings in store.settings["views"].items():
            settings["as_words"] = False
            _supply_view(store, f"views/{view}/")
    return store


def _supply_view(store: Store, at: str) -> None:
    size, rank = store[at + "vectors"].shape
    tables = {at + new: at + old for new, old in _FLOAT_TABLES.items() if at + old in store}
    store.supply(
        {f"{new}/codes": old for new, old in tables.items()},
        {f"{new}/scales": partial(_ones, len(store[old])) for new, old in tables.items()},
    )
    store.supply(
        {at + "tier_bounds": at + "shelves"},
        {
            at + "vectors/places": lambda _: np.arange(size, dtype=np.int32),
            at + "vectors/coarse/codes": partial(_zeros, (0, nibble_width(rank)), np.uint8),
            at + "vectors/coarse/scales": partial(_ones, 0),
            at + "vectors/coarse/spreads": partial(_ones, rank),
        },
    )


def _word_counts(store: Store) -> Array:
    numbers, size = store["segments/numbers"], len(store["segments/glue"])
    return sum(
        (np.bincount(numbers[block], minlength=size) for block in slices(len(numbers), 1 << 20)), np.zeros(size, int)
    )


def _fit_word_model(store: Store) -> dict[str, Array]:
    """Format 1 split text by rules, so it has no word model. One is fitted on its text, in a second or two."""
    from substrindex.index.settings import load_settings
    from substrindex.index.text import load_alphabet
    from substrindex.runtime.workers import start_workers
    from substrindex.words.trainer import fit_word_model

    with start_workers() as workers:
        model = fit_word_model(
            store["text"], load_alphabet(store, load_settings(store)), store["alphabet/kinds"], [], workers
        )
    return {"table": model.table, "reserved": model.reserved, **model.weights._asdict()}


def _part_of(derive: Callable[[Store], dict[str, Array]], name: str, store: Store) -> Array:
    return derive(store)[name]


def _zeros(shape: tuple[int, ...], dtype: DTypeLike, _: Store) -> Array:
    return np.zeros(shape, dtype)


def _ones(size: int, _: Store) -> Array:
    return np.ones(size, np.float32)
