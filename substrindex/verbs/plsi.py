"""PLSI by tempered EM: P(v, n) is the sum over classes z of P(z) P(v | z) P(n | z)."""

from dataclasses import dataclass

import numpy as np

from substrindex.arrays import Floats
from substrindex.runtime.kernels import compiled, kernel
from substrindex.runtime.workers import Workers
from substrindex.verbs.matrix import Matrix
from substrindex.verbs.options import Options
from substrindex.verbs.similarity import Sparse

_LEAST = np.float32(1e-10)
"""Expected counts stay above this, so that no product is a denormal number, which is 100 times slower."""
_BLOCKS = 16
_LEAST_BLOCK_CELLS = 100_000


@dataclass(frozen=True)
class Model:
    """The expected count of each verb, and of each noun, in each class. All probabilities are ratios of these."""

    verbs: Floats
    nouns: Floats

    def classes_of_verbs(self) -> Floats:
        """P(z | v), a row a verb."""
        return np.asarray(self.verbs / self.verbs.sum(axis=1, keepdims=True))


def fit(by_noun: Matrix, options: Options, run: int, workers: Workers) -> Model:
    """One run from its own random start. `by_noun` has a row a noun and a column a verb."""
    random = np.random.default_rng([options.seed, run])
    verbs, nouns = (random.random((size, options.classes), np.float32) for size in (by_noun.width, by_noun.height))
    verbs += _LEAST
    nouns += _LEAST
    cells = (by_noun.bounds, by_noun.columns, by_noun.values.astype(np.float32))
    blocks = _even_blocks(by_noun)
    stage = f"PLSI, run {run + 1} of {options.runs}"
    for done in range(options.rounds):
        workers.progress(stage, done, options.rounds)
        # P(z | v, n) goes as P(z) (P(v | z) P(n | z))^beta. What depends on z alone is put on the verbs' side.
        mass = verbs.sum(axis=0, dtype=np.float64)
        scale = (mass / mass.mean()) ** (1 - 2 * options.beta)
        tempered = verbs ** np.float32(options.beta) * scale.astype(np.float32)
        verbs = np.full_like(verbs, _LEAST)
        for part in workers.map(None, _round, blocks, cells, tempered, nouns, options.beta):
            verbs += part
    return Model(verbs, nouns)


def _even_blocks(matrix: Matrix) -> list[slice]:
    """Ranges of rows with about as many cells each."""
    count = min(_BLOCKS, len(matrix.values) // _LEAST_BLOCK_CELLS + 1)
    starts = np.searchsorted(matrix.bounds, np.arange(count) * len(matrix.values) // count).tolist()
    return list(map(slice, starts, [*starts[1:], matrix.height]))


def _round(rows: slice, cells: Sparse, tempered_verbs: Floats, nouns: Floats, beta: float) -> Floats:
    """Replace these nouns' expected counts, and return their part of the verbs'."""
    # numpy vectorises log and exp on every processor, and power only on some.
    tempered = np.log(nouns[rows], out=nouns[rows])
    tempered *= np.float32(beta)
    np.exp(tempered, out=tempered)
    verbs = np.zeros_like(tempered_verbs)
    compiled(_expect)(rows.start, rows.stop, cells, tempered_verbs, nouns, verbs)
    verbs *= tempered_verbs
    return verbs


@kernel(allocates=True, checked=False, reorders=True)
def _expect(first: int, end: int, cells: Sparse, tempered_verbs: Floats, nouns: Floats, verb_sums: Floats) -> None:
    """The E and M steps in one pass, so that P(z | v, n) is never held for more than one pair."""
    bounds, verbs, counts = cells
    classes = nouns.shape[1]
    noun_sums = np.empty(classes, np.float32)
    for noun in range(first, end):
        noun_sums[:] = 0
        for cell in range(bounds[noun], bounds[noun + 1]):
            verb = verbs[cell]
            total = np.float32(0)
            for z in range(classes):
                total += tempered_verbs[verb, z] * nouns[noun, z]
            share = counts[cell] / total
            for z in range(classes):
                noun_sums[z] += share * tempered_verbs[verb, z]
            for z in range(classes):
                verb_sums[verb, z] += share * nouns[noun, z]
        for z in range(classes):
            nouns[noun, z] = nouns[noun, z] * noun_sums[z] + _LEAST
