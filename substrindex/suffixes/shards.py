"""Sorts a shard of the text. libdivsufsort sorts bytes, so symbols pass through a short code that keeps their order."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

import numpy as np
from pydivsufsort import divsufsort
from threadpoolctl import ThreadpoolController

from substrindex.arrays import Ints, bounds_of
from substrindex.corpus.alphabet import BORDER
from substrindex.runtime.kernels import compiled, kernel, prefetch
from substrindex.runtime.workers import slices

_BLOCK = 1 << 17


class ByteCode(NamedTuple):
    """A symbol is its lead byte, then the last `width - 1` bytes of its tail, big-endian."""

    leads: Ints
    tails: Ints
    widths: Ints


class Encoded(NamedTuple):
    data: Ints
    starts_before: Ints
    """For every 32 bytes: a bit for each that starts a symbol, below the count of all earlier such bytes."""
    borders: int


def position_type(symbols: int) -> type[np.int32] | type[np.int64]:
    return np.int32 if symbols < 2**31 else np.int64


def bytes_to_sort(counts: Ints) -> float:
    """The memory that `sort_shard` takes for each symbol of a text with these symbol counts."""
    return float(5.25 * (counts @ shortest_code(counts).widths) / counts.sum() + 4)


def sort_shard(shard: slice, text: Ints, code: ByteCode, overlap: int) -> Ints:
    """The shard's positions but those of BORDER, in the order of the text from there to its document's end.

    Suffixes that are equal that far stay in the order of their positions. The text is read for only `overlap` symbols
    past the shard, so suffixes that agree in so many may come in any order.
    """
    encoded = encode(text[shard.start : shard.stop + overlap], code, map)
    return to_positions(sort_bytes(encoded, ThreadpoolController()), encoded, shard, len(text))


def encode(symbols: Ints, code: ByteCode, run: Callable[..., Iterable[tuple[Ints, Ints]]]) -> Encoded:
    """`run` works as `map` does."""
    blocks = [symbols[block] for block in slices(len(symbols), _BLOCK)]
    borders = bounds_of(np.array([len(block) - np.count_nonzero(block) for block in blocks]))
    data, is_start = (np.zeros(5 * len(symbols) + 32, np.uint8) for _ in range(2))  # Mostly never touched.
    size = 0
    for part, part_starts in run(partial(_encode_block, code=code), list(zip(blocks, borders, strict=False))):
        data[size : size + len(part)], is_start[size : size + len(part)] = part, part_starts
        size += len(part)
    starts = np.packbits(is_start[: (size + 31) // 32 * 32], bitorder="little").view("<u4")
    return Encoded(data[:size], bounds_of(np.bitwise_count(starts))[:-1] << 32 | starts, int(borders[-1]))


def sort_bytes(encoded: Encoded, pools: ThreadpoolController) -> Ints:
    # A second OpenMP thread gains nothing here, and makes the sort hang in children forked later.
    with pools.limit(limits=1, user_api="openmp"):
        order: Ints = divsufsort(encoded.data)
    return order


def to_positions(order: Ints, encoded: Encoded, shard: slice, symbols: int) -> Ints:
    """From the order of a shard's bytes, which is used up, to that of its positions in a text of so many symbols."""
    used = compiled(_to_positions)(order, encoded.starts_before, encoded.borders, shard.stop - shard.start)
    positions = np.empty(used, position_type(symbols))
    np.add(order[:used], positions.dtype.type(shard.start), out=positions)
    return positions


@kernel(checked=False)
def _to_positions(order: Ints, starts_before: Ints, borders: int, length: int) -> int:
    """Turn byte offsets into symbol positions under `length`, in place, and return how many there are."""
    used = -borders  # Theirs are the first suffixes.
    for rank in range(len(order)):
        prefetch(starts_before, order[min(rank + 32, len(order) - 1)] >> 5)
        offset = order[rank]
        entry = starts_before[offset >> 5]
        bits = entry & ((1 << (offset & 31)) - 1)
        bits -= bits >> 1 & 0x55555555
        bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333)
        position = (entry >> 32) + (((bits + (bits >> 4)) & 0x0F0F0F0F) * 0x01010101 >> 24 & 0xFF)
        order[max(used, 0)] = position
        used += (entry >> (offset & 31)) & ((position < length) | (used < 0))
    return used


def shortest_code(counts: Ints) -> ByteCode:
    """One byte for the first symbols, two for the next, and four for the rest, split where the text is shortest."""
    covered = bounds_of(counts)
    ones = np.arange(1, 256)
    twos = np.minimum(ones + 256 * (255 - ones), len(counts))
    best = np.argmax(covered[np.minimum(ones, len(counts))] + 2 * covered[twos])
    symbols = np.arange(len(counts))
    tails = symbols - ones[best]
    widths = np.select([symbols == BORDER, symbols < ones[best], symbols < twos[best]], [5, 1, 2], 4)
    leads = np.select([symbols < ones[best], symbols < twos[best]], [symbols, ones[best] + (tails >> 8)], 255)
    return ByteCode(leads.astype(np.uint8), tails.astype(np.uint32), widths.astype(np.uint8))


def _encode_block(block: tuple[Ints, int], code: ByteCode) -> tuple[Ints, Ints]:
    """For symbols that follow so many BORDERs: their bytes, and for each byte whether a symbol starts there."""
    symbols, borders_before = block[0].astype(np.intp), block[1]
    widths = code.widths.take(symbols)
    ends = np.cumsum(widths, dtype=np.intp)
    starts = ends - widths
    encoded, is_start = np.zeros((2, ends[-1]), np.uint8)
    encoded[starts], is_start[starts] = code.leads.take(symbols), 1
    wide = np.flatnonzero(widths > 1)
    tails = code.tails.take(symbols.take(wide))
    # A BORDER's tail is its number, which breaks the ties between documents.
    borders = np.flatnonzero(widths.take(wide) == 5)
    tails[borders] = borders_before + np.arange(len(borders))
    for back in range(1, 5):
        encoded[ends.take(wide) - back] = tails.astype(np.uint8)
        wider = np.flatnonzero(widths.take(wide) > back + 1)
        wide, tails = wide[wider], tails[wider] >> 8
    return encoded, is_start
