"""Learns a vector for each piece, such that the pieces of a word add up to the vector of its contexts."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from substrindex.arrays import Array, Floats, Ints, aligned_zeros, bounds_of, frozen
from substrindex.corpus.alphabet import Alphabet
from substrindex.corpus.normalization import code_points
from substrindex.embedding.pieces import Spellings, known_pieces, pieces_of
from substrindex.embedding.sparse import Rows, add_transposed, multiply, select_rows
from substrindex.runtime.kernels import compiled, kernel
from substrindex.runtime.workers import Workers, slices
from substrindex.words.hashes import hash_table

_MOST_EXAMPLES, _EXAMPLES_ROOT = 12, 35
"""A piece needs sqrt(examples) / _EXAMPLES_ROOT examples of its own, and at most the first."""
_RIDGE = 5.0
_ROUNDS = 6
_BAND = 32
_BLOCK = 1 << 13
_SPELLED_SYMBOLS = 256
"""Of a longer representative, only the end is spelled out."""


class Speller:
    """Spells stretches of the text."""

    def __init__(self, text: Ints, alphabet: Alphabet) -> None:
        self._text = text
        self._gap = alphabet.gap
        spellings = [spelling + self._gap for spelling in alphabet.spellings]
        self._letters = Spellings(code_points("".join(spellings)), bounds_of(np.array(list(map(len, spellings)))))

    def __call__(self, starts: Ints, lengths: Ints) -> Spellings:
        ends = (starts + lengths).astype(np.int64)
        starts = np.maximum(starts, ends - _SPELLED_SYMBOLS)
        spelled = Spellings(np.empty(0, np.int32), np.zeros(len(starts) + 1, np.int64))
        compiled(_spell)(self._text, self._letters, starts, ends, len(self._gap), spelled)  # Measures.
        spelled = spelled._replace(points=np.empty(spelled.bounds[-1] + 1, np.int32))
        compiled(_spell)(self._text, self._letters, starts, ends, len(self._gap), spelled)
        return spelled


@kernel()
def _spell(text: Ints, letters: Spellings, starts: Ints, ends: Ints, gap: int, out: Spellings) -> None:
    used = 0
    for row in range(len(starts)):
        for position in range(starts[row], ends[row]):
            for letter in range(letters.bounds[text[position]], letters.bounds[text[position] + 1]):
                if len(out.points):
                    out.points[used] = letters.points[letter]
                used += 1
        used -= gap
        out.bounds[row + 1] = used


class TrainingExamples(NamedTuple):
    """The words to learn from, which all views share."""

    table: Ints
    rows: Rows
    """Each word's pieces, times the root of the word's weight."""
    roots: Floats


def prepare_examples(
    speller: Speller, starts: Ints, lengths: Ints, weights: Floats, longest_inner: int, workers: Workers
) -> TrainingExamples:
    space, blocks = workers.space, slices(len(starts), _BLOCK) or [slice(0, 0)]
    listed = workers.distribute(None, _list_pieces, blocks, speller, starts, lengths, longest_inner)
    sizes, hashes, values = space.gather_columns(listed)
    pieces = Rows(bounds_of(sizes), hashes, values)
    table = hash_table(_common(space.copy(hashes), min(round(len(starts) ** 0.5 / _EXAMPLES_ROOT), _MOST_EXAMPLES)))
    roots = np.sqrt(weights, dtype=np.float32)
    sizes, columns, values = space.gather_columns(workers.distribute(None, _weigh_known, blocks, pieces, table, roots))
    return TrainingExamples(table, Rows(bounds_of(sizes), columns, values), roots)


def _list_pieces(block: slice, speller: Speller, starts: Ints, lengths: Ints, longest_inner: int) -> tuple[Array, ...]:
    bounds, hashes, weights = pieces_of(speller(starts[block], lengths[block]), longest_inner)
    return np.diff(bounds), hashes, weights


def _common(hashes: Ints, least: int) -> Ints:
    """Those that come so often, the commonest first, so that hot vectors lie together. This sorts `hashes`."""
    hashes.sort()
    cuts = [0, *np.searchsorted(hashes, hashes[1 << 20 :: 1 << 20]), len(hashes)]
    common, examples = [], []
    for start, end in pairwise(cuts):
        bounds = np.append(np.flatnonzero(np.diff(hashes[start:end], prepend=-1)) + start, end)
        kept = np.flatnonzero(np.diff(bounds) >= least)
        common.append(hashes[bounds[kept]])
        examples.append(np.diff(bounds)[kept])
    return np.concatenate(common)[np.argsort(-np.concatenate(examples), kind="stable")]


def _weigh_known(block: slice, pieces: Rows, table: Ints, roots: Floats) -> tuple[Array, ...]:
    bounds, columns, values = known_pieces(select_rows(pieces, block), table)
    sizes = np.diff(bounds)
    return sizes, columns, values * np.repeat(roots[block], sizes)


def fit_pieces(examples: TrainingExamples, targets: Floats, stage: str, workers: Workers) -> Floats:
    """Ridge regression from the pieces to the `targets`. Each dimension is a problem of its own."""
    rows, squares = examples.rows, np.zeros(len(examples.table) // 2)
    for block in slices(len(rows.columns), 1 << 20):
        np.add.at(squares, rows.columns[block], (rows.values[block] ** 2).astype(np.float64))
    solvers = workers.each_taking(8 * 4 * _BAND * len(squares), "learning spellings", "a higher --min-count")
    bands, diagonal = slices(targets.shape[1], _BAND), (squares + _RIDGE).astype(np.float32)
    vectors = workers.space.zeros((len(squares), targets.shape[1]), np.float32)
    for band, solution in zip(
        bands, solvers.distribute(stage, _solve, bands, examples, targets, diagonal), strict=True
    ):
        vectors[:, band] = solution
    return frozen(vectors)


def _solve(band: slice, examples: TrainingExamples, targets: Floats, diagonal: Floats) -> Floats:
    """A few rounds of conjugate gradients, preconditioned by the diagonal."""
    blocks = [(block, select_rows(examples.rows, block)) for block in slices(len(targets), _BLOCK)]
    residual = np.zeros((len(diagonal), band.stop - band.start), np.float32)
    for block, rows in blocks:
        add_transposed(rows, targets[block, band] * examples.roots[block, None], residual)
    solution = np.zeros_like(residual)
    direction, image = (aligned_zeros(residual.shape, np.float32) for _ in range(2))
    direction[:] = residual / diagonal[:, None]
    size = np.einsum("ij,ij->j", residual, direction)
    for _ in range(_ROUNDS):
        image[:] = 0
        for _, rows in blocks:
            add_transposed(rows, multiply(rows, direction), image)
        image += _RIDGE * direction
        stride = size / np.maximum(np.einsum("ij,ij->j", direction, image), 1e-30)
        solution += stride * direction
        residual -= stride * image
        scaled = residual / diagonal[:, None]
        size, earlier = np.einsum("ij,ij->j", residual, scaled), size
        direction[:] = scaled + size / np.maximum(earlier, 1e-30) * direction
    return solution
