"""The suffix array of a text that has grown: the new suffixes are sorted alone, then placed among the old ones."""

from itertools import pairwise

import numpy as np

from substrindex.arrays import Ints, frozen
from substrindex.corpus.alphabet import BORDER, find_borders
from substrindex.runtime.kernels import compiled, kernel
from substrindex.runtime.workers import Workers, slices
from substrindex.suffixes.shards import position_type
from substrindex.suffixes.tree import COUNT, FIRST, Tree, walk

_STRIDE = 32
"""The rank of every so many old positions is kept, so that no comparison is longer, however long a repeat is."""
_BLOCK = 1 << 20
_SEARCH_BLOCK = 1 << 15


def insert_suffixes(old: Tree, added: Ints, added_suffixes: Ints, workers: Workers) -> Ints:
    """What `sort_suffixes` would give for the old text followed by `added`, with which it shares one BORDER."""
    sampled = workers.space.zeros(len(old.text) // _STRIDE + 1, np.int64)
    for samples, ranks in workers.map(None, _sampled_ranks, slices(len(old.suffixes), _BLOCK), old.suffixes):
        sampled[samples] = ranks
    borders = find_borders(added)
    cuts = np.unique([*borders[np.searchsorted(borders, np.arange(0, len(added), _SEARCH_BLOCK))], borders[-1]])
    runs = [added[start : end + 1] for start, end in pairwise(cuts.tolist())]
    placing = workers.each_taking(8 * max(map(len, runs)), "the longest added document")
    places = workers.space.gather(placing.map("Merging", _places_of, runs, old, sampled))

    offset = len(old.text) - 1
    merged = workers.space.zeros(len(old.suffixes) + len(added_suffixes), position_type(offset + len(added)))
    compiled(_interleave)(old.suffixes, places, added_suffixes, offset, merged)
    return frozen(merged)


def _sampled_ranks(block: slice, suffixes: Ints) -> tuple[Ints, Ints]:
    ranks = np.flatnonzero(suffixes[block] & (_STRIDE - 1) == 0) + block.start
    return suffixes[ranks] // _STRIDE, ranks


def _places_of(documents: Ints, old: Tree, sampled: Ints) -> Ints:
    """For each position but the last BORDER, how many old suffixes sort before its suffix."""
    places = np.zeros(len(documents), np.int64)
    compiled(_place_backwards)(old, sampled, documents, places)
    return places[:-1]


@kernel(checked=False)
def _place_backwards(old: Tree, sampled: Ints, added: Ints, places: Ints) -> None:
    for start in range(len(added) - 1, -1, -1):
        if added[start] == BORDER:
            continue
        slot = walk(old, added, start, len(added))[0]
        low, high = old.slots[slot, FIRST], old.slots[slot, FIRST] + old.slots[slot, COUNT]
        while low < high:
            middle = low + (high - low) // 2
            if _old_is_first(old.text, old.suffixes[middle], sampled, added, start, places):
                low = middle + 1
            else:
                high = middle
        places[start] = low


@kernel(checked=False, inline=True)
def _old_is_first(text: Ints, position: int, sampled: Ints, added: Ints, start: int, places: Ints) -> bool:
    """Two suffixes that agree so far sort as their rests do, and the rest of the new one has its place already."""
    length = 0
    while text[position + length] == added[start + length] != BORDER:
        if length and (position + length) % _STRIDE == 0:
            return bool(sampled[(position + length) // _STRIDE] < places[start + length])
        length += 1
    return bool(text[position + length] <= added[start + length])


@kernel(checked=False)
def _interleave(suffixes: Ints, places: Ints, added: Ints, offset: int, merged: Ints) -> None:
    done = 0
    for i in range(len(added) + 1):
        place = places[added[i]] if i < len(added) else len(suffixes)
        source, target = suffixes[done:place], merged[done + i : place + i]
        for rank in range(len(source)):
            target[rank] = source[rank]
        if i < len(added):
            merged[place + i] = added[i] + offset
        done = place
