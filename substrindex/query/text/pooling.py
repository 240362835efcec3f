"""One vector for a text, from the vectors of its phrases and of all its stored substrings."""

import numpy as np

from substrindex.arrays import Array, Floats, Ints, bounds_of, unit_rows
from substrindex.embedding.sparse import Rows, multiply
from substrindex.query.checks import finite
from substrindex.query.stored_view import StoredView
from substrindex.query.text.annotation import read
from substrindex.runtime.kernels import fastest, kernel
from substrindex.suffixes.groups import NO_GROUP
from substrindex.suffixes.tree import GROUP, ROOT, Tree, step

_RARE_COUNT, _RARITY_POWER = 10, 1.5
"""A string weighs log(1 + the corpus's characters / (its count + the first)) ** the second."""
_LONGEST_SUBSTRING = 12


def pool(view: StoredView, texts: list[str]) -> Floats:
    """The sum of two unit rows for each text. The texts are one of `blocks_of`.

    Phrases bring the words that the corpus lacks. Substrings bring what cuts across words, as negations and endings do.
    """
    text = view.text
    reading = read(text, "\n".join(texts))
    offsets = bounds_of(np.fromiter(map(len, texts), np.int64, len(texts)) + 1)
    symbol_bounds = np.searchsorted(reading.starts, offsets)
    of_phrases, groups = symbol_bounds.searchsorted(reading.spans[0], "right") - 1, reading.batch.groups
    (rare,) = (groups == NO_GROUP).nonzero()
    phrases = _sum_of_groups(view, np.delete(of_phrases, rare), np.delete(groups, rare), len(texts))
    if len(rare):
        bounds = of_phrases[rare].searchsorted(np.arange(len(texts) + 1))
        rows = Rows(bounds, np.arange(len(rare), dtype=np.int32), _weights(view, np.zeros(len(rare))))
        phrases += multiply(rows, finite(view.computed_vectors(reading.batch, rare)))

    found = np.empty((2, _LONGEST_SUBSTRING * len(reading.symbols)), np.int32)
    size = fastest(_find_substrings, 20 * len(reading.symbols))(text.tree, reading.symbols, symbol_bounds, found)
    return unit_rows(phrases) + unit_rows(_sum_of_groups(view, found[0, :size], found[1, :size], len(texts)))


def _sum_of_groups(view: StoredView, texts: Ints, groups: Ints, size: int) -> Floats:
    distinct, columns = np.unique(groups, return_inverse=True)
    width = max(len(distinct), 1)
    cells, repeats = np.unique(texts.astype(np.int64) * width + columns, return_counts=True)
    texts, columns = np.divmod(cells, width)
    values = (1 + np.log(repeats, dtype=np.float32)) * _weights(view, view.text.groups.counts[distinct])[columns]
    rows = Rows(texts.searchsorted(np.arange(size + 1)), columns.astype(np.int32), values)
    return multiply(rows, view.stored_vectors(distinct))


def _weights(view: StoredView, counts: Array) -> Floats:
    weights: Floats = np.log1p(view.text.settings.characters / (counts + _RARE_COUNT), dtype=np.float32)
    weights **= _RARITY_POWER
    return weights


@kernel()
def _find_substrings(tree: Tree, symbols: Ints, bounds: Ints, out: Ints) -> int:
    """The text and the group of each."""
    used = 0
    for text in range(len(bounds) - 1):
        for start in range(bounds[text], bounds[text + 1]):
            slot = ROOT
            for length in range(min(_LONGEST_SUBSTRING, bounds[text + 1] - start)):
                slot = step(tree, slot, length, symbols[start + length])
                if slot == ROOT:
                    break
                out[0, used], out[1, used] = text, tree.slots[slot, GROUP]
                used += tree.slots[slot, GROUP] != NO_GROUP
    return used
