"""The words and phrases that may be terms, with their scores."""

from typing import NamedTuple

import numpy as np

from substrindex.arrays import Array, Floats, Ints
from substrindex.corpus.kinds import ATTACHED, KATAKANA, SCRIPT
from substrindex.query.checks import finite
from substrindex.query.stored_text import StoredText
from substrindex.query.stored_view import StoredView, search_strings
from substrindex.suffixes.groups import NO_GROUP
from substrindex.suffixes.tree import search_all
from substrindex.words.sequence import NO_TERM

_SHORTEST_RUN, _LONGEST_RUN, _MOST_RUNS = 3, 32, 9
_RUN_DOUBT = 1.0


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


def loanword_candidates(text: StoredText, phrases: Candidates, least_score: float) -> Candidates:
    """The rare runs of katakana that are not listed otherwise. The word model cuts those that it has seen too seldom.

    Each is scored as a phrase in katakana usually is at its count, less a doubt.
    """
    in_katakana = phrases.select(text.kinds[text.tree.text[phrases.spans(text)[0]]] & SCRIPT == KATAKANA)
    merits = in_katakana.scores - np.log(in_katakana.counts)
    merit = (np.median(merits) if len(merits) else 0) - _RUN_DOUBT
    is_katakana = text.kinds & SCRIPT == KATAKANA
    if merit + np.log(_MOST_RUNS) < least_score or not is_katakana.any():
        return phrases.select(slice(0))
    edges = np.flatnonzero(np.diff(is_katakana[text.tree.text])) + 1
    starts, ends = edges[::2], edges[1::2]
    fit = (ends - starts >= _SHORTEST_RUN) & (ends - starts <= _LONGEST_RUN)
    fit &= text.kinds[text.tree.text[starts]] & ATTACHED == 0
    ranges, groups = search_all(text.tree, text.tree.text, starts[fit], ends[fit])
    found = Candidates(ranges.firsts, ranges.counts, 0 * groups, ranges.lengths, groups, 0 * groups)
    _, rows, runs = np.unique(_keys(found), return_index=True, return_counts=True)
    found = found.select(rows)._replace(scores=(np.log(runs) + merit).astype(np.float32))
    is_phrase = (text.termhood[found.groups] != NO_TERM) & (text.phrases.lengths[found.groups] == found.lengths)
    is_listed = (is_phrase & (found.groups != NO_GROUP)) | np.isin(_keys(found), _keys(word_candidates(text, -np.inf)))
    return found.select((runs > 1) & (runs <= _MOST_RUNS) & ~is_listed)


def _keys(found: Candidates) -> Ints:
    keys: Ints = found.firsts.astype(np.int64) << 16 | found.lengths
    return keys
