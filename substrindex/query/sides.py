"""The symbols just left and right of a string, counted over all of its occurrences.

A rare string's occurrences are read. For a frequent one it is quicker to count each symbol of the alphabet by
bisection, which takes no longer however often the string occurs.
"""

import numpy as np

from substrindex.arrays import Ints, largest
from substrindex.corpus.symbols import BORDER
from substrindex.query.records import Counted, Side, Sides
from substrindex.query.text import Match, StoredText
from substrindex.suffixes.tree import Tree

_READS_A_BISECTION = 20
"""Bisecting for one symbol takes as long as reading this many occurrences."""
_SMALLEST_ALPHABET = 1000
"""Bisecting for fewer symbols than this is no quicker."""


def sides_of(text: StoredText, match: Match, k: int) -> Sides:
    positions = text.positions(match.first, match.size)
    bisections = match.size // (_READS_A_BISECTION * max(len(text.kinds), _SMALLEST_ALPHABET))
    left = _bisect_left(text, match) if bisections > 1 + 2 * match.length else _read(text, positions - 1)
    right = _bisect_right(text, match) if bisections else _read(text, positions + match.length)
    return Sides(_side(text, *left, k), _side(text, *right, k))


def _side(text: StoredText, symbols: Ints, counts: Ints, k: int) -> Side:
    best = largest(counts, k)
    spellings = [text.alphabet.spellings[symbol] for symbol in symbols[best].tolist()]
    return Side(list(map(Counted, spellings, counts[best].tolist())), len(symbols))


def _read(text: StoredText, positions: Ints) -> tuple[Ints, Ints]:
    """The symbols at these positions in rising order, and their counts."""
    return np.unique(text.tree.text.take(positions), return_counts=True)


def _bisect_right(text: StoredText, match: Match) -> tuple[Ints, Ints]:
    return _seen(np.diff(_bounds_by_symbol(text, match.first, match.size, match.length)))


def _bisect_left(text: StoredText, match: Match) -> tuple[Ints, Ints]:
    """Each symbol's suffix range, narrowed to where the string follows it."""
    tree, start = text.tree, int(text.tree.suffixes[match.first])
    bounds = _bounds_by_symbol(text, 0, len(tree.suffixes), 0)
    lows, highs = bounds[:-1], bounds[1:]
    for offset, symbol in enumerate(tree.text[start : start + match.length].tolist(), 1):
        lows = _first_ranks(tree, lows, highs, offset, np.full(len(lows), symbol))
        highs = _first_ranks(tree, lows, highs, offset, np.full(len(lows), symbol + 1))
    counts = highs - lows
    counts[BORDER] = match.size - counts.sum()  # No suffix begins with it.
    return _seen(counts)


def _seen(counts: Ints) -> tuple[Ints, Ints]:
    symbols = np.flatnonzero(counts)
    return symbols, counts[symbols]


def _bounds_by_symbol(text: StoredText, first: int, size: int, offset: int) -> Ints:
    """Splits a range whose suffixes share `offset` symbols by the next one."""
    symbols = np.arange(len(text.kinds) + 1)
    return _first_ranks(text.tree, np.full_like(symbols, first), np.full_like(symbols, first + size), offset, symbols)


def _first_ranks(tree: Tree, lows: Ints, highs: Ints, offset: int, symbols: Ints) -> Ints:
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
