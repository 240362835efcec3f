"""From counts to the weights that verbs are compared by. A row is a verb and a column a noun with its case."""

from typing import TYPE_CHECKING

import numpy as np

from substrindex.arrays import Array, Ints
from substrindex.verbs.options import Weighting

if TYPE_CHECKING:
    from scipy.sparse import csr_array


def verb_links(matrix: "csr_array") -> Ints:
    """How many nouns each verb takes."""
    return np.diff(np.asarray(matrix.indptr))


def noun_links(matrix: "csr_array") -> Ints:
    return np.bincount(matrix.indices, minlength=matrix.shape[1])


def margins(matrix: "csr_array") -> tuple[Array, Array]:
    """The sums of the rows and of the columns, in double precision."""
    return matrix @ np.ones(matrix.shape[1]), np.ones(matrix.shape[0]) @ matrix


def keeping(matrix: "csr_array", cells: Array) -> "csr_array":
    """The cells marked True, in a matrix of the same shape."""
    kept = _with_values(matrix, matrix.data * cells)
    kept.eliminate_zeros()
    return kept


def keeping_verbs(matrix: "csr_array", verbs: Array) -> "csr_array":
    return keeping(matrix, _by_cell(matrix, verbs))


def weighted(counts: "csr_array", weighting: Weighting) -> "csr_array":
    """Under every weighting a pair seen once weighs 1, so that one discount suits them all."""
    values = np.ones(counts.nnz) if weighting == "binary" else counts.data.astype(np.float64)
    return _with_values(counts, np.log2(1 + values) if weighting == "log" else values)


def without_heavy_words(matrix: "csr_array", max_verb_links: int, max_noun_links: int) -> "csr_array":
    """A word that goes with nearly anything (する, こと) tells no sense from another."""
    verbs = verb_links(matrix) <= (max_verb_links or matrix.shape[1])
    nouns = noun_links(matrix) <= (max_noun_links or matrix.shape[0])
    return keeping(matrix, _by_cell(matrix, verbs) & nouns[matrix.indices])


def associations(matrix: "csr_array") -> "csr_array":
    """How typical each noun is of each verb: positive mutual information, and more for a pair seen often."""
    verbs, nouns = margins(matrix)
    nouns **= 0.75  # Flattening the nouns' distribution keeps a noun seen once from being the most typical of all.
    expected = _by_cell(matrix, verbs) * nouns[matrix.indices] / nouns.sum()
    values = np.log(matrix.data / expected) * np.sqrt(matrix.data)
    return keeping(_with_values(matrix, values.astype(np.float32)), values > 0)


def unit_length(matrix: "csr_array") -> "csr_array":
    lengths = np.sqrt(margins(_with_values(matrix, np.square(matrix.data)))[0])
    return _with_values(matrix, (matrix.data / _by_cell(matrix, lengths)).astype(np.float32))


def _by_cell(matrix: "csr_array", by_verb: Array) -> Array:
    return np.repeat(by_verb, verb_links(matrix))


def _with_values(matrix: "csr_array", values: Array) -> "csr_array":
    changed = matrix.copy()
    changed.data = values
    return changed
