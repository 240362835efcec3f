"""How freely a string combines: the entropy of what stands beside it."""

import numpy as np

from substrindex.arrays import Array, Floats, Ints, frozen
from substrindex.corpus.kinds import PUNCTUATION, SCRIPT, SPACE
from substrindex.runtime.kernels import compiled, kernel, prefetch, unsigned
from substrindex.runtime.workers import Workers, slices
from substrindex.suffixes import nodes as listed
from substrindex.suffixes.tree import Tree, spread, walk

_OCCURRENCES = 96


def measure_autonomy(
    tree: Tree, nodes: Ints, node_slots: Ints, kinds: Ints, frequencies: Ints, workers: Workers
) -> Floats:
    """Each slot's entropy on the left and right."""
    entropies = np.zeros((len(tree.slots), 2), np.float32)
    shortened = np.empty(len(nodes), np.int64)
    blocks = slices(len(nodes), 1 << 13)
    for block, measured in zip(
        blocks, workers.distribute("Finding boundaries", _measure, blocks, tree, nodes, kinds), strict=True
    ):
        entropies[node_slots[block]], shortened[block] = measured

    frozen(tree.slots)
    return entropies


def _measure(block: slice, tree: Tree, nodes: Ints, kinds: Ints) -> tuple[Floats, Ints]:
    entropies = np.empty((block.stop - block.start, 2), np.float32)
    shortened = np.empty(len(entropies), np.int64)
    scratch = np.zeros(len(kinds), np.int32), np.empty((3, _OCCURRENCES), np.int64)
    logs = np.log(np.maximum(np.arange(_OCCURRENCES + 1), 1))
    compiled(_measure_nodes)(tree, nodes[block], kinds, logs, *scratch, entropies, shortened)
    return entropies, shortened


@kernel(checked=False)
def _measure_nodes(
    tree: Tree, nodes: Ints, kinds: Ints, logs: Array, tally: Ints, beside: Ints, entropies: Floats, shortened: Ints
) -> None:
    """`shortened` gets the slot of each node's string without its first symbol."""
    text = tree.text
    for node in range(len(nodes)):
        first, count, depth = nodes[node, listed.FIRST], nodes[node, listed.COUNT], nodes[node, listed.DEPTH]
        taken = min(count, _OCCURRENCES)
        for i in range(taken):
            position = beside[2, i] = spread(tree.suffixes, first, count, taken, i)
            prefetch(text, position - 1)
            prefetch(text, position + depth)
        for i in range(taken):
            position = beside[2, i]
            left, right = text[unsigned(position - 1)], text[unsigned(position + depth)]
            beside[0, i] = text[position - 2] if kinds[unsigned(left)] & SPACE else left
            beside[1, i] = text[position + depth + 1] if kinds[unsigned(right)] & SPACE else right
        for side in range(2):
            for i in range(taken):
                tally[unsigned(beside[side, i])] += 1
            sameness = 0.0
            for i in range(taken):  # Punctuation stands for a sure boundary: each counts as unlike all others.
                sameness += logs[unsigned(tally[unsigned(beside[side, i])])] * (
                    kinds[unsigned(beside[side, i])] & SCRIPT > PUNCTUATION
                )
            for i in range(taken):
                tally[unsigned(beside[side, i])] = 0
            entropies[node, side] = logs[taken] - sameness / taken
        start = nodes[node, listed.EARLIEST]
        shortened[node] = walk(tree, text, start + 1, start + depth)[0]
