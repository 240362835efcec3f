"""Tables of floats kept as small integers with a scale for each row. Indexing one gives float32 rows again."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from substrindex.arrays import Array, Floats, Ints

Selection = Ints | slice | int

_NIBBLE_STEPS = 8.5
"""A row's largest number is this many steps from zero. Clipping it at 8 costs less than wider steps would."""
_SCANNED_AT_ONCE = 512
"""So many rows stay in the cache between their widening and their product."""
_TINY = np.float32(1e-30)


class Table:
    """As much of a two-dimensional float32 array as its readers need."""

    shape: tuple[int, int]

    def take(self, rows: Ints) -> Floats:
        raise NotImplementedError

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, rows: Selection) -> Floats:
        if isinstance(rows, slice):
            return self.take(np.arange(*rows.indices(len(self))))
        return self.take(rows) if isinstance(rows, np.ndarray) else self.take(np.array([rows]))[0]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        return self[:]


@dataclass
class ByteRows(Table):
    """Row i is `codes[i] * scales[i]`. The codes are int8, or float32 in a table that was never rounded."""

    codes: Array
    scales: Floats

    def __post_init__(self) -> None:
        self.shape = self.codes.shape

    def take(self, rows: Ints) -> Floats:
        floats = self.codes.take(rows, axis=0).astype(np.float32, copy=False)
        floats *= self.scales.take(rows)[:, None]
        return floats

    def products(self, rows: Ints, vector: Floats) -> Floats:
        products = np.empty(len(rows), np.float32)
        for start in range(0, len(rows), _SCANNED_AT_ONCE):
            block = slice(start, start + _SCANNED_AT_ONCE)
            np.dot(self.codes.take(rows[block], axis=0).astype(np.float32, copy=False), vector, products[block])
        products *= self.scales.take(rows)
        return products


@dataclass
class NibbleRows(Table):
    """Row i is `(nibbles[i] - 7.5) * spreads * scales[i]`.

    The low halves of a row's bytes hold the first half of its nibbles, and the high halves hold the rest.
    """

    codes: Array
    scales: Floats
    spreads: Floats
    """Of each column. The first columns of H vary several times as much as the last."""

    def __post_init__(self) -> None:
        self.shape = len(self.codes), len(self.spreads)

    def take(self, rows: Ints) -> Floats:
        floats = _unpacked(self.codes.take(rows, axis=0), self.spreads)
        floats *= self.scales.take(rows)[:, None]
        return floats

    def products(self, rows: Ints, vector: Floats) -> Floats:
        weights = np.zeros(2 * self.codes.shape[1], np.float32)
        weights[: len(vector)] = vector * self.spreads
        low, high = weights.reshape(2, -1)
        # A byte is 16 times its high half plus its low half, which saves a shift.
        of_byte, of_low, products = high / 16, low - high / 16, np.empty(len(rows), np.float32)
        for start in range(0, len(rows), _SCANNED_AT_ONCE):
            block = slice(start, start + _SCANNED_AT_ONCE)
            codes = self.codes.take(rows[block], axis=0)
            products[block] = codes.astype(np.float32) @ of_byte + (codes & 15).astype(np.float32) @ of_low
        products -= np.float32(7.5) * weights.sum()
        products *= self.scales.take(rows)
        return products


@dataclass
class MixedRows(Table):
    """Row i is row `places[i]` of the fine table or, where that is negative, row `~places[i]` of the coarse one."""

    fine: ByteRows
    coarse: NibbleRows
    places: Ints

    def __post_init__(self) -> None:
        self.shape = len(self.places), self.fine.shape[1]

    def take(self, rows: Ints) -> Floats:
        places = self.places.take(rows)
        (coarse,) = (places < 0).nonzero()
        if not len(coarse):
            return self.fine.take(places)
        if len(coarse) == len(places):
            return self.coarse.take(~places)
        floats, fine = np.empty((len(places), self.shape[1]), np.float32), places >= 0
        floats[fine], floats[coarse] = self.fine.take(places[fine]), self.coarse.take(~places[coarse])
        return floats

    def products(self, rows: Ints, vector: Floats) -> Floats:
        """`self[rows] @ vector`, without making the rows."""
        places = self.places.take(rows)
        fine = places >= 0
        if fine.all():
            return self.fine.products(places, vector)
        products = np.empty(len(places), np.float32)
        products[fine] = self.fine.products(places[fine], vector)
        products[~fine] = self.coarse.products(~places[~fine], vector)
        return products


def to_bytes(rows: Floats) -> ByteRows:
    """Rounding the result again changes no code, so errors do not grow from one addition to the next."""
    scales = np.abs(rows).max(axis=1) / np.float32(127)
    return ByteRows(np.rint(rows / np.maximum(scales, _TINY)[:, None]).astype(np.int8), scales)


def to_unit_bytes(rows: Floats) -> ByteRows:
    """For rows of length 1 or 0, which they keep."""
    rounded = to_bytes(rows)
    return ByteRows(rounded.codes, _unit_scales(rounded.codes.astype(np.float32), rounded.scales > 0))


def to_unit_nibbles(rows: Floats, spreads: Floats) -> NibbleRows:
    """For rows of length 1 or 0, which they keep."""
    even = rows / spreads
    steps = np.abs(even).max(axis=1) / np.float32(_NIBBLE_STEPS)
    even /= np.maximum(steps, _TINY)[:, None]
    even += 8
    half = nibble_width(len(spreads))
    nibbles = np.zeros((len(rows), 2 * half), np.uint8)
    nibbles[:, : len(spreads)] = even.clip(0, 15, out=even)
    codes = nibbles[:, :half] + nibbles[:, half:] * np.uint8(16)
    return NibbleRows(codes, _unit_scales(_unpacked(codes, spreads), steps > 0), spreads)


def to_nibbles(rows: Floats, spreads: Floats) -> NibbleRows:
    """They keep their lengths."""
    rounded = to_unit_nibbles(rows, spreads)
    rounded.scales *= np.sqrt(np.einsum("ij,ij->i", rows, rows))
    return rounded


def nibble_width(rank: int) -> int:
    return (rank + 1) // 2


def column_spreads(sample: Floats) -> Floats:
    """The root mean square of each column, kept well above zero so that a later row may use any."""
    spreads = np.sqrt(np.square(sample, dtype=np.float64).sum(axis=0) / max(len(sample), 1))
    floored: Floats = np.maximum(spreads, spreads.max() / 20 or 1).astype(np.float32)
    return floored


def _unpacked(codes: Array, spreads: Floats) -> Floats:
    floats = np.concatenate([codes & 15, codes >> 4], axis=1)[:, : len(spreads)].astype(np.float32)
    floats -= np.float32(7.5)
    floats *= spreads
    return floats


def _unit_scales(rows: Floats, is_known: Array) -> Floats:
    scales: Floats = is_known / np.maximum(np.sqrt(np.einsum("ij,ij->i", rows, rows)), _TINY)
    return scales
