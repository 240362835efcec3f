"""A view of a model, where a string with no group may still have a sketch."""

import numpy as np

from substrindex.arrays import Floats, Ints
from substrindex.embedding.sketches import corrected, hashes_of
from substrindex.index.model import load_sketches
from substrindex.query.checks import finite
from substrindex.query.stored_text import StoredText
from substrindex.query.stored_view import Batch, StoredView


class ModelView(StoredView):
    def __init__(self, text: StoredText, name: str) -> None:
        super().__init__(text, name)
        self._hashes, self._sketches = load_sketches(text.store, name)

    def computed_vectors(self, batch: Batch, rows: Ints) -> Floats:
        vectors, (found, places) = super().computed_vectors(batch, rows), self._sketched(batch, rows)
        if len(found):
            vectors[found] = corrected(vectors[found], self._sketches, places)
        return vectors

    def computed_clusters(self, batch: Batch, rows: Ints) -> Ints:
        clusters = self.classify(finite(super().computed_vectors(batch, rows)))
        found, places = self._sketched(batch, rows)
        clusters[found] = self._sketches.labels[places]
        return clusters

    def _sketched(self, batch: Batch, rows: Ints) -> tuple[Ints, Ints]:
        """Which of the rows have a sketch, and where."""
        hashes = hashes_of(batch.spell(rows))
        places = self._hashes.searchsorted(hashes)
        found = np.flatnonzero(places < len(self._hashes))
        found = found[self._hashes[places[found]] == hashes[found]]
        return found, places[found]
