"""Joins nodes into groups: the substrings that extend to the same representative."""

from typing import NamedTuple

import numpy as np

from substrindex.arrays import Ints
from substrindex.suffixes.nodes import COUNT, DEPTH, EARLIEST, FIRST, PARENT_DEPTH

NO_GROUP = -1


class Ranges(NamedTuple):
    """String i is `lengths[i]` long, and begins the `counts[i]` suffixes from rank `firsts[i]` on."""

    firsts: Ints
    counts: Ints
    lengths: Ints

    def select(self, rows: Ints | slice) -> "Ranges":
        return Ranges(*(np.ascontiguousarray(column[rows], np.int64) for column in self))


def join_groups(nodes: Ints, min_length: int, max_length: int) -> tuple[Ranges, Ints, Ints]:
    """The groups' representatives in suffix order, the nodes within reach of `max_length`, and the group of each."""
    reachable = np.flatnonzero(nodes[:, PARENT_DEPTH] < max_length)
    # Two strings that end at one place and are equally frequent end at all the same places.
    ends, counts = nodes[:, EARLIEST] + nodes[:, DEPTH], nodes[:, COUNT]
    if nodes.dtype != np.int32:  # Few counts are distinct, so their ranks leave the key room for any end.
        counts = np.unique(counts, return_inverse=True)[1]
    keys = ends.astype(np.uint64) * np.uint64(counts.max(initial=0) + np.int64(1)) + counts.astype(np.uint64)
    distinct, key_of_reachable = np.unique(keys[reachable], return_inverse=True)
    key_of = np.full(len(nodes), len(distinct))
    deep = np.flatnonzero(nodes[:, PARENT_DEPTH] >= max_length)
    nearest = np.minimum(np.searchsorted(distinct, keys[deep]), len(distinct) - 1)
    key_of[deep] = np.where(distinct[nearest] == keys[deep], nearest, len(distinct))
    key_of[reachable] = key_of_reachable

    depths = np.ascontiguousarray(nodes[:, DEPTH])
    longest = np.zeros(len(distinct) + 1, nodes.dtype)
    np.maximum.at(longest, key_of, depths)
    representatives = np.flatnonzero((depths == longest[key_of]) & (depths >= min_length) & (key_of < len(distinct)))
    group_of_key = np.full(len(distinct), NO_GROUP, np.int32)
    group_of_key[key_of[representatives]] = np.arange(len(representatives))
    groups = Ranges(*(nodes[representatives, column] for column in (FIRST, COUNT, DEPTH)))
    return groups, nodes[reachable], group_of_key[key_of_reachable]
