"""The corpus's words and phrases, the most term-like first."""

from collections.abc import Iterator
from contextlib import nullcontext
from typing import NamedTuple

import numpy as np

from substrindex.arguments import PLENTY
from substrindex.arrays import Array, Ints, bounds_of, largest
from substrindex.errors import OptionError
from substrindex.query.batches import count_all
from substrindex.query.dictionaries.candidates import (
    Candidates,
    loanword_candidates,
    phrase_candidates,
    word_candidates,
)
from substrindex.query.dictionaries.occurrences import examples, sample_starts, typical_starts
from substrindex.query.dictionaries.steering import taste
from substrindex.query.records import Term
from substrindex.query.stored_text import StoredText
from substrindex.query.stored_view import StoredView, search_strings
from substrindex.runtime.kernels import always_compiling
from substrindex.runtime.workers import slices

_COMPARED_WEIGHT = 3
_TASTE_WEIGHT = 3
_AT_ONCE = 1024
_MOST_INTERPRETED = 8192


class Narrowing(NamedTuple):
    exclude: list[str]
    cluster: int | None
    min_count: int
    min_length: int
    decided: dict[str, bool]


def ranked_candidates(view: StoredView, k: int | None, narrowing: Narrowing, against: StoredText | None) -> Candidates:
    """The best k, in order."""
    text = view.text
    text.store.check(view.labels)
    known = set(map(text.as_stored, [*narrowing.exclude, *narrowing.decided]))
    wanted = PLENTY if k is None else k + len(known)

    def rated(found: Candidates) -> Candidates:
        found = found.select((found.counts >= narrowing.min_count) & (found.lengths >= narrowing.min_length))
        if narrowing.cluster is not None:
            found = found.select(found.clusters(view) == narrowing.cluster)
        if against is not None:
            found = found._replace(scores=found.scores + _COMPARED_WEIGHT * _excess(text, found, against))
        return _steered(view, found, narrowing.decided) if narrowing.decided else found

    found = rated(phrases := phrase_candidates(text))
    # A rare word has to be searched for, and its vector computed, so those that cannot reach the list are spared.
    is_full = 0 < wanted <= len(found.scores) and against is None
    least = (
        np.partition(found.scores, -wanted)[-wanted] - _TASTE_WEIGHT * bool(narrowing.decided) if is_full else -np.inf
    )
    found = found.joined(rated(word_candidates(text, least).joined(loanword_candidates(text, phrases, least))))
    found = found.select(largest(found.scores, wanted))
    if known:
        found = found.select(np.array([string not in known for string in found.strings(text)], bool))
    return found.select(slice(k))


def _steered(view: StoredView, found: Candidates, decided: dict[str, bool]) -> Candidates:
    liked = taste(view.vectors_of(search_strings(view.text, list(decided))), np.array(list(decided.values())))
    scores = found.scores.copy()
    for block in slices(len(scores), 16 * _AT_ONCE):
        scores[block] += _TASTE_WEIGHT * np.einsum("ij,j->i", found.select(block).vectors(view), liked).clip(-1, 1)
    return found._replace(scores=scores)


def _excess(text: StoredText, found: Candidates, other: StoredText) -> Array:
    """The log of each phrase's rate here over its rate there, less its standard error, so that rare ones need more."""
    if other.alphabet.unit != text.alphabet.unit:
        raise OptionError(f"{other.store.path} counts by another --unit; compare two indexes of one unit")
    here, there = found.counts, count_all(other, found.strings(text))
    scale = len(text.tree.suffixes) / len(other.tree.suffixes)
    # One pseudo-occurrence in the smaller corpus, and as many as match it in the larger.
    ratio = (here + max(scale, 1)) / (there * scale + max(scale, 1))
    excess: Array = np.log(ratio) - np.sqrt(1 / here + 1 / (there + 1))
    return excess


def described(view: StoredView, found: Candidates) -> list[Term]:
    # Each block may look too small to wait for the compiler, though a long list is not.
    with always_compiling() if len(found.scores) > _MOST_INTERPRETED else nullcontext():
        return [term for block in slices(len(found.scores), _AT_ONCE) for term in _terms(view, found.select(block))]


def _terms(view: StoredView, found: Candidates) -> Iterator[Term]:
    text = view.text
    samples = sample_starts(text, found.firsts, found.counts) + found.offsets[:, None]
    starts = typical_starts(text, samples, found.lengths)
    documents = _document_counts(text, found.firsts, found.counts)
    columns = found.scores.astype(float).round(3), found.counts, documents, found.clusters(view)
    shown = examples(text, starts, starts + found.lengths)
    return map(Term, found.shown(text), *(column.tolist() for column in columns), shown)


def _document_counts(text: StoredText, firsts: Ints, counts: Ints) -> Ints:
    """In how many documents each suffix range lies."""
    positions = [np.sort(text.positions(*each)) for each in zip(firsts.tolist(), counts.tolist(), strict=True)]
    is_new = np.diff(text.documents_at(np.concatenate(positions)), prepend=-1) != 0
    starts = bounds_of(counts)[:-1]
    is_new[starts] = True
    documents: Ints = np.add.reduceat(is_new, starts, dtype=np.int64)
    return documents
