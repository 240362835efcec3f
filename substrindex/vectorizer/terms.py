"""TF-IDF over terms that are known by integers, weighed also by what they tell of the classes."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from substrindex.arrays import Array, Ints
from substrindex.query.batches import side_by_side
from substrindex.query.text.many_texts import blocks_of

Find = Callable[[list[str]], tuple[Ints, Ints]]
"""Gives every term of some texts, and the number of its text."""

_LABEL_FLOOR = 0.1


def fit_terms(find: Find, texts: list[str], classes: Ints | None, power: float) -> tuple[Ints, Array]:
    """The terms in rising order, and their weights: the idf times (the root of the divergence + a floor) ** power."""

    def once_a_text(block: list[str]) -> tuple[Ints, Ints]:
        keys, rows = find(block)
        distinct, columns = np.unique(keys, return_inverse=True)
        rows, columns = np.divmod(np.unique(rows * len(distinct) + columns), max(len(distinct), 1))
        return distinct[columns], np.bincount(rows, minlength=len(block))

    keys, sizes = map(np.concatenate, zip(*side_by_side(once_a_text, blocks_of(texts)), strict=True))
    terms, columns, frequencies = np.unique(keys, return_inverse=True, return_counts=True)
    weights = 1 + np.log((1 + len(texts)) / (1 + frequencies))
    if classes is not None and len(terms):
        weights *= (np.sqrt(_divergences(columns, classes.repeat(sizes), len(terms))) + _LABEL_FLOOR) ** power
    return terms, weights


def weigh_terms(find: Find, texts: list[str], terms: Ints, weights: Array, length: float) -> sparse.csr_matrix:
    """A row of that length for each text that has any of the terms."""
    width = len(terms)

    def of_block(block: list[str]) -> sparse.csr_matrix:
        keys, rows = find(block)
        columns = terms.searchsorted(keys)
        known = columns < width
        known[known] = terms[columns[known]] == keys[known]
        cells, repeats = np.unique(rows[known] * width + columns[known], return_counts=True)
        rows, columns = np.divmod(cells, width)
        values = (1 + np.log(repeats)) * weights[columns]
        values *= length / np.sqrt(np.bincount(rows, values**2))[rows]
        return sparse.csr_matrix((values, columns, rows.searchsorted(np.arange(len(block) + 1))), (len(block), width))

    if not width or not texts:
        return sparse.csr_matrix((len(texts), width))
    return sparse.vstack(side_by_side(of_block, blocks_of(texts)), "csr")


def _divergences(terms: Ints, classes: Ints, width: int) -> Array:
    """For each term, the KL divergence of the classes of its texts from those of all.

    Item i is one term in one text. Each term is drawn toward all by as many more texts as there are classes.
    """
    shares = np.bincount(classes) / len(classes)
    cells, counts = np.unique(terms * len(shares) + classes, return_counts=True)
    of_cells, expected = cells // len(shares), shares[cells % len(shares)]
    totals = np.bincount(terms, minlength=width) + len(shares)
    seen, unseen = (counts + len(shares) * expected) / totals[of_cells], len(shares) / totals
    sums: Array = np.bincount(of_cells, seen * np.log(seen / expected), width)
    sums += (1 - np.bincount(of_cells, expected, width)) * unseen * np.log(unseen)
    positive: Array = np.maximum(sums, 0)
    return positive
