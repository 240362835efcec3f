"""The pieces of a spelling: its suffixes, its prefixes, the short stretches within it, and its shape.

A piece is known by a 62-bit hash of its role and code points, the same for character and word indexes.
"""

import math
from typing import NamedTuple

import numpy as np

from substrindex.arrays import Array, Floats, Ints, frozen
from substrindex.corpus.kinds import SCRIPT, point_kinds
from substrindex.embedding.quantization import ByteRows, NibbleRows
from substrindex.embedding.sparse import Rows, add_product, codes_and_scales, multiply
from substrindex.runtime.kernels import fastest, kernel
from substrindex.words.hashes import probe

_SUFFIX, _PREFIX, _INNER, _SHAPE = range(1, 5)
_SUFFIX_WEIGHT, _PREFIX_WEIGHT, _INNER_WEIGHT, _SHAPE_WEIGHT = 1.5, 0.5, 0.7, 1.0
_LONGEST_AFFIX = 6
_INNER_STARTS = 64
"""A longer string has this many evenly spread starts of inner pieces."""


class Spellings(NamedTuple):
    """String i is the code points `points[bounds[i]:bounds[i + 1]]`. Anything may follow the last string."""

    points: Ints
    bounds: Ints


def pieces_of(spellings: Spellings, longest_inner: int) -> Rows:
    """Rows whose columns are still hashes. A row's first piece is its shape."""
    pieces = _room_for_pieces(spellings, longest_inner)
    points, bounds = frozen(spellings.points[: spellings.bounds[-1]]), spellings.bounds
    fastest(_list_pieces, 2 * len(pieces.columns))(points, bounds, point_kinds(points), longest_inner, pieces)
    return Rows(pieces.bounds, pieces.columns[: pieces.bounds[-1]], pieces.values[: pieces.bounds[-1]])


def sum_pieces(
    spellings: Spellings, longest_inner: int, table: Ints, vectors: Floats | ByteRows | NibbleRows
) -> Floats:
    """For each string, the weighted sum of the vectors of its known pieces."""
    if isinstance(vectors, NibbleRows):
        return multiply(known_pieces(pieces_of(spellings, longest_inner), table), vectors)
    pieces = _room_for_pieces(spellings, longest_inner)
    points, bounds, room = frozen(spellings.points[: spellings.bounds[-1]]), spellings.bounds, len(pieces.columns)
    known = Rows(np.zeros(len(bounds), np.int64), np.empty(room, np.int32), pieces.values)
    sums = np.zeros((len(bounds) - 1, vectors.shape[1]), np.float32)
    fastest(_sum_pieces, 6 * room)(
        points, bounds, point_kinds(points), longest_inner, pieces, table, known, *codes_and_scales(vectors), sums
    )
    return sums


@kernel()
def _sum_pieces(
    points: Ints,
    bounds: Ints,
    kinds: Ints,
    longest_inner: int,
    pieces: Rows,
    table: Ints,
    known: Rows,
    codes: Array,
    scales: Floats,
    sums: Floats,
) -> None:
    _list_pieces(points, bounds, kinds, longest_inner, pieces)
    _keep_known(pieces, table, known)
    add_product(known, codes, scales, known.values, sums)


def _room_for_pieces(spellings: Spellings, longest_inner: int) -> Rows:
    strings, points = len(spellings.bounds) - 1, len(spellings.points)
    room = strings + 2 * min(points, _LONGEST_AFFIX * strings) + longest_inner * min(points, _INNER_STARTS * strings)
    return Rows(np.zeros(strings + 1, np.int64), np.empty(room, np.int64), np.empty(room, np.float32))


@kernel(inline=True)
def _extend(value: int, point: int) -> int:
    return (value + point + 1) * 0x2545F4914F6CDD1D & 0x3FFFFFFFFFFFFFFF


_SPACE = _extend(_INNER << 32, ord(" "))


@kernel()
def _list_pieces(points: Ints, bounds: Ints, kinds: Ints, longest_inner: int, out: Rows) -> None:
    used = 0
    for row in range(len(bounds) - 1):
        start, end = bounds[row], bounds[row + 1]
        length = end - start
        scripts = (kinds[start] & SCRIPT) * 8 + (kinds[end - 1] & SCRIPT) if length else 0
        out.columns[used], out.values[used] = _extend(_SHAPE << 32, scripts * 8 + min(length, 7)), _SHAPE_WEIGHT
        used += 1
        longest = min(max(length - 1, 1), length)  # A string is a piece of itself only if it has no other.
        suffix, prefix = _SUFFIX << 32, _PREFIX << 32
        for i in range(min(longest, _LONGEST_AFFIX)):
            suffix, prefix = _extend(suffix, points[end - 1 - i]), _extend(prefix, points[start + i])
            out.columns[used], out.values[used] = suffix, _SUFFIX_WEIGHT / math.sqrt(min(longest, 3))
            out.columns[used + 1], out.values[used + 1] = prefix, _PREFIX_WEIGHT / math.sqrt(min(longest, 3))
            used += 2
        starts = min(length, _INNER_STARTS)
        weight = _INNER_WEIGHT / math.sqrt(max(starts, 1))
        for i in range(starts):
            inner, at = _INNER << 32, start + (i if starts == length else i * length // starts)
            for position in range(at, min(at + min(longest_inner, longest), end)):
                inner = _extend(inner, points[position])
                out.columns[used], out.values[used] = inner, weight
                used += 1
        out.bounds[row + 1] = used


def known_pieces(pieces: Rows, table: Ints) -> Rows:
    """The pieces that the table has, by column. A shape and spaces alone say too little, and leave the row empty."""
    rows = Rows(np.zeros_like(pieces.bounds), np.empty(len(pieces.columns), np.int32), np.empty_like(pieces.values))
    fastest(_keep_known, 3 * len(pieces.columns))(pieces, table, rows)
    return Rows(rows.bounds, rows.columns[: rows.bounds[-1]], rows.values[: rows.bounds[-1]])


@kernel()
def _keep_known(pieces: Rows, table: Ints, out: Rows) -> None:
    used = 0
    for row in range(len(pieces.bounds) - 1):
        spelled = False
        for i in range(pieces.bounds[row], pieces.bounds[row + 1]):
            column = table[probe(table, pieces.columns[i]), 1] - 1
            out.columns[used], out.values[used] = column, pieces.values[i]
            used += column >= 0
            spelled |= (column >= 0) & (i > pieces.bounds[row]) & (pieces.columns[i] != _SPACE)
        used = used if spelled else out.bounds[row]
        out.bounds[row + 1] = used
