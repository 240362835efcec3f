"""Aizawa's co-clustering: keep a block of verbs and nouns when treating it as one gains information.

With counts f, their total F and a discount d, a verb has P(t) = (f(t) - d) / F, a noun P(n) = f(n) / F, and a
pair P(t, n) = (f(t) - d) / f(t) * f(t, n) / F. A block pays the discount once, where its verbs pay it once each:
that is all it can gain. Gains are given here times F.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from substrindex.arrays import Array, Ints, largest
from substrindex.runtime.kernels import compiled, kernel
from substrindex.runtime.workers import Workers, slices
from substrindex.verbs.blocks import Block, ranked
from substrindex.verbs.matrix import Matrix
from substrindex.verbs.options import Options
from substrindex.verbs.weights import keeping, margins, noun_links, without_heavy_words

_ROUNDING = 1e-9


@kernel()
def information(cells: float, verbs: float, size: int, nouns: float, total: float, discount: float) -> float:
    """F P(T, N) log(P(T, N) / P(T) P(N)) of `size` verbs, from the sums of the cells and of the two margins."""
    if cells < _ROUNDING:
        return 0.0
    joint = (verbs - discount) / verbs * cells
    return joint * math.log(joint * total / ((verbs - size * discount) * nouns))


@kernel(allocates=True)
def cell_information(grid: Array, verb_sums: Array, noun_sums: Array, total: float, discount: float) -> Array:
    parts = np.zeros(grid.shape)
    for verb in range(grid.shape[0]):
        for noun in range(grid.shape[1]):
            parts[verb, noun] = information(grid[verb, noun], verb_sums[verb], 1, noun_sums[noun], total, discount)
    return parts


@kernel(allocates=True)
def prune(grid: Array, verb_sums: Array, noun_sums: Array, total: float, discount: float) -> tuple[Array, Array, float]:
    """Drop the least useful member whose going raises the gain, again and again, down to two a side.

    Returns the usefulness of each verb and each noun (equations 2 and 3; infinite once dropped), and the gain.
    """
    height = size = len(verb_sums)
    width = len(noun_sums)
    parts = cell_information(grid, verb_sums, noun_sums, total, discount)
    # Members are the verbs, then the nouns.
    useful = np.concatenate((parts.sum(axis=1), parts.sum(axis=0)))
    filled = np.concatenate((grid.sum(axis=1), grid.sum(axis=0)))
    cells, verbs, nouns, apart = grid.sum(), verb_sums.sum(), noun_sums.sum(), parts.sum()
    while True:
        now = information(cells, verbs, size, nouns, total, discount) - apart
        weakest, least = -1, np.inf
        for member in range(0 if size > 2 else height, len(useful) if width > 2 else height):
            if useful[member] < least:
                rest = cells - filled[member]
                if member < height:
                    joined = information(rest, verbs - verb_sums[member], size - 1, nouns, total, discount)
                else:
                    joined = information(rest, verbs, size, nouns - noun_sums[member - height], total, discount)
                if joined - apart + useful[member] > now + _ROUNDING:
                    weakest, least = member, useful[member]
        if weakest < 0:
            return useful[:height], useful[height:], now
        cells, apart, useful[weakest] = cells - filled[weakest], apart - least, np.inf
        if weakest < height:
            verbs, size = verbs - verb_sums[weakest], size - 1
            useful[height:] -= parts[weakest]
            filled[height:] -= grid[weakest]
        else:
            nouns, width = nouns - noun_sums[weakest - height], width - 1
            useful[:height] -= parts[:, weakest - height]
            filled[:height] -= grid[:, weakest - height]


@dataclass(frozen=True)
class _Graph:
    by_verb: Matrix
    by_noun: Matrix
    verb_sums: Array
    noun_sums: Array
    total: float
    options: Options

    def usefulness(self, verbs: Ints, nouns: Ints, counts: Array) -> Array:
        """`cell_information`, for cells that are not laid out as a grid."""
        sums = self.verb_sums[verbs]
        ratio = counts * self.total / (sums * self.noun_sums[nouns])
        return np.asarray((1 - self.options.discount / sums) * counts * np.log(ratio))


def cocluster(matrix: csr_array, known_classes: Sequence[list[int]], options: Options, workers: Workers) -> list[Block]:
    """A candidate from each verb, and from each known class, kept if it gains. The score is the gain."""
    links = without_heavy_words(matrix, options.max_verb_links, options.max_noun_links)
    links = keeping(links, noun_links(links)[links.indices] > 1)
    graph = _Graph(Matrix.of(links), Matrix.of(links.T), *margins(matrix), matrix.data.sum(), options)
    seeds = [[verb] for verb in range(matrix.shape[0])] + list(known_classes)
    batches = [seeds[batch] for batch in slices(len(seeds), 256)]
    return ranked(block for blocks in workers.map("Co-clustering", _gaining, batches, graph) for block in blocks)


def _gaining(seeds: list[list[int]], graph: _Graph) -> list[Block]:
    blocks = []
    for seed in seeds:
        nouns = _nouns_of(seed, graph)
        if len(nouns) < 2:
            continue
        verbs, grid = _verbs_of(nouns, graph)
        if len(verbs) < 2:
            continue
        sums = graph.verb_sums[verbs], graph.noun_sums[nouns]
        verb_use, noun_use, gained = compiled(prune)(grid, *sums, graph.total, graph.options.discount)
        # A block whose verbs have no noun in common can gain by accident, when all of them are rare.
        linked = np.count_nonzero(grid[np.isfinite(verb_use)][:, np.isfinite(noun_use)], axis=0).max() > 1
        if gained > _ROUNDING and linked:
            blocks.append(Block(_survivors(verbs, verb_use), _survivors(nouns, noun_use), gained))
    return blocks


def _nouns_of(seed: list[int], graph: _Graph) -> Ints:
    """The most useful nouns of a verb, or of those that several verbs of a class take."""
    verbs, nouns, counts = _cells(graph.by_verb, np.array(seed))
    distinct, places, takers = np.unique(nouns, return_inverse=True, return_counts=True)
    useful = np.bincount(places, graph.usefulness(verbs, nouns, counts))
    shared = takers >= min(2, len(seed))
    return np.sort(distinct[shared][largest(useful[shared], graph.options.max_members)])


def _verbs_of(nouns: Ints, graph: _Graph) -> tuple[Ints, Array]:
    """The verbs that take the most of these nouns, two at least, and their grid of counts."""
    cell_nouns, cell_verbs, counts = _cells(graph.by_noun, nouns)
    distinct, places, links = np.unique(cell_verbs, return_inverse=True, return_counts=True)
    # Of equals the more frequent go first: rare verbs that happen to share two nouns always gain, and mean little.
    chosen = np.lexsort((-graph.verb_sums[distinct], -links))[: graph.options.max_members]
    chosen = chosen[links[chosen] > 1]
    grid = np.zeros((len(distinct), len(nouns)))
    grid[places, np.searchsorted(nouns, cell_nouns)] = counts
    return distinct[chosen], grid[chosen]


def _cells(matrix: Matrix, rows: Ints) -> tuple[Ints, Ints, Array]:
    columns, values = zip(*map(matrix.row, rows.tolist()), strict=True)
    return np.repeat(rows, [len(each) for each in columns]), np.concatenate(columns), np.concatenate(values)


def _survivors(members: Ints, useful: Array) -> list[int]:
    return [int(members[place]) for place in np.argsort(-useful, kind="stable") if np.isfinite(useful[place])]
