"""A stored view, and the vector and cluster that it gives to any string."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from substrindex.arguments import whole_number
from substrindex.arrays import Floats, Ints, unit_rows
from substrindex.corpus.alphabet import UNSEEN
from substrindex.embedding.contexts import Surroundings
from substrindex.embedding.hierarchy import coarsen
from substrindex.embedding.kmeans import nearest
from substrindex.embedding.pieces import Spellings
from substrindex.embedding.projection import ContextModel, Embedding, SpellingModel
from substrindex.embedding.sparse import Rows, multiply
from substrindex.query.checks import finite
from substrindex.query.records import origin_number
from substrindex.query.stored_text import StoredText
from substrindex.runtime.kernels import fastest, kernel
from substrindex.runtime.workers import slices
from substrindex.suffixes.groups import NO_GROUP, Ranges
from substrindex.suffixes.tree import Tree, search_all, walk
from substrindex.words.segments import SegmentSequence

_MOST_OCCURRENCES = 256
_MOST_PIECES = 64
_PIECES_WEIGHT = {"char": 0.15, "word": 1.0}
"""What the vectors of the longest known pieces weigh in a composed vector, beside 1 for the spelling's."""


class Batch(NamedTuple):
    """Strings that have been searched for: string i is `symbols[starts[i]:starts[i] + ranges.lengths[i]]`."""

    symbols: Ints
    starts: Ints
    ranges: Ranges
    groups: Ints
    spell: Callable[[Ints], Spellings]
    """Gives the normalised code points of the strings with these numbers."""


def search_strings(text: StoredText, strings: list[str]) -> Batch:
    symbols, bounds = text.alphabet.encode_many(strings)
    ranges, groups = search_all(text.tree, symbols, bounds[:-1], bounds[1:])
    return Batch(
        symbols, bounds[:-1], ranges, groups, lambda rows: text.spellings_of([strings[i] for i in rows.tolist()])
    )


