"""What a review's decisions say of the strings that are still open."""

import numpy as np

from substrindex.arrays import Array, Floats

_RIDGE = 1.0


def taste(vectors: Floats, accepted: Array) -> Floats:
    """The direction whose product with a vector foretells its decision, from -1 to 1: ridge regression."""
    rows, marks = vectors.astype(np.float64), np.where(accepted, 1.0, -1.0)
    # einsum, since the sums of a threaded BLAS differ by thread count.
    products = np.einsum("ij,ik->jk", rows, rows) + _RIDGE * np.eye(rows.shape[1])
    return np.linalg.solve(products, np.einsum("ij,i->j", rows, marks)).round(6).astype(np.float32)
