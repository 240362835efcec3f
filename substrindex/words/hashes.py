"""Tables from 62-bit hashes to numbers. A row is (hash, number), and an empty row has the number 0."""

from typing import Any

import numpy as np

from substrindex.arrays import Ints, frozen
from substrindex.runtime.kernels import compiled, kernel, prefetch, unsigned


@kernel(inline=True)
def mix(value: Any, more: Any) -> Any:
    """The hash of a sequence with one more item, for integers or arrays of them."""
    return ((value ^ value >> 29) + more + 1) * 0x2545F4914F6CDD1D & 0x3FFFFFFFFFFFFFFF


@kernel(inline=True, checked=False)
def probe(table: Ints, value: int) -> int:
    """The row that holds the hash, or else the empty one where it belongs."""
    row = (value >> 31) * len(table) >> 31
    for _ in range(len(table)):
        if table[unsigned(row), 0] == value or table[unsigned(row), 1] == 0:
            break
        row = row + 1 if row + 1 < len(table) else 0
    return row


def hash_table(hashes: Ints, numbers: Ints | None = None) -> Ints:
    """For distinct hashes, with these numbers or else numbered from 1."""
    table = np.zeros((2 * len(hashes) + 1, 2), np.int64)
    enter(table, hashes, 0)
    if numbers is not None:
        table[:, 1] = np.append(0, numbers)[table[:, 1]]
    return frozen(table)


def enter(table: Ints, hashes: Ints, used: int) -> tuple[Ints, Ints]:
    """Each hash's number from 0, in a table that has so many already; and where each new one comes first."""
    numbers, firsts = np.empty((2, len(hashes)), np.int64)
    new = compiled(_enter)(table, np.ascontiguousarray(hashes, np.int64), used, numbers, firsts)
    return numbers, firsts[:new]


def distinct(hashes: Ints) -> tuple[Ints, Ints]:
    """As `enter`, in a new table. It takes a fifth of the time of np.unique."""
    return enter(np.zeros((len(hashes) * 5 // 4 + 1, 2), np.int64), hashes, 0)


@kernel(checked=False)
def _enter(table: Ints, hashes: Ints, used: int, numbers: Ints, firsts: Ints) -> int:
    new = 0
    for i in range(len(hashes)):
        prefetch(table, (hashes[min(i + 16, len(hashes) - 1)] >> 31) * len(table) >> 31)
        row = probe(table, hashes[i])
        if table[row, 1] == 0:
            firsts[new] = i
            new += 1
            table[row, 0], table[row, 1] = hashes[i], used + new
        numbers[i] = table[row, 1] - 1
    return new
