"""Traces the groups of a text that has grown to the groups that their strings had before.

Strings that occur in the same places in the whole text did so in its old part, so groups split and never join.
"""

import numpy as np

from substrindex.arrays import Ints
from substrindex.runtime.kernels import compiled, kernel
from substrindex.suffixes.groups import NO_GROUP, Ranges, join_groups
from substrindex.suffixes.nodes import DEPTH, EARLIEST, PARENT_DEPTH
from substrindex.suffixes.tree import GROUP, ROOT, Tree, step


def rejoin_groups(old: Tree, text: Ints, nodes: Ints, min_length: int) -> tuple[Ranges, Ints, Ints, Ints]:
    """As `join_groups`, then each group's ancestor or NO_GROUP. A part of an old group is kept, however short."""
    groups, nodes, node_groups = join_groups(nodes, 1, old.max_length)
    leading = text.take(nodes[:, EARLIEST] + nodes[:, PARENT_DEPTH])
    ancestors = np.full(len(groups.counts), NO_GROUP, np.int32)
    compiled(_trace)(old, nodes, leading, node_groups, np.zeros(old.max_length, np.int64), ancestors)
    kept = (groups.lengths >= min_length) | (ancestors != NO_GROUP)
    numbers = np.where(kept, np.cumsum(kept, dtype=np.int32) - 1, np.int32(NO_GROUP))
    return Ranges(*(column[kept] for column in groups)), nodes, numbers[node_groups], ancestors[kept]


@kernel(checked=False)
def _trace(old: Tree, nodes: Ints, leading: Ints, groups: Ints, slot_at_depth: Ints, ancestors: Ints) -> None:
    """Every old node is still a node, so a new edge lies within one old edge, a step below its parent's."""
    for node in range(len(nodes) - 1, -1, -1):
        above, depth = nodes[node, PARENT_DEPTH], nodes[node, DEPTH]
        parent = slot_at_depth[above]
        slot = ROOT if above and parent == ROOT else step(old, parent, above, leading[node])
        ancestors[groups[node]] = old.slots[slot, GROUP]
        if depth < len(slot_at_depth):
            slot_at_depth[depth] = slot
