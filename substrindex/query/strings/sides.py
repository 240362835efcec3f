"""The symbols just left and right of a string, counted over all of its occurrences.

A rare string's occurrences are read. A frequent one's are counted by bisection, in a time that the alphabet bounds.
"""

import numpy as np

from substrindex.arrays import Ints, largest
from substrindex.corpus.alphabet import BORDER
from substrindex.query.corpus.selection import Parts, selected_positions
from substrindex.query.records import Counted, Side, Sides
from substrindex.query.stored_text import Match, StoredText
from substrindex.runtime.workers import slices
from substrindex.suffixes.tree import first_ranks

_BLOCK = 1 << 16
_READS_A_BISECTION = 20
"""Bisecting for one symbol takes as long as reading this many occurrences."""
_SMALLEST_ALPHABET = 1000
"""Bisecting for fewer symbols than this is no quicker."""


def sides_of(text: StoredText, match: Match, k: int, selection: Parts | None = None) -> Sides:
    positions = selected_positions(text, match, selection)
    if selection:
        return Sides(*(_side(text, *_read(text, positions, offset), k) for offset in (-1, match.length)))
    bisections = 2 * match.length * max(len(text.kinds), _SMALLEST_ALPHABET)
    left = _bisect_left(text, match) if match.size > _READS_A_BISECTION * bisections else _read(text, positions, -1)
    is_frequent = match.size > _READS_A_BISECTION * _SMALLEST_ALPHABET
    right = _bisect_right(text, positions, match.length) if is_frequent else _read(text, positions, match.length)
    return Sides(_side(text, *left, k), _side(text, *right, k))


def _side(text: StoredText, symbols: Ints, counts: Ints, k: int) -> Side:
    best = largest(counts, k)
    spellings = [text.spell_symbol(symbol) for symbol in symbols[best].tolist()]
    return Side(list(map(Counted, spellings, counts[best].tolist())), len(symbols))


def _read(text: StoredText, positions: Ints, offset: int) -> tuple[Ints, Ints]:
    """The symbols at this offset from the positions, in rising order, and their counts."""
    if len(positions) < len(text.kinds):
        return np.unique(text.tree.text.take(positions + offset), return_counts=True)
    counts = np.zeros(len(text.kinds), np.int64)
    for block in slices(len(positions), _BLOCK):
        counts += np.bincount(text.tree.text.take(positions[block] + offset), minlength=len(counts))
    return _seen(counts)


def _seen(counts: Ints) -> tuple[Ints, Ints]:
    symbols = np.flatnonzero(counts)
    return symbols, counts[symbols]


def _bisect_right(text: StoredText, positions: Ints, length: int) -> tuple[Ints, Ints]:
    """A suffix range is sorted by the next symbol, so only a stretch whose ends differ in it is halved."""

    def symbols_at(ranks: Ints) -> Ints:
        symbols: Ints = text.tree.text.take(positions.take(ranks) + length)
        return symbols

    # A column for each stretch: its first and last rank, and the symbols there.
    ends = np.array([0, len(positions) - 1])
    stretches, changes = np.append(ends, symbols_at(ends))[:, None], [np.array([0])]
    while stretches.size:
        lows, highs, low_symbols, high_symbols = stretches
        differs, is_pair = low_symbols != high_symbols, highs - lows == 1
        changes.append(highs[differs & is_pair])
        lows, highs, low_symbols, high_symbols = stretches.take(np.flatnonzero(differs & ~is_pair), axis=1)
        middles = (lows + highs) >> 1
        symbols = symbols_at(middles)
        stretches = np.hstack([[lows, middles, low_symbols, symbols], [middles, highs, symbols, high_symbols]])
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
