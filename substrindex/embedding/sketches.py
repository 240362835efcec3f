"""Sketches: for frequent strings that a model has no room for, a class and a few bytes that correct a composed vector.

A vector is `cosine * composed + sine * rest`. A sketch keeps the cosine, and the signs of the first half of the rest.
"""

from typing import NamedTuple

import numpy as np

from substrindex.arrays import Array, Floats, Ints, unit_rows
from substrindex.embedding.pieces import Spellings

_POWERS = np.cumprod(np.full(64, 0x9E3779B97F4A7C15, np.uint64))
_COSINE_STEPS = 127


class Sketches(NamedTuple):
    """One row for each hash of `hashes_of`, in their rising order."""

    labels: Ints
    cosines: Ints
    signs: Ints


def hashes_of(spellings: Spellings) -> Ints:
    points, bounds = spellings
    places = np.arange(bounds[-1]) - bounds[:-1].repeat(np.diff(bounds))
    sums = np.zeros(bounds[-1] + 1, np.uint64)
    np.cumsum((points[: bounds[-1]] + 1).astype(np.uint64) * _POWERS[places % len(_POWERS)], out=sums[1:])
    return np.diff(sums[bounds])


def sign_bytes(rank: int) -> int:
    return (rank + 15) // 16


def sketch(vectors: Floats, composed: Floats, labels: Ints) -> Sketches:
    cosines = np.einsum("ij,ij->i", vectors, composed)
    width = 8 * sign_bytes(vectors.shape[1])
    signs = np.packbits(vectors[:, :width] > cosines[:, None] * composed[:, :width], axis=1)
    return Sketches(labels.astype(np.uint16), np.rint(_COSINE_STEPS * cosines).astype(np.int8), signs)


def corrected(composed: Floats, sketches: Sketches, rows: Ints) -> Floats:
    signs: Array = np.unpackbits(sketches.signs[rows], axis=1)[:, : composed.shape[1]]
    rest = np.zeros_like(composed)
    rest[:, : signs.shape[1]] = signs - np.float32(0.5)
    rest -= np.einsum("ij,ij->i", rest, composed)[:, None] * composed
    cosines = sketches.cosines[rows, None] / np.float32(_COSINE_STEPS)
    vectors: Array = cosines * composed + np.sqrt(np.maximum(1 - cosines**2, 0)) * unit_rows(rest)
    return unit_rows(vectors)
