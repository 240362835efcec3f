"""The pieces of a spelling: its suffixes, its prefixes, the short stretches within it, and its shape.

A piece is known by a 62-bit hash of its role and code points, the same for character and word indexes.
"""

import math
from typing import NamedTuple

import numpy as np

from substrindex.arrays import Ints, frozen
from substrindex.corpus.kinds import SCRIPT, point_kinds
from substrindex.embedding.sparse import Rows
from substrindex.runtime.kernels import fastest, kernel
from substrindex.words.hashes import probe

_SUFFIX, _PREFIX, _INNER, _SHAPE = range(1, 5)
_SUFFIX_WEIGHT, _PREFIX_WEIGHT, _INNER_WEIGHT, _SHAPE_WEIGHT = 1.5, 0.5, 0.7, 1.0
_LONGEST_AFFIX = 6
_INNER_STARTS = 64
"""A longer string has this many evenly spread starts of inner pieces."""


class Spellings(NamedTuple):
    """String i is the code points `points[bounds[i]:bounds[i + 1]]`."""

    points: Ints
    bounds: Ints


def pieces_of(spellings: Spellings, longest_inner: int) -> Rows:
    """Rows whose columns are still hashes. A row's first piece is its shape."""
    points, bounds = spellings
    lengths = np.diff(bounds)
    edges = np.stack([bounds[:-1], bounds[1:] - 1]).clip(0, len(points) - 1)
    first, last = point_kinds(points.take(edges.ravel())).reshape(2, -1) & SCRIPT if len(points) else edges
    shapes = (first * 8 + last) * 8 + np.minimum(lengths, 7)
    room = int((1 + 2 * np.minimum(lengths, _LONGEST_AFFIX) + longest_inner * np.minimum(lengths, _INNER_STARTS)).sum())
    pieces = Rows(np.zeros(len(bounds), np.int64), np.empty(room, np.int64), np.empty(room, np.float32))
    fastest(_list_pieces, 2 * room)(Spellings(frozen(points), bounds), shapes, longest_inner, pieces)
    return Rows(pieces.bounds, pieces.columns[: pieces.bounds[-1]], pieces.values[: pieces.bounds[-1]])


@kernel(inline=True)
def _extend(value: int, point: int) -> int:
    return (value + point + 1) * 0x2545F4914F6CDD1D & 0x3FFFFFFFFFFFFFFF


_SPACE = _extend(_INNER << 32, ord(" "))


@kernel()
def _list_pieces(spellings: Spellings, shapes: Ints, longest_inner: int, out: Rows) -> None:
    points, used = spellings.points, 0
    for row in range(len(shapes)):
        start, end = spellings.bounds[row], spellings.bounds[row + 1]
        length = end - start
        out.columns[used], out.values[used] = _extend(_SHAPE << 32, shapes[row]), _SHAPE_WEIGHT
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
