"""Merges the sorted shards of a text, a range of suffixes at a time, comparing them up to a fixed depth."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from substrindex.arrays import Ints, bounds_of
from substrindex.corpus.symbols import BORDER
from substrindex.kernels import compiled, kernel, prefetch
from substrindex.workers import Workers

_RANGE = 1 << 17


class Runs(NamedTuple):
    """Run i, the sorted positions of shard i, is `positions[bounds[i]:bounds[i + 1]]`."""

    positions: Ints
    bounds: Ints


def merge_runs(runs: Runs, text: Ints, depth: int, workers: Workers) -> list[Ints]:
    """The suffixes in the order of their first `depth` symbols, and for each whether the next has the same."""
    shards = len(runs.bounds) - 1
    stride = max(_RANGE // shards, 1)
    samples = [np.arange(start, end, stride) for start, end in pairwise(runs.bounds.tolist())]
    places = np.concatenate(samples)
    sampled = runs.positions[places]
    by_position = np.argsort(sampled)
    chosen = _merge(sampled.copy(), bounds_of(np.array(list(map(len, samples)))), text, depth)[::shards]
    splitters = places[by_position[np.searchsorted(sampled, chosen, sorter=by_position)]].tolist()
    ranges = list(pairwise([*splitters, len(runs.positions)]))
    merged = workers.distribute("Merging", _merge_range, ranges, runs, text, depth)
    return workers.space.join_columns(merged, len(runs.positions))


def _merge_range(splitters: tuple[int, int], runs: Runs, text: Ints, depth: int) -> tuple[Ints, Ints]:
    """The suffixes from one splitter up to the next. Each is a place in the runs, or their end."""
    starts, ends = runs.bounds[1:].copy(), runs.bounds[1:].copy()
    for cuts, splitter in zip((starts, ends), splitters, strict=True):
        if splitter < len(runs.positions):
            compiled(_cut_runs)(text, runs, splitter, depth, cuts)
    parts = [runs.positions[start:end] for start, end in zip(starts, ends, strict=True)]
    merged = _merge(np.concatenate(parts), bounds_of(ends - starts), text, depth)
    tied = np.zeros(len(merged), np.uint8)
    compiled(_mark_ties)(text, np.append(merged, runs.positions[splitters[1] : splitters[1] + 1]), depth, tied)
    return merged, tied


def _merge(positions: Ints, bounds: Ints, text: Ints, depth: int) -> Ints:
    """Merge runs two at a time. This uses up `positions`."""
    other = np.empty_like(positions)
    while len(bounds) > 2:
        bounds = np.append(bounds, bounds[-1:] if len(bounds) % 2 == 0 else bounds[:0])
        compiled(_merge_pairs)(text, positions, bounds, depth, other)
        positions, other, bounds = other, positions, bounds[::2].copy()
    return positions


@kernel(checked=False, inline=True)
def _agreement(text: Ints, one: int, other: int, depth: int) -> int:
    """How many symbols two suffixes share within their documents, up to `depth`."""
    length = 0
    while length < depth and text[one + length] == text[other + length] != BORDER:
        length += 1
        if length == 32:
            length = _skip_repeat(text[one:], text[other:], length, depth)
    return length


@kernel(checked=False)
def _skip_repeat(one: Ints, other: Ints, length: int, depth: int) -> int:
    """Pass over equal symbols many at a time, in a loop that vectorises."""
    while length + 64 <= min(depth, len(one), len(other)):
        these, those, stops = one[length:], other[length:], 0
        for i in range(64):
            stops |= (these[i] != those[i]) | (these[i] == BORDER)
        if stops:
            break
        length += 64
    return length


@kernel(checked=False, inline=True)
def _precedes(text: Ints, one: int, other: int, depth: int) -> bool:
    """For suffixes of different shards. Where `depth` symbols do not decide, the earlier shard comes first."""
    length = _agreement(text, one, other, depth)
    if length == depth or text[one + length] == text[other + length]:
        return one < other
    return bool(text[one + length] < text[other + length])


@kernel(checked=False)
def _cut_runs(text: Ints, runs: Runs, splitter: int, depth: int, cuts: Ints) -> None:
    for run in range(len(cuts)):
        low, high = runs.bounds[run], runs.bounds[run + 1]
        if low <= splitter < high:
            low = high = splitter
        while low < high:
            middle = (low + high) // 2
            if _precedes(text, runs.positions[middle], runs.positions[splitter], depth):
                low = middle + 1
            else:
                high = middle
        cuts[run] = low


@kernel(checked=False)
def _merge_pairs(text: Ints, source: Ints, bounds: Ints, depth: int, target: Ints) -> None:
    last = len(source) - 1
    for run in range(0, len(bounds) - 1, 2):
        left, right, end = bounds[run], bounds[run + 1], bounds[run + 2]
        middle = right
        for place in range(bounds[run], end):
            from_left = right == end or (left < middle and _precedes(text, source[left], source[right], depth))
            taken = left if from_left else right
            target[place] = source[taken]
            ahead = source[min(taken + 12, last)]
            prefetch(text, ahead)
            prefetch(text, ahead + 8)
            left, right = left + from_left, right + 1 - from_left


@kernel(checked=False)
def _mark_ties(text: Ints, suffixes: Ints, depth: int, tied: Ints) -> None:
    for rank in range(len(suffixes) - 1):
        prefetch(text, suffixes[min(rank + 16, len(suffixes) - 1)])
        tied[rank] = _agreement(text, suffixes[rank], suffixes[rank + 1], depth) == depth
