"""The frequent nodes of the suffix tree, found in one linear pass over the suffix array."""

from collections.abc import Iterator

import numpy as np

from substrindex.arrays import Ints
from substrindex.corpus.alphabet import BORDER
from substrindex.corpus.kinds import ENDS, STOP, ends_sentence
from substrindex.runtime.kernels import compiled, kernel, prefetch
from substrindex.runtime.workers import Workers, slices

FIRST, COUNT, DEPTH, PARENT_DEPTH, EARLIEST = range(5)
"""A node's columns: its suffix range, the length of its longest string and of its parent's, its smallest position."""

_BLOCK = 1 << 18
_NODE_BYTES = 150
"""The most memory that a node and its group take at any later stage, apart from what `Space` holds."""
_STRIDE = 32
"""Every so many positions get their common prefix measured first, so that no long repeat is compared twice."""


def find_nodes(text: Ints, kinds: Ints, suffixes: Ints, min_count: int, workers: Workers) -> Ints:
    """One row for each node with `min_count` suffixes or more, children before their parents."""
    nodes = workers.space.gather(_closing_nodes(text, kinds, suffixes, min_count, workers))
    workers.space.reserve(_NODE_BYTES * len(nodes), "the corpus's frequent strings", "a higher --min-count")
    return nodes


def _closing_nodes(text: Ints, kinds: Ints, suffixes: Ints, min_count: int, workers: Workers) -> Iterator[Ints]:
    """For each block of ranks, the nodes that end in it. Those still open stay on the stack."""
    hints, blocks = _sampled_prefixes(text, kinds, suffixes, workers), slices(len(suffixes), _BLOCK)
    stack, top = np.zeros((1, 3), suffixes.dtype), 0
    shared = workers.distribute("Grouping", _prefixes_of, blocks, text, kinds, suffixes, hints)
    for block, prefixes in zip(blocks, shared, strict=True):
        room = top + len(prefixes) + 1
        if room > len(stack):
            workers.space.require(_NODE_BYTES * top, "the corpus's long repeats")
            stack = np.concatenate([stack[: top + 1], np.empty((room, 3), stack.dtype)])
        nodes = np.empty((room, 5), suffixes.dtype)  # Only the rows that are used get memory.
        used, top = compiled(_collect_nodes)(suffixes, block.start, prefixes, min_count, stack, top, nodes)
        yield nodes[:used].copy()


def _sampled_prefixes(text: Ints, kinds: Ints, suffixes: Ints, workers: Workers) -> Ints:
    """For every _STRIDE-th position, the prefix that its suffix shares with the one ranked before it."""
    before = workers.space.zeros(len(text) // _STRIDE + 1, suffixes.dtype)
    ranks = slices(len(suffixes) - 1, 4 * _BLOCK)
    for samples, positions in workers.distribute(None, _sampled_predecessors, ranks, suffixes):
        before[samples] = positions
    # Few blocks, because each begins by measuring a repeat from its start.
    blocks = slices(len(before), min(max(len(before) // 16, 4096), 4 * _BLOCK))
    return workers.space.join(workers.distribute(None, _measure_samples, blocks, text, kinds, before), len(before))


def _sampled_predecessors(block: slice, suffixes: Ints) -> tuple[Ints, Ints]:
    positions = suffixes[block.start + 1 : block.stop + 1]
    sampled = np.flatnonzero(positions & (_STRIDE - 1) == 0)
    return positions[sampled] // _STRIDE, suffixes[block][sampled]


def _measure_samples(block: slice, text: Ints, kinds: Ints, before: Ints) -> Ints:
    lengths = before[block].copy()
    compiled(_measure_in_text_order)(text, kinds, block.start, lengths)
    return lengths


@kernel()
def _measure_in_text_order(text: Ints, kinds: Ints, first_sample: int, before_then_length: Ints) -> None:
    length = 0
    for i in range(len(before_then_length)):
        before = before_then_length[i]
        known = max(length - _STRIDE, 0)
        length = _shared(text, kinds, (first_sample + i) * _STRIDE, before, known, len(text)) if before else 0
        before_then_length[i] = length


@kernel(checked=False, inline=True)
def _shared(text: Ints, kinds: Ints, one: int, other: int, known: int, limit: int) -> int:
    """The length of the common prefix of two suffixes within their sentence, given that it is at least `known`."""
    length = known
    while length < limit and text[one + length] == text[other + length] != BORDER:
        if length and kinds[text[one + length - 1]] & (ENDS | STOP):
            earlier = kinds[text[one + length - 2]] if length > 1 else 0  # What precedes the suffixes may differ.
            if ends_sentence(earlier, kinds[text[one + length - 1]], kinds[text[one + length]]):
                break
        length += 1
    return length


def _prefixes_of(block: slice, text: Ints, kinds: Ints, suffixes: Ints, hints: Ints) -> Ints:
    prefixes = np.zeros(block.stop - block.start, suffixes.dtype)
    compiled(_common_prefixes)(text, kinds, suffixes[block.start : block.stop + 1], hints, prefixes)
    return prefixes


@kernel(checked=False)
def _common_prefixes(text: Ints, kinds: Ints, suffixes: Ints, hints: Ints, prefixes: Ints) -> None:
    """`prefixes[rank]` becomes what that suffix shares with the next."""
    for rank in range(1, len(suffixes)):
        ahead = suffixes[min(rank + 24, len(suffixes) - 1)]
        prefetch(text, ahead)
        prefetch(text, ahead + 8)
        position, before = suffixes[rank], suffixes[rank - 1]
        length = _shared(text, kinds, position, before, 0, 16)
        if length == 16:
            known = max(length, hints[position // _STRIDE] - position % _STRIDE)
            length = _shared(text, kinds, position, before, known, len(text))
        prefixes[rank - 1] = length


@kernel(checked=False)
def _collect_nodes(
    suffixes: Ints, start: int, prefixes: Ints, min_count: int, stack: Ints, top: int, nodes: Ints
) -> tuple[int, int]:
    """The stack holds the open nodes as (depth, first rank, smallest position), above a root of depth 0."""
    used = 0
    for rank in range(start + 1, start + len(prefixes) + 1):
        depth, first, earliest = prefixes[rank - 1 - start], rank - 1, suffixes[rank - 1]
        while depth < stack[top, 0]:
            first, earliest = stack[top, 1], min(earliest, stack[top, 2])
            if rank - first >= min_count:
                nodes[used, FIRST], nodes[used, COUNT] = first, rank - first
                nodes[used, DEPTH], nodes[used, PARENT_DEPTH] = stack[top, 0], max(depth, stack[top - 1, 0])
                nodes[used, EARLIEST] = earliest
                used += 1
            top -= 1
        if depth > stack[top, 0]:
            top += 1
            stack[top, 0], stack[top, 1], stack[top, 2] = depth, first, earliest
        else:
            stack[top, 2] = min(stack[top, 2], earliest)
    return used, top