class StoredView:
    def __init__(self, text: StoredText, name: str) -> None:
        self.text, self.name = text, name
        self.settings = text.store.settings["views"][name]
        self.vectors: Floats = self.array("vectors")
        """In cluster order. `rows` and `groups` lead from groups to rows and back."""
        self.centroids: Floats = self.array("centroids")
        self.rows, self.groups, self.labels = self.array("rows"), self.array("groups"), self.array("labels")
        self.shelves, self.splits = self.array("shelves"), self.array("splits")
        self.unknown_cluster = len(self.centroids)

    def array(self, name: str) -> Ints:
        return self.text.store[f"views/{self.name}/{name}"]

    @cached_property
    def embedding(self) -> Embedding:
        tree, store, settings = self.text.tree, self.text.store, self.settings
        segments = SegmentSequence(*(store[f"segments/{name}"] for name in SegmentSequence._fields))
        around = Surroundings(tree.text, tree.suffixes, segments, self.array("parts"), self.array("part_at"))
        block_weights = self.array("block_weights") if f"views/{self.name}/block_weights" in store else None
        occurrences = min(settings["occurrences"], _MOST_OCCURRENCES)
        contexts = ContextModel(around, self.array("layout"), occurrences, self.array("shares"), block_weights)
        spelling = None
        if "spelling_weight" in settings:
            pieces = self.array("piece_table"), self.array("piece_vectors")
            spelling = SpellingModel(*pieces, settings["longest_inner"], settings["spelling_weight"])
        return Embedding(contexts, self.array("projection"), self.array("mean"), spelling)

    def checked_cut(self, clusters: int | None) -> int:
        """How many clusters to cut the tree into. None asks for them all."""
        return self.unknown_cluster if clusters is None else whole_number(clusters, "clusters", 1, self.unknown_cluster)

    def coarsened(self, ids: Ints, clusters: int | None) -> Ints:
        return ids if clusters is None else coarsen(self.splits, self.checked_cut(clusters)).take(ids)

    def stored_vectors(self, groups: Ints) -> Floats:
        return self.vectors.take(self.rows.take(groups), axis=0)

    def vectors_of(self, batch: Batch) -> Floats:
        vectors = self.stored_vectors(batch.groups)
        (others,) = (batch.groups == NO_GROUP).nonzero()
        if len(others):
            vectors[others] = self._compute(batch, others)
        return finite(vectors)

    def clusters_of(self, batch: Batch) -> Ints:
        clusters = self.labels.take(batch.groups)
        (others,) = (batch.groups == NO_GROUP).nonzero()
        if len(others):
            clusters[others] = self.classify(finite(self._compute(batch, others)))
        return clusters

    def classify(self, vectors: Floats) -> Ints:
        nearest_ones = [nearest(vectors[block], self.centroids) for block in slices(len(vectors), 512)]
        return np.where(vectors.any(axis=1), np.concatenate(nearest_ones), self.unknown_cluster)

    def origins_of(self, batch: Batch, clusters: Ints) -> Ints:
        is_known = clusters != self.unknown_cluster
        origins: Ints = origin_number(batch.groups != NO_GROUP, batch.ranges.counts > 0, is_known)
        return origins

    def project(self, ranges: Ranges, spell: Callable[[], Spellings]) -> Floats:
        """The vectors of strings that occur, from their contexts and spellings."""
        embedding = self.embedding
        return embedding.smooth(embedding.project(embedding.contexts.count(ranges)), ranges.counts, spell)

    def _compute(self, batch: Batch, rows: Ints) -> Floats:
        vectors = np.empty((len(rows), self.vectors.shape[1]), np.float32)
        occurs = batch.ranges.counts[rows] > 0
        if occurs.any():
            vectors[occurs] = self.project(batch.ranges.select(rows[occurs]), lambda: batch.spell(rows[occurs]))
        if not occurs.all():
            vectors[~occurs] = self._compose(batch, rows[~occurs])
        return vectors

    def _compose(self, batch: Batch, rows: Ints) -> Floats:
        starts, lengths = batch.starts[rows], batch.ranges.lengths[rows]
        bounds = np.zeros(len(rows) + 1, np.int64)
        spans = np.empty((2, np.minimum(lengths, _MOST_PIECES).sum()), np.int64)
        fastest(_longest_pieces, 20 * spans.size)(self.text.tree, batch.symbols, starts, lengths, bounds, spans)
        pieces, groups = search_all(self.text.tree, batch.symbols, spans[0, : bounds[-1]], spans[1, : bounds[-1]])

        stored = groups != NO_GROUP
        weights = pieces.lengths.astype(np.float32)
        vectors = multiply(Rows(bounds, self.rows.take(groups), weights * stored), self.vectors)
        if not stored.all():  # Rare symbols, and pieces below the minimum length.
            keys = pieces.firsts[~stored] * (self.text.tree.max_length + 1) + pieces.lengths[~stored]
            _, distinct, inverse = np.unique(keys, return_index=True, return_inverse=True)
            projected = self.embedding.project(
                self.embedding.contexts.count(pieces.select(np.flatnonzero(~stored)[distinct]))
            )
            columns = np.zeros(len(groups), np.int32)
            columns[~stored] = inverse
            vectors += multiply(Rows(bounds, columns, weights * ~stored), projected)
        unit_rows(vectors, _PIECES_WEIGHT[self.text.alphabet.unit])
        if self.embedding.spelling:
            vectors += self.embedding.spelling.predict(batch.spell(rows), 1)
        vectors[~vectors.any(axis=1) & (np.diff(bounds) > 0), 0] = 1  # Known pieces with nothing to say.
        return unit_rows(vectors)


@kernel()
def _longest_pieces(tree: Tree, symbols: Ints, starts: Ints, lengths: Ints, bounds: Ints, spans: Ints) -> None:
    """The longest frequent piece from each start, or the symbol there, unless it lies within an earlier piece."""
    used = 0
    for row in range(len(starts)):
        at, end, covered = starts[row], starts[row] + lengths[row], 0
        stride = (lengths[row] + _MOST_PIECES - 1) // _MOST_PIECES
        while at < end:
            if symbols[at] == UNSEEN:
                at += 1
                continue
            reach = at + max(walk(tree, symbols, at, end)[1], 1)
            if reach > covered:
                spans[0, used], spans[1, used], covered = at, reach, reach
                used += 1
            at += stride
        bounds[row + 1] = used
