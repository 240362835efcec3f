"""A fitted view as a function from strings to vectors. Builds and queries both go through it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from substrindex.arrays import Floats, Ints, unit_rows, zero_rows
from substrindex.embedding.contexts import Surroundings, count_contexts, raw_rows, weighted_rows
from substrindex.embedding.pieces import Spellings, sum_pieces
from substrindex.embedding.sparse import Rows, multiply
from substrindex.suffixes.groups import Ranges
from substrindex.words.occurrences import LEAST_OWN, own_occurrences

_HALF_TRUSTED = 10
"""Contexts weigh sqrt(count / (count + this)) against the spelling, so that a rare string leans on its pieces."""


@dataclass(frozen=True)
class ContextModel:
    """From suffix ranges to rows of X."""

    around: Surroundings
    layout: Ints
    occurrences: int
    shares: Floats
    block_weights: Floats | None
    """None for raw counts."""
    kinds: Ints | None = None
    """With the kind of each symbol, a string that is a word is counted only where it is one."""

    @cached_property
    def _rarities(self) -> Floats:
        return np.reciprocal(np.sqrt(self.shares))

    def count(self, strings: Ranges) -> Rows:
        around = self.around
        if self.kinds is not None and strings.counts.max(initial=0) > LEAST_OWN:
            own, strings = own_occurrences(
                around.text, around.suffixes, self.kinds, around.words, strings, self.occurrences
            )
            around = around._replace(suffixes=own)
        return count_contexts(around, self.layout, strings, self.occurrences)

    def rows(self, counted: Rows) -> Rows:
        if self.block_weights is None:
            return raw_rows(counted, self.layout)
        return weighted_rows(counted, self._rarities, self.block_weights)


@dataclass(frozen=True)
class SpellingModel:
    table: Ints
    vectors: Floats
    longest_inner: int
    weight: float
    """How much it adds to the contexts of a string that occurs."""

    def predict(self, spellings: Spellings, length: float) -> Floats:
        """Rows of the given length, or zero where no piece is known."""
        return unit_rows(sum_pieces(spellings, self.longest_inner, self.table, self.vectors), length)


@dataclass(frozen=True)
class Embedding:
    contexts: ContextModel
    projection: Floats
    mean: Floats
    spelling: SpellingModel | None = None

    def project(self, counted: Rows) -> Floats:
        """The unit vectors of the contexts alone, or zero where the fit saw none of them."""
        vectors = multiply(self.contexts.rows(counted), self.projection)
        unseen = zero_rows(vectors)
        vectors -= self.mean
        if len(unseen):
            vectors[unseen] = 0
        return unit_rows(vectors)

    def smooth(self, vectors: Floats, counts: Ints, spell: Callable[[], Spellings]) -> Floats:
        """Add what the spelling predicts to projected vectors, in place. A row comes out with length 1 or 0."""
        if self.spelling and self.spelling.weight:
            vectors *= np.sqrt(counts / (counts + _HALF_TRUSTED)).astype(np.float32)[:, None]
            vectors += self.spelling.predict(spell(), self.spelling.weight)
            unit_rows(vectors)
        return vectors
