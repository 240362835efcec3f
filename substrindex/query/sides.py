"""The symbols just left and right of a string, counted over all of its occurrences.

A rare string's occurrences are read. A frequent one's are counted by bisection, in a time that the alphabet bounds.
"""

import numpy as np

from substrindex.arrays import Ints, largest
from substrindex.corpus.symbols import BORDER
from substrindex.query.bisection import first_ranks
from substrindex.query.records import Counted, Side, Sides
from substrindex.query.text import Match, StoredText

_READS_A_BISECTION = 20
"""Bisecting for one symbol takes as long as reading this many occurrences."""
_SMALLEST_ALPHABET = 1000
"""Bisecting for fewer symbols than this is no quicker."""


def sides_of(text: StoredText, match: Match, k: int) -> Sides:
    positions = text.positions(match.first, match.size)
    bisections = 2 * match.length * max(len(text.kinds), _SMALLEST_ALPHABET)
    left = _bisect_left(text, match) if match.size > _READS_A_BISECTION * bisections else _read(text, positions - 1)
    is_frequent = match.size > _READS_A_BISECTION * _SMALLEST_ALPHABET
    right = _bisect_right(text, positions, match.length) if is_frequent else _read(text, positions + match.length)
    return Sides(_side(text, *left, k), _side(text, *right, k))


def _side(text: StoredText, symbols: Ints, counts: Ints, k: int) -> Side:
    best = largest(counts, k)
    spellings = [text.alphabet.spellings[symbol] for symbol in symbols[best].tolist()]
    return Side(list(map(Counted, spellings, counts[best].tolist())), len(symbols))


def _read(text: StoredText, positions: Ints) -> tuple[Ints, Ints]:
    """The symbols at these positions in rising order, and their counts."""
    symbols = text.tree.text.take(positions)
    if len(symbols) < len(text.kinds):
        return np.unique(symbols, return_counts=True)
    return _seen(np.bincount(symbols.clip(max=len(text.kinds))))  # A damaged symbol must not size the tally.


def _seen(counts: Ints) -> tuple[Ints, Ints]:
    symbols = np.flatnonzero(counts)
    return symbols, counts[symbols]


def _bisect_right(text: StoredText, positions: Ints, length: int) -> tuple[Ints, Ints]:
    """A suffix range is sorted by the next symbol, so only a stretch whose ends differ in it is halved."""

    def symbols_at(ranks: Ints) -> Ints:
        symbols: Ints = text.tree.text.take(positions.take(ranks) + length)
        return symbols

    lows, highs, changes = np.array([0]), np.array([len(positions) - 1]), [np.array([0])]
    while len(lows):
        differs, is_pair = symbols_at(lows) != symbols_at(highs), highs - lows == 1
        changes.append(highs[differs & is_pair])
        lows, highs = lows[differs & ~is_pair], highs[differs & ~is_pair]
        middles = (lows + highs) >> 1
        lows, highs = np.concatenate([lows, middles]), np.concatenate([middles, highs])
    firsts = np.sort(np.concatenate(changes))
    return symbols_at(firsts), np.diff(firsts, append=len(positions))


def _bisect_left(text: StoredText, match: Match) -> tuple[Ints, Ints]:
    """Each symbol's suffix range, narrowed to where the string follows it."""
    tree, start = text.tree, int(text.tree.suffixes[match.first])
    lows, highs = text.symbol_bounds[:-1], text.symbol_bounds[1:]
    for offset, symbol in enumerate(tree.text[start : start + match.length].tolist(), 1):
        lows = first_ranks(tree, lows, highs, offset, np.full(len(lows), symbol))
        highs = first_ranks(tree, lows, highs, offset, np.full(len(lows), symbol + 1))
    counts = highs - lows
    counts[BORDER] = match.size - counts.sum()  # No suffix begins with it.
    return _seen(counts)
