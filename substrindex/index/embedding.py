"""A view's way from contexts and spellings to vectors."""

from typing import TYPE_CHECKING, cast

import numpy as np

from substrindex.arrays import Floats
from substrindex.embedding.contexts import Surroundings
from substrindex.embedding.projection import ContextModel, Embedding, SpellingModel
from substrindex.embedding.quantization import column_spreads, to_bytes, to_nibbles
from substrindex.index.settings import ViewSettings, save_view_settings
from substrindex.index.text import load_kinds
from substrindex.index.vectors import LOWEST_COARSE_RANK, load_table, save_table
from substrindex.store import Store
from substrindex.suffixes.tree import Tree
from substrindex.words.sequence import WordSequence

if TYPE_CHECKING:
    from substrindex.store.writer import Writer


def save_embedding(
    out: "Writer", view: str, embedding: Embedding, context_names: list[str], coarse: bool = False
) -> None:
    """coarse: give the pieces four bits a number, as a model does."""
    contexts, spelling, at = embedding.contexts, embedding.spelling, f"views/{view}/"
    _save_rounded(out, at + "projection", embedding.projection)
    out.put(at + "mean", embedding.mean)
    out.put(at + "layout", contexts.layout)
    out.put(at + "shares", contexts.shares)
    out.put(at + "parts", contexts.around.parts)
    out.put(at + "part_at", contexts.around.part_at)
    if contexts.block_weights is not None:
        out.put(at + "block_weights", contexts.block_weights)
    settings = ViewSettings(context_names, contexts.occurrences, contexts.kinds is not None, None, None)
    if spelling:
        out.put(at + "piece_table", spelling.table)
        _save_rounded(out, at + "piece_vectors", spelling.vectors, coarse)
        settings = settings._replace(longest_inner=spelling.longest_inner, spelling_weight=spelling.weight)
    save_view_settings(out, view, settings)


def load_embedding(store: Store, view: str, settings: ViewSettings, tree: Tree, segments: WordSequence) -> Embedding:
    at = f"views/{view}/"
    store.check(store[at + "layout"])  # Its distances bound loops.
    around = Surroundings(tree.text, tree.suffixes, segments, store[at + "parts"], store[at + "part_at"])
    block_weights = store[at + "block_weights"] if at + "block_weights" in store else None  # noqa: SIM401
    kinds = load_kinds(store) if settings.as_words else None
    contexts = ContextModel(
        around, store[at + "layout"], settings.occurrences, store[at + "shares"], block_weights, kinds
    )
    spelling = None
    if settings.longest_inner is not None and settings.spelling_weight is not None:
        pieces = store[at + "piece_table"], _load_rounded(store, at + "piece_vectors")
        spelling = SpellingModel(*pieces, settings.longest_inner, settings.spelling_weight)
    return Embedding(contexts, _load_rounded(store, at + "projection"), store[at + "mean"], spelling)


def _save_rounded(out: "Writer", name: str, table: Floats, coarse: bool = False) -> None:
    if coarse and table.shape[1] >= LOWEST_COARSE_RANK:
        spreads = column_spreads(table)
        save_table(out, name, lambda rows: to_nibbles(table[rows], spreads), np.arange(len(table)))
    else:
        save_table(out, name, lambda rows: to_bytes(table[rows]), np.arange(len(table)))


def _load_rounded(store: Store, name: str) -> Floats:
    return cast(Floats, load_table(store, name))  # `multiply` takes it as it is, and indexing it gives floats.
