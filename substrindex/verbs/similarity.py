"""Each verb's nearest verbs by the nouns that they share."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from substrindex.arrays import Array, Floats, Ints
from substrindex.runtime.kernels import compiled, kernel
from substrindex.runtime.workers import Workers, slices
from substrindex.verbs.matrix import Matrix
from substrindex.verbs.options import Options
from substrindex.verbs.weights import associations, unit_length, without_heavy_words

if TYPE_CHECKING:
    from scipy.sparse import csr_array

NEIGHBORS = 20
LEAST_SHARED = 3
"""Verbs that share fewer nouns may do so by chance, or in one idiom."""
_CLOSE = 3
"""So many neighbors may be true synonyms; the rest show how close a verb comes to others by chance."""
_LEAST_BACKGROUND = 0.05
"""About the lowest that a large table gives. In a small one it can be 0."""
_HALF_TRUSTED_NOUNS = 15

Sparse = tuple[Ints, Ints, Array]


@dataclass(frozen=True)
class Neighbors:
    """A row a verb, nearest first. A row with too few neighbors ends in verb -1 with cosine 0."""

    verbs: Ints
    cosines: Floats

    def standing_out(self) -> Array:
        """Each cosine over the two verbs' backgrounds: what they reach with verbs of no special relation."""
        background = np.maximum(self.cosines[:, _CLOSE:NEIGHBORS].mean(axis=1), _LEAST_BACKGROUND)
        return np.asarray(self.cosines / np.sqrt(background[:, None] * background[self.verbs]))


def profiles_of(matrix: "csr_array", options: Options) -> Matrix:
    """Each verb's typical nouns as a unit row, so that the product of two rows is a cosine."""
    typical = without_heavy_words(associations(matrix), options.max_verb_links, options.max_noun_links)
    return Matrix.of(unit_length(typical))


def trust(profiles: Matrix) -> Array:
    """From 0 to 1 for each verb: the cosines of a verb with few nouns are mostly luck."""
    nouns = np.diff(profiles.bounds)
    return np.asarray(nouns / (nouns + _HALF_TRUSTED_NOUNS))


def nearest_by_cosine(profiles: Matrix, among: "csr_array", count: int, workers: Workers) -> Neighbors:
    """The nearest rows of `among` to each row of `profiles`. Both number their verbs alike."""
    found = Neighbors(np.full((profiles.height, count), -1, np.int32), np.zeros((profiles.height, count), np.float32))
    by_noun = Matrix.of(among.T)

    def fill(rows: slice) -> None:
        compiled(_nearest)(rows.start, profiles.arrays, by_noun.arrays, found.verbs[rows], found.cosines[rows])

    list(workers.map("Comparing verbs", fill, slices(profiles.height, 256)))
    return found


@kernel(allocates=True, checked=False)
def _nearest(first: int, by_verb: Sparse, by_noun: Sparse, verbs: Ints, cosines: Floats) -> None:
    verb_bounds, nouns, noun_weights = by_verb
    noun_bounds, takers, taker_weights = by_noun
    sums = np.zeros(len(verb_bounds) - 1, np.float32)
    for row in range(len(verbs)):
        verb = first + row
        if verb_bounds[verb] == verb_bounds[verb + 1]:
            continue
        sums[:] = 0
        for cell in range(verb_bounds[verb], verb_bounds[verb + 1]):
            for link in range(noun_bounds[nouns[cell]], noun_bounds[nouns[cell] + 1]):
                sums[takers[link]] += noun_weights[cell] * taker_weights[link]
        sums[verb] = 0
        keep_largest(sums, verbs[row], cosines[row])


@kernel(checked=False)
def keep_largest(values: Floats, places: Ints, kept: Floats) -> None:
    """Insert into `kept`, which descends, each value that beats its last, and the value's place into `places`."""
    last = len(kept) - 1
    for place in range(len(values)):
        if values[place] > kept[last]:
            slot = last
            while slot and kept[slot - 1] < values[place]:
                kept[slot], places[slot] = kept[slot - 1], places[slot - 1]
                slot -= 1
            kept[slot], places[slot] = values[place], place
