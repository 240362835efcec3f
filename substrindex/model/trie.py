"""The tree of a model: a trie of its strings, in the table that an index keeps the top of its suffix tree in."""

from itertools import pairwise

import numpy as np

from substrindex.arrays import Ints
from substrindex.runtime.space import Space
from substrindex.suffixes import nodes as listed
from substrindex.suffixes.groups import NO_GROUP
from substrindex.suffixes.tree import COUNT, ROOT, Tree, build_tree

_SLOTS_A_NODE = 1.25


def build_trie(text: Ints, starts: Ints, lengths: Ints, counts: Ints, max_length: int, space: Space) -> Tree:
    """String i is group i, and its one suffix has rank i. Any other string has no group and a count of 0."""
    symbols = text.tolist()
    spans = zip(starts.tolist(), (starts + lengths).tolist(), strict=True)
    group_of = {tuple(symbols[start:end]): group for group, (start, end) in enumerate(spans)}
    # All the strings on an edge share its node's group, so a string with a group gets an edge of one symbol.
    below = {string[:-1]: group for string, group in group_of.items()}
    below |= {_common_start(a, b): group_of[a] for a, b in pairwise(sorted(group_of))}
    below |= group_of
    below.pop((), None)
    prefixes = sorted(below)

    parent_depths, path = [], [()]
    for prefix in prefixes:
        while prefix[: len(path[-1])] != path[-1]:
            path.pop()
        parent_depths.append(len(path[-1]))
        path.append(prefix)
    groups = np.array([group_of.get(prefix, NO_GROUP) for prefix in prefixes], np.int32)
    nodes = np.zeros((len(prefixes), 5), np.int32)
    nodes[:, listed.FIRST], nodes[:, listed.COUNT] = np.maximum(groups, 0), np.append(counts, 0)[groups]
    nodes[:, listed.DEPTH], nodes[:, listed.PARENT_DEPTH] = list(map(len, prefixes)), parent_depths
    nodes[:, listed.EARLIEST] = starts[[below[prefix] for prefix in prefixes]]
    tree = build_tree(text, starts, nodes[::-1].copy(), groups[::-1].copy(), max_length, space, _SLOTS_A_NODE)[0]
    tree.slots[ROOT, COUNT] = 0
    return tree


def _common_start(a: tuple[int, ...], b: tuple[int, ...]) -> tuple[int, ...]:
    length = 0
    while length < min(len(a), len(b)) and a[length] == b[length]:
        length += 1
    return a[:length]
