"""Orders the suffixes that agree in their first DEPTH symbols, without reading the text.

The positions whose remainder by DEPTH is under _SIDE, or a multiple of it, are a difference cover: any two suffixes
both reach one after the same number of symbols, under DEPTH. Those few are ranked by prefix doubling, and their ranks
settle the rest.
"""

import numpy as np

from substrindex.arrays import Ints
from substrindex.runtime.kernels import compiled, kernel
from substrindex.runtime.workers import Workers, slices

_SIDE = 64
DEPTH = _SIDE**2

_BLOCK = 1 << 20
_DOUBLING_BYTES = 64


def break_ties(suffixes: Ints, tied: Ints, symbols: int, workers: Workers) -> None:
    """Reorder `suffixes` in place. `tied[rank]` is 1 where that suffix agrees with the next."""
    samples = (symbols // DEPTH + 1) * 2 * _SIDE
    # A BORDER is no suffix, so it keeps this rank: before all others, and by its position.
    ranks = workers.space.join(
        (np.arange(block.start, block.stop) - samples for block in slices(samples, _BLOCK)), samples
    )
    is_open = workers.space.zeros(samples, np.uint8)
    compiled(_rank_samples)(suffixes, tied, _SIDE, ranks, is_open)
    workers.space.require(_DOUBLING_BYTES * int(np.count_nonzero(is_open)), "the corpus's long repeats")
    _double(ranks, np.flatnonzero(is_open))
    list(workers.map("Ordering repeats", _sort_block, slices(len(suffixes), _BLOCK), suffixes, tied, ranks))


def _double(ranks: Ints, samples: Ints) -> None:
    """Give these samples, which share their ranks with others, ranks of their own."""
    step = 2 * _SIDE
    while len(samples):
        samples = samples[np.lexsort((ranks[samples + step], ranks[samples]))]
        new_tie = np.diff(ranks[samples], prepend=-1) != 0
        new_part = new_tie | (np.diff(ranks[samples + step], prepend=0) != 0)
        places = np.arange(len(samples))
        ranks[samples] += np.maximum.accumulate(places * new_part) - np.maximum.accumulate(places * new_tie)
        samples, step = samples[~(new_part & np.append(new_part[1:], True))], 2 * step


def _sort_block(block: slice, suffixes: Ints, tied: Ints, ranks: Ints) -> None:
    compiled(_sort_ties)(suffixes, tied, block.start, block.stop, _SIDE, ranks)


@kernel(checked=False, inline=True)
def _sample_at(position: int, side: int) -> int:
    """The number of the sample at a position of the cover."""
    period, rest = divmod(position, side * side)
    return 2 * side * period + (rest if rest < side else side + rest // side)


@kernel(checked=False)
def _rank_samples(suffixes: Ints, tied: Ints, side: int, ranks: Ints, is_open: Ints) -> None:
    """A sample gets the rank of the first suffix that it ties with."""
    first = 0
    for rank in range(len(suffixes)):
        rest = suffixes[rank] & (side * side - 1)
        if rest < side or rest & (side - 1) == 0:
            sample = _sample_at(suffixes[rank], side)
            ranks[sample], is_open[sample] = first, first < rank or tied[rank]
        first = first if tied[rank] else rank + 1


@kernel(checked=False, inline=True)
def _precedes(one: int, other: int, side: int, ranks: Ints) -> bool:
    shift = (((other - one) & (side - 1)) - other) & (side * side - 1)
    return bool(ranks[_sample_at(one + shift, side)] < ranks[_sample_at(other + shift, side)])


@kernel(checked=False)
def _sort_ties(suffixes: Ints, tied: Ints, start: int, stop: int, side: int, ranks: Ints) -> None:
    """Heapsort, which needs no memory, for each tie that begins at a rank from `start` to `stop`."""
    for first in range(start, stop):
        if not tied[first] or (first and tied[first - 1]):
            continue
        size = 1
        while tied[first + size - 1]:
            size += 1
        heap = suffixes[first : first + size]
        for root in range(size // 2 - 1, -1, -1):
            _sift(heap, root, size, side, ranks)
        for end in range(size - 1, 0, -1):
            heap[0], heap[end] = heap[end], heap[0]
            _sift(heap, 0, end, side, ranks)


@kernel(checked=False)
def _sift(heap: Ints, root: int, size: int, side: int, ranks: Ints) -> None:
    while 2 * root + 1 < size:
        child = 2 * root + 1
        child += child + 1 < size and _precedes(heap[child], heap[child + 1], side, ranks)
        if not _precedes(heap[root], heap[child], side, ranks):
            return
        heap[root], heap[child], root = heap[child], heap[root], child
