"""Merges the sorted shards of a text, a range of suffixes at a time, comparing them up to a fixed depth."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from substrindex.arrays import Ints, bounds_of, frozen
from substrindex.corpus.alphabet import BORDER
from substrindex.runtime.kernels import compiled, kernel, prefetch, unsigned
from substrindex.runtime.workers import Workers

_RANGE = 1 << 17

_POSITION, _RUN, _CODE = range(3)
"""The columns of a tournament's nodes."""
_SYMBOL_BITS = 32
_UNCOMPARED, _USED_UP = 1 << 61, 1 << 62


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
    bounds = bounds_of(np.array(list(map(len, samples))))
    chosen = _merge(text, frozen(sampled), bounds[:-1].copy(), bounds[1:], -1, depth)[0][::shards]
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
    following = int(runs.positions[splitters[1]]) if splitters[1] < len(runs.positions) else -1
    return _merge(text, runs.positions, starts, ends, following, depth)


def _merge(text: Ints, positions: Ints, starts: Ints, ends: Ints, following: int, depth: int) -> tuple[Ints, Ints]:
    """The runs from `starts`, which are used up, to `ends`. The suffix after them all is at `following`, or -1."""
    merged = np.empty(int((ends - starts).sum()), positions.dtype)
    tied, losers = np.zeros(len(merged), np.uint8), np.full((len(starts), 3), -1, np.int64)
    compiled(_hold_tournament)(text, positions, starts, ends, following, depth, losers, merged, tied)
    return merged, tied


@kernel(checked=False, inline=True)
def _agreement(text: Ints, one: int, other: int, known: int, depth: int) -> int:
    """How many symbols two suffixes share within their documents, from `known` up to `depth`."""
    length = known
    while length < depth and text[unsigned(one + length)] == text[unsigned(other + length)] != BORDER:
        length += 1
        if length == known + 32:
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
def _precedes(text: Ints, one: int, other: int, length: int, depth: int) -> bool:
    """For suffixes of different shards that share `length` symbols. If no symbol decides, the earlier shard does."""
    this, that = text[unsigned(one + length)], text[unsigned(other + length)]
    return bool(one < other if length == depth or this == that else this < that)


@kernel(checked=False)
def _cut_runs(text: Ints, runs: Runs, splitter: int, depth: int, cuts: Ints) -> None:
    for run in range(len(cuts)):
        low, high = runs.bounds[run], runs.bounds[run + 1]
        if low <= splitter < high:
            low = high = splitter
        while low < high:
            middle = (low + high) // 2
            one, other = runs.positions[middle], runs.positions[splitter]
            if _precedes(text, one, other, _agreement(text, one, other, 0, depth), depth):
                low = middle + 1
            else:
                high = middle
        cuts[run] = low


@kernel(checked=False)
def _hold_tournament(
    text: Ints,
    positions: Ints,
    heads: Ints,
    ends: Ints,
    following: int,
    depth: int,
    losers: Ints,
    merged: Ints,
    tied: Ints,
) -> None:
    """A tree of losers with offset-value codes, so that most matches compare two numbers and read no text.

    Node 0 holds the winner. Every other holds the suffix that lost there, with its code against the one that beat it.
    """
    for run in range(len(heads)):
        is_empty = heads[run] == ends[run]
        position = 0 if is_empty else positions[heads[run]]
        _climb(text, depth, losers, position, run, _USED_UP if is_empty else _UNCOMPARED)
    for place in range(len(merged)):
        last, run = losers[0, _POSITION], losers[0, _RUN]
        head = heads[run] = heads[run] + 1
        merged[place], position, code = last, 0, _USED_UP
        if head < ends[run]:
            ahead = positions[min(head + 8, len(positions) - 1)]
            prefetch(text, ahead)
            prefetch(text, ahead + 10)
            position = positions[head]
            code = _code(text, position, _agreement(text, position, last, 0, depth), depth)
        _climb(text, depth, losers, position, run, code)
        tied[place] = losers[0, _CODE] == 0
    if len(merged) and following >= 0:
        tied[-1] = _agreement(text, merged[-1], following, 0, depth) == depth


@kernel(checked=False, inline=True)
def _code(text: Ints, position: int, shared: int, depth: int) -> int:
    """For a suffix that shares so many symbols with an earlier one. Of two such, the lower code comes first."""
    return int((depth - shared) << _SYMBOL_BITS | text[unsigned(position + shared)]) if shared < depth else 0


@kernel(checked=False, inline=True)
def _climb(text: Ints, depth: int, losers: Ints, position: int, run: int, code: int) -> None:
    """Play a run's next suffix up the tree. While that is being filled, it waits at the first empty node."""
    node = unsigned((len(losers) + run) >> 1)
    while node and losers[node, _RUN] >= 0:
        rival, rival_run, rival_code = losers[node, _POSITION], losers[node, _RUN], losers[node, _CODE]
        loses, loser_code = rival_code < code, max(code, rival_code)
        if code == rival_code != _USED_UP:
            shared = _agreement(text, position, rival, max(depth - (code >> _SYMBOL_BITS), 0), depth)
            loses = _precedes(text, rival, position, shared, depth)
            loser_code = _code(text, position if loses else rival, shared, depth)
        losers[node, _POSITION], position = (position, rival) if loses else (rival, position)
        losers[node, _RUN], run = (run, rival_run) if loses else (rival_run, run)
        losers[node, _CODE], code = loser_code, min(code, rival_code)
        node >>= unsigned(1)
    losers[node, _POSITION], losers[node, _RUN], losers[node, _CODE] = position, run, code
