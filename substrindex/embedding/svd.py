"""Randomized singular value decomposition of sparse rows."""

from typing import NamedTuple

import numpy as np

from substrindex.arrays import Array, Floats, aligned_zeros
from substrindex.embedding.sparse import Rows, add_transposed, multiply, select_rows
from substrindex.runtime.workers import Workers, slices

_BLOCK = 1 << 12
_OVERSAMPLING = 16


class Decomposition(NamedTuple):
    directions: Floats
    """V, one row for each column of X. Null directions are dropped, so there may be fewer than asked."""
    singular_values: Floats
    mean: Floats
    """The mean row of X V where X was centred, and otherwise zeros."""


def decompose(
    rows: Rows, width: int, rank: int, iterations: int, centre: bool, random: np.random.Generator, workers: Workers
) -> Decomposition:
    """With no power iteration this is the paper's: Y = orth(X' O), B = X Y, and the SVD of the small B.

    The paper sketches B once more with a square matrix, which spans the same space, so that step is left out.
    """
    height, space = len(rows.bounds) - 1, workers.space
    sketch = space.zeros((height, min(rank + _OVERSAMPLING * bool(iterations), height, width)), np.float32)
    random.standard_normal(dtype=np.float32, out=sketch)
    sketch -= centre * sketch.mean(axis=0)
    for iteration in range(iterations + 1):
        basis = _orthonormal(_transposed_product(rows, sketch, width, workers), workers)
        sketch = space.join(workers.distribute(None, _forth, slices(height, _BLOCK), rows, basis), height)
        mean = (centre * sketch.mean(axis=0, dtype=np.float64)).astype(np.float32)
        sketch -= mean
        if iteration < iterations:  # Keeps the small directions within reach of float32.
            sketch = _orthonormal(sketch, workers)
    squares, rotation = _principal_axes(sketch, workers)
    rotation = rotation[:, :rank].astype(np.float32)
    return Decomposition(_times(basis, rotation, workers), np.sqrt(squares[:rank]).astype(np.float32), mean @ rotation)


def _transposed_product(rows: Rows, sketch: Floats, width: int, workers: Workers) -> Floats:
    """Each column of it is summed alone, so the split into bands does not show in the result."""
    product = workers.space.zeros((width, sketch.shape[1]), np.float32)
    fitting = workers.space.spare / (4 * width * (workers.threads + 1))
    band = 8 * max(1, int(min(-(-sketch.shape[1] // (8 * workers.breadth)), fitting / 8)))
    bands = slices(sketch.shape[1], band)
    summing = workers.each_taking(4 * width * band, "the contexts of this view")
    for columns, part in zip(bands, summing.distribute(None, _back, bands, rows, sketch, width), strict=True):
        product[:, columns] = part
    return product


def _back(band: slice, rows: Rows, sketch: Floats, width: int) -> Floats:
    product = aligned_zeros((width, band.stop - band.start), np.float32)
    for block in slices(len(sketch), _BLOCK):
        add_transposed(select_rows(rows, block), sketch[block, band], product)
    return product


def _forth(block: slice, rows: Rows, basis: Floats) -> Floats:
    return multiply(select_rows(rows, block), basis)


def _orthonormal(matrix: Floats, workers: Workers) -> Floats:
    squares, rotation = _principal_axes(matrix, workers)
    return _times(matrix, (rotation / np.sqrt(squares)).astype(np.float32), workers)


def _principal_axes(matrix: Floats, workers: Workers) -> tuple[Array, Array]:
    """The eigenvalues and eigenvectors of the Gram matrix, largest first, without those that are rounding error."""
    squares, rotation = np.linalg.eigh(sum(workers.map(None, _gram, slices(len(matrix), _BLOCK), matrix)))
    kept = np.flatnonzero(squares > max(squares.max(initial=0) * 1e-11, 1e-10))[::-1]
    return squares[kept], rotation[:, kept]


def _gram(block: slice, matrix: Floats) -> Array:
    part = matrix[block].astype(np.float64)
    return part.T @ part


def _times(matrix: Floats, small: Floats, workers: Workers) -> Floats:
    blocks = [matrix[block] for block in slices(len(matrix), _BLOCK)]
    return workers.space.join(workers.map(None, np.matmul, blocks, small), len(matrix))
