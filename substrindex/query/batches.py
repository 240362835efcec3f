"""Runs a call over many strings, a block at a time, on all cores."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np

from substrindex.arrays import Array, Ints
from substrindex.query.checks import as_list, as_strings, check_length
from substrindex.query.stored_text import StoredText
from substrindex.query.stored_view import Batch, search_strings
from substrindex.runtime.kernels import as_this_thread
from substrindex.runtime.limits import available_cores
from substrindex.runtime.workers import slices

Block = TypeVar("Block")
Result = TypeVar("Result")

_BLOCK = 1 << 13


def side_by_side(function: Callable[[Block], Result], blocks: Sequence[Block]) -> list[Result]:
    if len(blocks) <= 1:
        return list(map(function, blocks))
    # A pool that outlived the call would be dead in a forked child.
    with ThreadPoolExecutor(available_cores(), initializer=as_this_thread()) as pool:
        return list(pool.map(np.errstate(all="ignore")(function), blocks))  # `guarded` does not reach other threads.


def over_blocks(text: StoredText, strings: Iterable[str], answer: Callable[[Batch], Array], like: Array) -> Array:
    """`answer`'s rows for all the strings. `like` is an empty array of their type and width."""
    listed = as_list(strings)
    result = np.empty((len(listed), *like.shape[1:]), like.dtype)

    def run(block: slice) -> None:
        result[block] = answer(_search(text, listed[block], block.start))

    side_by_side(run, slices(len(listed), _BLOCK))
    return result


def count_all(text: StoredText, strings: Iterable[str]) -> Ints:
    return over_blocks(text, strings, lambda batch: batch.ranges.counts, np.zeros(0, np.int64))


def _search(text: StoredText, strings: list[str], first_number: int) -> Batch:
    try:
        batch = search_strings(text, strings)
    except (TypeError, AttributeError):  # Checking each string beforehand would cost a tenth of the lookup.
        batch = search_strings(text, as_strings(strings, first_number))
    check_length(int(batch.ranges.lengths.max()))
    return batch
