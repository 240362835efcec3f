"""The suffix array: shards of the text are sorted apart, then merged range by range."""

from collections.abc import Callable

import numpy as np
from threadpoolctl import ThreadpoolController

from substrindex.arrays import Ints, bounds_of, frozen
from substrindex.corpus.alphabet import BORDER
from substrindex.runtime.workers import Workers, slices
from substrindex.suffixes import ties
from substrindex.suffixes.merge import Runs, merge_runs
from substrindex.suffixes.shards import bytes_to_sort, encode, shortest_code, sort_bytes, sort_shard, to_positions

_SMALLEST_SHARD, _LARGEST_SHARD = 1 << 24, 1 << 26
"""Below the first, merging costs more than a second core gains. Past the second, sorting slows more than it saves."""


def sort_suffixes(text: Ints, counts: Ints, workers: Workers, meanwhile: Callable[[], None] = lambda: None) -> Ints:
    """The positions of all symbols but BORDER, in the order of the text from there to its document's end.

    Suffixes that are equal that far stay in the order of their positions. A small text leaves the other cores idle,
    so `meanwhile` runs beside its sort; for a large one it runs first.
    """
    workers.progress("Sorting", 0, 0)
    code, each, total = shortest_code(counts), bytes_to_sort(counts), len(text) - int(counts[BORDER])
    shards = _shards(len(text), each, workers)
    sorters = workers.each_taking(int(each * shards[0].stop), "sorting")
    if len(shards) == 1:
        encoded = encode(text, code, workers.stream)  # Before `meanwhile`, whose imports would hold up every step.
        sorting = workers.executor.submit(sort_bytes, encoded, ThreadpoolController())
        meanwhile()
        return frozen(workers.space.keep(to_positions(sorting.result(), encoded, shards[0], len(text))))
    meanwhile()
    positions = workers.space.join(sorters.distribute("Sorting", sort_shard, shards, text, code, ties.DEPTH), total)
    lengths = [np.count_nonzero(text[shard]) for shard in shards]
    suffixes, tied = merge_runs(Runs(frozen(positions), bounds_of(np.array(lengths))), text, ties.DEPTH, workers)
    del positions
    if tied.any():
        ties.break_ties(suffixes, tied, len(text), workers)
    return frozen(suffixes)


def _shards(symbols: int, bytes_each: float, workers: Workers) -> list[slice]:
    """Even ones, as few as fit in memory, but enough to keep every thread busy to the end."""
    largest = max(int(min(_LARGEST_SHARD, workers.space.spare / bytes_each / workers.threads)), 1)
    threads, count = workers.breadth, -(-symbols // largest)
    count = max(count, min(-(-count // threads) * threads, symbols // _SMALLEST_SHARD))
    return slices(symbols, -(-symbols // count))
