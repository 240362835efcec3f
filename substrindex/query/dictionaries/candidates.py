"""The words and phrases that may be terms, with their scores."""

from typing import NamedTuple

import numpy as np

from substrindex.arrays import Array, Floats, Ints
from substrindex.query.checks import finite
from substrindex.query.stored_text import StoredText
from substrindex.query.stored_view import StoredView, search_strings
from substrindex.suffixes.groups import NO_GROUP
from substrindex.words.sequence import NO_TERM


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

    def joined(self, other: "Candidates") -> "Candidates":
        return Candidates(*map(np.concatenate, zip(self, other, strict=True)))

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


def phrase_candidates(text: StoredText) -> Candidates:
    text.store.check(*text.phrases, *text.groups, text.termhood)
    groups = np.flatnonzero(text.termhood != NO_TERM)
    columns = text.groups.firsts, text.groups.counts, text.phrases.offsets, text.phrases.lengths
    firsts, counts, offsets, lengths = (column[groups] for column in columns)
    return Candidates(firsts, counts, offsets, lengths, groups, finite(text.termhood[groups], -2 * NO_TERM))


def word_candidates(text: StoredText, least_score: float) -> Candidates:
    """Those that are no group's phrase: the rare ones, and some of the user's own."""
    words = text.words
    text.store.check(words.termhood, words.examples)
    numbers = np.flatnonzero((words.termhood != NO_TERM) & (words.termhood >= least_score))
    starts, lengths = words.examples[numbers].T
    found = candidates_named(text, text.decode_all(starts, starts + lengths))
    return found._replace(scores=finite(words.termhood[numbers], -2 * NO_TERM))
