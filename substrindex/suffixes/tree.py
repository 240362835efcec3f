"""The frequent top of the suffix tree as a hash table, and the search for any string's suffix range.

A stored string is found in one step a symbol. A rarer one goes on by bisection where the tree ends.
"""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from substrindex.arrays import Ints, frozen
from substrindex.runtime.kernels import compiled, fastest, kernel, unsigned
from substrindex.suffixes import nodes as listed
from substrindex.suffixes.groups import NO_GROUP, Ranges

if TYPE_CHECKING:
    from substrindex.runtime.space import Space

PARENT, SYMBOL, DEPTH, GROUP, FIRST, COUNT, POSITION, _COLUMNS = range(8)
"""A slot's columns. The key is the parent's slot and the edge's first symbol; POSITION is one occurrence."""
ROOT = 0
"""The slot of the empty string. No step leads there, so it also stands for "not in the tree"."""


class Tree(NamedTuple):
    text: Ints
    suffixes: Ints
    slots: Ints
    max_length: int


def build_tree(
    text: Ints, suffixes: Ints, nodes: Ints, groups: Ints, max_length: int, space: "Space", slots_a_node: float = 1.75
) -> tuple[Tree, Ints]:
    """The tree, and the slot of each node."""
    slots = space.zeros((int(slots_a_node * len(nodes)) + 2, _COLUMNS), suffixes.dtype)
    slots[:, GROUP] = NO_GROUP
    slots[ROOT, COUNT] = len(suffixes)
    leading = text.take(nodes[:, listed.EARLIEST] + nodes[:, listed.PARENT_DEPTH])
    node_slots = np.empty(len(nodes), np.int64)
    compiled(_insert)(slots, nodes, leading, groups, np.zeros(max_length, np.int64), node_slots)
    return Tree(text, suffixes, slots, max_length), node_slots


@kernel()
def _insert(slots: Ints, nodes: Ints, leading: Ints, groups: Ints, slot_at_depth: Ints, node_slots: Ints) -> None:
    for node in range(len(nodes) - 1, -1, -1):  # Backwards, the latest node of the parent's depth is the parent.
        parent, depth = slot_at_depth[nodes[node, listed.PARENT_DEPTH]], nodes[node, listed.DEPTH]
        slot = node_slots[node] = _probe(slots, parent, leading[node])
        slots[slot, PARENT], slots[slot, SYMBOL], slots[slot, DEPTH] = parent, leading[node], depth
        slots[slot, FIRST], slots[slot, COUNT] = nodes[node, listed.FIRST], nodes[node, listed.COUNT]
        slots[slot, GROUP], slots[slot, POSITION] = groups[node], nodes[node, listed.EARLIEST]
        if depth < len(slot_at_depth):
            slot_at_depth[depth] = slot


@kernel(inline=True)
def _home(slots: Ints, parent: int, symbol: int) -> int:
    """One less than the slot where the search for a key begins."""
    return ((parent * 2654435761 + symbol * 2246822519) & 0xFFFFFFFF) * (len(slots) - 1) >> 32


@kernel(inline=True)
def _probe(slots: Ints, parent: int, symbol: int) -> int:
    """The slot that holds the key, or else the empty one where it belongs."""
    slot, size = _home(slots, parent, symbol), len(slots) - 1
    for _ in range(size):
        slot = slot + 1 if slot < size else 1
        held = slots[unsigned(slot), SYMBOL]
        if held == 0 or (held == symbol and slots[unsigned(slot), PARENT] == parent):
            return slot
    return ROOT


@kernel(inline=True)
def step(tree: Tree, slot: int, length: int, symbol: int) -> int:
    """The slot of a string of `length` symbols at `slot` with one more symbol, or ROOT if that is not frequent."""
    slots = tree.slots
    if length < slots[slot, DEPTH]:
        return slot if tree.text[slots[slot, POSITION] + length] == symbol else ROOT
    child = _probe(slots, slot, symbol)
    return child if slots[child, SYMBOL] else ROOT


@kernel(inline=True)
def walk(tree: Tree, symbols: Ints, start: int, end: int) -> tuple[int, int]:
    """The slot and length of the longest prefix of `symbols[start:end]` that could be stored."""
    slot = ROOT
    for length in range(min(end - start, tree.max_length)):
        below = step(tree, slot, length, symbols[start + length])
        if below == ROOT:
            return slot, length
        slot = below
    return slot, min(end - start, tree.max_length)


@kernel()
def search(tree: Tree, symbols: Ints, start: int, end: int) -> tuple[int, int, int]:
    """The first rank and count of `symbols[start:end]`, and its slot if it is in the tree."""
    slot, length = walk(tree, symbols, start, end)
    first, count = tree.slots[slot, FIRST], tree.slots[slot, COUNT]
    if length == end - start:
        return first, count if length else 0, slot
    if not tree.slots[ROOT, COUNT]:  # A model has no suffixes to search.
        return 0, 0, ROOT
    low, high, above = first, first + count, first + count
    while low < high:
        middle = (low + high) // 2
        order = _compare(tree.text, tree.suffixes[middle] + length, symbols, start + length, end)
        if order < 0:
            low = middle + 1
        else:
            high, above = middle, middle if order else above
    first = low
    while low < above:
        middle = (low + above) // 2
        if _compare(tree.text, tree.suffixes[middle] + length, symbols, start + length, end):
            above = middle
        else:
            low = middle + 1
    return first, low - first, ROOT


@kernel(inline=True)
def _compare(text: Ints, position: int, symbols: Ints, start: int, end: int) -> int:
    """Negative, zero or positive as the text at `position` sorts before, starts with, or sorts after the symbols."""
    for i in range(end - start):
        if text[position + i] != symbols[start + i]:
            return -1 if text[position + i] < symbols[start + i] else 1
    return 0


@kernel(inline=True)
def spread(suffixes: Ints, first: int, count: int, taken: int, i: int) -> int:
    """The position of the i-th of `taken` evenly spread occurrences in a suffix range."""
    position: int = suffixes[first + (i if taken == count else (2 * i + 1) * count // (2 * taken))]
    return position


@kernel()
def _search_all(tree: Tree, symbols: Ints, starts: Ints, ends: Ints, out: Ints) -> None:
    for i in range(len(starts)):
        out[0, i], out[1, i], slot = search(tree, symbols, starts[i], ends[i])
        out[2, i] = tree.slots[slot, GROUP]


def search_all(tree: Tree, symbols: Ints, starts: Ints, ends: Ints) -> tuple[Ranges, Ints]:
    """The suffix range and the group of each string `symbols[starts[i]:ends[i]]`. Starts and ends are int64."""
    out = np.empty((3, len(starts)), np.int64)
    lengths = ends - starts
    fastest(_search_all, 5 * int(lengths.sum()) + 40 * len(starts))(tree, frozen(symbols), starts, ends, out)
    return Ranges(out[0], out[1], lengths), out[2]


def first_ranks(tree: Tree, lows: Ints, highs: Ints, offset: int, symbols: Ints) -> Ints:
    """In each range, the first rank whose suffix has at `offset` the given symbol or a later one.

    It bisects all the ranges at once in numpy, for a process that must not wait for numba.
    """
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
