"""Array types, and the few array operations that several stages share."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

Ints = NDArray[Any]
"""An integer array whose width depends on the corpus."""
Floats = NDArray[np.float32]
Array = NDArray[Any]


def unit_rows(rows: Floats, length: float = 1.0) -> Floats:
    """Scale each row to one length, in place. A zero row stays zero."""
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))
    rows *= (length / np.maximum(lengths, np.float32(1e-20)))[:, None]
    return rows


def zero_rows(rows: Floats) -> Ints:
    """The numbers of the rows that are all zero. The first column rules out nearly all others."""
    (candidates,) = (rows[:, 0] == 0).nonzero()
    zeros: Ints = candidates[~rows[candidates].any(axis=1)] if len(candidates) else candidates
    return zeros


def aligned_zeros(shape: int | tuple[int, ...], dtype: DTypeLike) -> Array:
    """Zeros that start on a cache line. Reading or adding scattered rows is then a quarter faster."""
    size = size_of(shape, dtype)
    room = np.zeros(size + 64, np.uint8)
    start = -room.ctypes.data % 64
    return room[start : start + size].view(dtype).reshape(shape)


def size_of(shape: int | tuple[int, ...], dtype: DTypeLike) -> int:
    """In bytes."""
    return int(np.prod(shape)) * np.dtype(dtype).itemsize


def bounds_of(lengths: Ints) -> Ints:
    """The n + 1 offsets of n runs laid end to end."""
    bounds = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=bounds[1:])
    return bounds


def positions_within(starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """Every position from each start up to its end, and the bounds between the stretches."""
    lengths = ends - starts
    bounds = bounds_of(lengths)
    return (starts - bounds[:-1]).repeat(lengths) + np.arange(bounds[-1]), bounds


def largest(values: Array, k: int) -> Ints:
    """The indices of the k largest values, largest first; equal values in index order."""
    if k <= 0:
        return np.zeros(0, np.intp)
    if k < len(values):
        candidates = np.flatnonzero(values >= np.partition(values, len(values) - k)[len(values) - k])
        return candidates[np.argsort(-values[candidates], kind="stable")[:k]]
    return np.argsort(-values, kind="stable")


def frozen(array: Array) -> Array:
    """The array made read-only, as it is in a stored file, so that one compiled kernel serves builds and queries."""
    array.setflags(write=False)
    return array


def logistic(values: Array) -> Array:
    result: Array = 0.5 + 0.5 * np.tanh(values / 2)
    return result
