"""Bisects many suffix ranges at once, in numpy, for a process that must not wait for numba."""

import numpy as np

from substrindex.arrays import Ints
from substrindex.suffixes.tree import Tree


def first_ranks(tree: Tree, lows: Ints, highs: Ints, offset: int, symbols: Ints) -> Ints:
    """In each range, the first rank whose suffix has at `offset` the given symbol or a later one."""
    lows, highs = lows.copy(), highs.copy()
    rows = np.flatnonzero(lows < highs)
    while len(rows):
        low, high = lows[rows], highs[rows]
        middle = (low + high) >> 1
        is_early = tree.text.take(tree.suffixes.take(middle) + offset) < symbols[rows]
        lows[rows] = low = np.where(is_early, middle + 1, low)
        highs[rows] = high = np.where(is_early, high, middle)
        rows = rows[low < high]
    return lows
