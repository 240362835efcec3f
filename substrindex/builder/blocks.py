"""Blocks of strings whose contexts are counted together."""

from collections.abc import Callable, Iterator

import numpy as np

from substrindex.arrays import bounds_of
from substrindex.embedding.contexts import (
    width_of,
)
from substrindex.embedding.projection import ContextModel
from substrindex.runtime.workers import Result, Workers
from substrindex.suffixes.groups import Ranges

BLOCK_ROWS = 1 << 11
_BLOCK_OCCURRENCES = 1 << 15


def even_blocks(strings: Ranges, contexts: ContextModel) -> list[slice]:
    """Blocks with about the same number of occurrences to read."""
    work = bounds_of(np.minimum(strings.counts, contexts.occurrences) + 8)
    cuts = np.unique([*np.searchsorted(work, np.arange(0, work[-1], _BLOCK_OCCURRENCES)), len(work) - 1]).tolist()
    return list(map(slice, cuts[:-1], cuts[1:]))


def over_contexts(
    stage: str,
    function: Callable[..., Result],
    strings: Ranges,
    contexts: ContextModel,
    workers: Workers,
    *more: object,
) -> Iterator[Result]:
    """Run a function that counts the contexts of a block of the strings."""
    most = min(int(strings.counts.max(initial=0)), contexts.occurrences)
    counters = workers.each_taking(32 * most + 4 * width_of(contexts.layout), "counting contexts")
    return counters.distribute(stage, function, even_blocks(strings, contexts), strings, contexts, *more)
