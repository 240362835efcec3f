"""A sparse matrix as a store holds it, read a row at a time. scipy is slow at that, and its import outlasts a query."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from substrindex.arrays import Array, Ints, largest

if TYPE_CHECKING:
    from scipy.sparse import csr_array

PARTS = ("bounds", "columns", "values")


@dataclass(frozen=True)
class Matrix:
    """Row i has `values[bounds[i]:bounds[i + 1]]` in the same range of `columns`, which ascend."""

    bounds: Ints
    columns: Ints
    values: Array
    width: int

    @staticmethod
    def of(sparse: "csr_array") -> "Matrix":
        rows = sparse.tocsr()
        return Matrix(rows.indptr.astype(np.int64), rows.indices.astype(np.int32, copy=False), rows.data, rows.shape[1])

    def sparse(self) -> "csr_array":
        from scipy.sparse import csr_array

        return csr_array((self.values, self.columns, self.bounds), (self.height, self.width))

    @property
    def height(self) -> int:
        return len(self.bounds) - 1

    @property
    def arrays(self) -> tuple[Ints, Ints, Array]:
        """The form that kernels take."""
        return self.bounds, self.columns, self.values

    def packed(self) -> dict[str, Array]:
        """The arrays by their names in a store."""
        return dict(zip(PARTS, self.arrays, strict=True))

    def row(self, number: int) -> tuple[Ints, Array]:
        cells = slice(self.bounds[number], self.bounds[number + 1])
        return self.columns[cells], self.values[cells]

    def places(self, row: int, columns: Ints) -> Ints:
        """Where a row's cells in these columns are kept, or -1 for an empty cell."""
        filled = self.row(row)[0]
        if not len(filled):
            return np.full(len(columns), -1)
        found = np.minimum(np.searchsorted(filled, columns), len(filled) - 1)
        return np.where(filled[found] == columns, found + self.bounds[row], -1)

    def grid(self, rows: list[int], columns: Ints) -> Array:
        """The cells of these rows and columns, dense."""
        places = np.array([self.places(row, columns) for row in rows])
        return np.where(places >= 0, self.values[places], 0)


def shared_nouns(profiles: Matrix, verbs: list[int], limit: int) -> Ints:
    """The nouns that most of the verbs take; those that bind them most come first."""
    columns, values = map(np.concatenate, zip(*map(profiles.row, verbs), strict=True))
    nouns, places, takers = np.unique(columns, return_inverse=True, return_counts=True)
    # The square of a sum less the sum of squares is the noun's part in the cosines of all pairs.
    binding = np.bincount(places, values) ** 2 - np.bincount(places, np.square(values))
    shared = takers > len(verbs) / 2
    found: Ints = nouns[shared][largest(binding[shared], limit)]
    return found
