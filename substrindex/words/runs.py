"""Words too rare for a group. Unseen words resemble them more than they resemble frequent ones."""

import numpy as np

from substrindex.arrays import Ints
from substrindex.corpus.kinds import HIRAGANA, KATAKANA, PUNCTUATION, SCRIPT
from substrindex.runtime.kernels import compiled, kernel
from substrindex.runtime.workers import Workers, slices
from substrindex.suffixes.groups import NO_GROUP, Ranges
from substrindex.suffixes.tree import Tree, search_all
from substrindex.words.cuts import FORCED, cuts_of, links_within

_BLOCK = 1 << 18
_MOST_BLOCKS = 96
_PLACE_BITS = (_MOST_BLOCKS * _BLOCK).bit_length()


def find_rare_words(tree: Tree, kinds: Ints, workers: Workers) -> Ranges:
    """The runs between punctuation, spaces and hiragana that occur twice or more but have no group."""
    blocks = slices(len(tree.text), _BLOCK)
    sampled = blocks[:: -(-len(blocks) // _MOST_BLOCKS)]
    starts, ends, hashes = workers.space.gather_columns(workers.distribute(None, _runs_of, sampled, tree, kinds))
    firsts = _first_of_repeated(hashes)
    parts = [firsts[part] for part in slices(len(firsts), 1 << 13)] or [firsts]
    found = workers.distribute(None, _ungrouped, parts, tree, starts, ends)
    return Ranges(*map(np.concatenate, zip(*found, strict=True)))


def _first_of_repeated(hashes: Ints) -> Ints:
    """Where each hash that comes twice or more comes first. `hashes` is used up, so that no copy takes memory."""
    blocks, is_repeat = slices(len(hashes), _BLOCK), np.zeros(len(hashes) + 1, np.bool_)
    for block in blocks:
        hashes[block] = hashes[block] << _PLACE_BITS | np.arange(block.start, block.stop)
    hashes.sort()  # Five times faster than an argsort.
    for block in blocks:
        is_repeat[1:-1][block] = np.diff(hashes[block.start : block.stop + 1] >> _PLACE_BITS) == 0
    firsts: Ints = hashes[is_repeat[1:] > is_repeat[:-1]] & ((1 << _PLACE_BITS) - 1)
    return firsts


def _runs_of(block: slice, tree: Tree, kinds: Ints) -> tuple[Ints, Ints, Ints]:
    symbols = tree.text[block]
    block_kinds = kinds.take(symbols)
    scripts = block_kinds & SCRIPT
    breaks = cuts_of(block_kinds) == FORCED
    breaks[1:-1] |= (scripts[:-1] == HIRAGANA) != (scripts[1:] == HIRAGANA)
    dots = links_within(block_kinds, KATAKANA)
    breaks[dots] = breaks[dots + 1] = False
    bounds = np.flatnonzero(breaks)
    kept = np.flatnonzero((scripts.take(bounds[:-1]) > PUNCTUATION) & (np.diff(bounds) <= tree.max_length))
    starts, ends, hashes = bounds[kept], bounds[kept + 1], np.empty(len(kept), np.int64)
    compiled(_hash_runs)(symbols, starts, ends, hashes)
    return starts + block.start, ends + block.start, hashes


@kernel(checked=False)
def _hash_runs(symbols: Ints, starts: Ints, ends: Ints, hashes: Ints) -> None:
    """38 bits each. A collision only adds or loses one example."""
    for run in range(len(starts)):
        value = 0
        for position in range(starts[run], ends[run]):
            value = (value + symbols[position]) * 0x2545F4914F6CDD1D
        hashes[run] = value >> 25 & ((1 << 38) - 1)


def _ungrouped(runs: Ints, tree: Tree, starts: Ints, ends: Ints) -> Ranges:
    ranges, groups = search_all(tree, tree.text, starts[runs], ends[runs])
    return ranges.select(np.flatnonzero(groups == NO_GROUP))
