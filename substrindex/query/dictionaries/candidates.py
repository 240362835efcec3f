"""The words and phrases that may be terms, with their scores."""

from typing import NamedTuple

import numpy as np

from substrindex.arrays import Array, Floats, Ints
from substrindex.query.checks import finite
from substrindex.query.stored_text import StoredText
from substrindex.query.stored_view import StoredView, search_strings
from substrindex.suffixes.groups import NO_GROUP
from substrindex.words.termhood import COUNT_WEIGHT, NO_TERM

_DOUBT = 5
"""A cluster's mean is drawn toward zero as if it had this many more members."""


class Candidates(NamedTuple):
    """Each string begins `offsets` symbols into the suffixes of its range."""

    firsts: Ints
    counts: Ints
    offsets: Ints
    lengths: Ints
    groups: Ints
    scores: Array

    def select(self, rows: Ints | slice) -> "Candidates":
        return Candidates(*(column[rows] for column in self))

    def spans(self, text: StoredText) -> tuple[Ints, Ints]:
        """Where one occurrence of each starts and ends."""
        starts = text.tree.suffixes[self.firsts].astype(np.int64) + self.offsets
        return starts, starts + self.lengths

    def strings(self, text: StoredText) -> list[str]:
        """As the index spells them."""
        return text.decode_all(*self.spans(text))

    def shown(self, text: StoredText) -> list[str]:
        """As the documents most often spell them."""
        return list(map(text.usual_in, *(column.tolist() for column in self[:4])))

    def vectors(self, view: StoredView) -> Floats:
        vectors, rare = view.stored_vectors(self.groups), np.flatnonzero(self.groups == NO_GROUP)
        if len(rare):
            vectors[rare] = view.vectors_of(search_strings(view.text, self.select(rare).strings(view.text)))
        return vectors

    def clusters(self, view: StoredView, vectors: Floats | None = None) -> Ints:
        clusters: Ints = view.labels[self.groups]
        if len(rare := np.flatnonzero(self.groups == NO_GROUP)):
            clusters[rare] = view.classify(self.select(rare).vectors(view) if vectors is None else vectors[rare])
        return clusters


def candidates_named(text: StoredText, strings: list[str]) -> Candidates:
    batch, zeros = search_strings(text, strings), np.zeros(len(strings), np.int64)
    return Candidates(batch.ranges.firsts, batch.ranges.counts, zeros, batch.ranges.lengths, batch.groups, zeros)


def candidates_of(text: StoredText) -> Candidates:
    return _phrases(text)


def _phrases(text: StoredText) -> Candidates:
    """A phrase is also judged by its company: a verb looks like a term now and then, but its whole cluster does not."""
    views, termhood = text.settings.views, text.termhood
    view = StoredView(text, "adjacent" if "adjacent" in views else next(iter(views)))
    text.store.check(*text.phrases, *text.groups, termhood, view.labels)
    groups = np.flatnonzero(termhood != NO_TERM)
    scores, clusters, counts = termhood[groups], view.labels[groups], text.groups.counts[groups]
    merits = scores - COUNT_WEIGHT * np.log(counts)
    merits -= merits.sum() / max(len(merits), 1)
    scores += (np.bincount(clusters, merits) / (np.bincount(clusters) + _DOUBT))[clusters]
    offsets, lengths = text.phrases.offsets[groups], text.phrases.lengths[groups]
    return Candidates(text.groups.firsts[groups], counts, offsets, lengths, groups, finite(scores, -2 * NO_TERM))
