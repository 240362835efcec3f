"""The binary tree over a view's clusters.

Clusters are numbered from left to right in the tree, so every subtree is a range, and the tree is one
array: `splits[i]` tells when the gap between clusters i and i + 1 opens, from 0 for the root's.
"""

import numpy as np

from substrindex.arrays import Floats, Ints


def grow_tree(centroids: Floats) -> tuple[Ints, Ints]:
    """Ward's tree. Returns the clusters from left to right, and the splits between them."""
    from scipy.cluster.hierarchy import leaves_list, linkage

    size = len(centroids)
    if size == 1:
        return np.zeros(1, np.int32), np.zeros(0, np.int32)
    merges = linkage(centroids, "ward")
    order = leaves_list(merges)
    rightmost = np.argsort(order).tolist()
    splits = np.empty(size - 1, np.int32)
    for merge, (left, right) in enumerate(merges[:, :2].astype(int).tolist()):
        splits[rightmost[left]] = size - 2 - merge
        rightmost.append(rightmost[right])
    return order, splits


def coarsen(splits: Ints, clusters: int) -> Ints:
    """For each cluster, its number once the tree is cut into so many; then the number for unknown strings."""
    return np.concatenate([[0], np.cumsum(splits < clusters - 1), [clusters]]).astype(np.int32)


def bit_paths(splits: Ints) -> list[str]:
    """Each cluster's way down from the root, 0 for left and 1 for right."""
    paths = [""] * (len(splits) + 1)
    pending = [(0, len(splits), "")]
    while pending:
        first, last, path = pending.pop()
        if first == last:
            paths[first] = path or "0"
        else:
            gap = first + int(np.argmin(splits[first:last]))
            pending += [(first, gap, path + "0"), (gap + 1, last, path + "1")]
    return paths
