"""The corpus's words and phrases, the most term-like first."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from substrindex.arrays import Array, Ints, bounds_of, largest
from substrindex.errors import OptionError
from substrindex.query.batches import count_all
from substrindex.query.checks import finite
from substrindex.query.dictionaries.steering import taste
from substrindex.query.records import Term
from substrindex.query.stored_text import StoredText
from substrindex.query.stored_view import StoredView, search_strings
from substrindex.runtime.workers import slices
from substrindex.words.termhood import COUNT_WEIGHT, NO_TERM

_EXAMPLE_WIDTH = {"char": 16, "word": 8}
_COMPARED_WEIGHT = 3
_TASTE_WEIGHT = 3
_DESCRIBED_AT_ONCE = 256
_DOUBT = 5
"""A cluster's mean is drawn toward zero as if it had this many more members."""


class Narrowing(NamedTuple):
    exclude: list[str]
    cluster: int | None
    min_count: int
    min_length: int
    decided: dict[str, bool]


def ranked_terms(view: StoredView, k: int | None, narrowing: Narrowing, against: StoredText | None) -> list[Term]:
    text = view.text
    text.store.check(*text.phrases, *text.groups, text.termhood, view.labels)
    groups, scores = _rated_groups(text)
    kept = (text.groups.counts[groups] >= narrowing.min_count) & (text.phrases.lengths[groups] >= narrowing.min_length)
    if narrowing.cluster is not None:
        kept &= view.labels[groups] == narrowing.cluster
    groups, scores = groups[kept], scores[kept]
    if against is not None:
        scores = scores + _COMPARED_WEIGHT * _excess(text, groups, against)
    if narrowing.decided:
        vectors = view.vectors_of(search_strings(text, list(narrowing.decided)))
        liked = taste(vectors, np.array(list(narrowing.decided.values())))
        scores = scores + _TASTE_WEIGHT * np.einsum("ij,j->i", view.stored_vectors(groups), liked).clip(-1, 1)
    known = set(map(text.as_stored, [*narrowing.exclude, *narrowing.decided]))
    best = largest(scores, len(scores) if k is None else k + len(known))
    if known:
        best = best[np.array([string not in known for string in text.spell(groups[best])], bool)][:k]
    blocks = (best[block] for block in slices(len(best), _DESCRIBED_AT_ONCE))
    return [term for rows in blocks for term in _described(view, groups[rows], scores[rows])]


def _rated_groups(text: StoredText) -> tuple[Ints, Array]:
    """The groups whose phrases may be terms, and their scores.

    A phrase is also judged by its company: a verb looks like a term now and then, but its whole cluster does not.
    """
    views, termhood = text.settings.views, text.termhood
    groups = np.flatnonzero(termhood != NO_TERM)
    scores = termhood[groups]
    view = StoredView(text, "adjacent" if "adjacent" in views else next(iter(views)))
    text.store.check(view.labels)
    clusters = view.labels[groups]
    merits = scores - COUNT_WEIGHT * np.log(text.groups.counts[groups])
    merits -= merits.sum() / max(len(merits), 1)
    scores += (np.bincount(clusters, merits) / (np.bincount(clusters) + _DOUBT))[clusters]
    return groups, finite(scores, -2 * NO_TERM)


def _excess(text: StoredText, groups: Ints, other: StoredText) -> Array:
    """The log of each phrase's rate here over its rate there, less its standard error, so that rare ones need more."""
    if other.alphabet.unit != text.alphabet.unit:
        raise OptionError(f"{other.store.path} counts by another --unit; compare two indexes of one unit")
    here = text.groups.counts[groups]
    there = count_all(other, text.spell(groups))
    scale = len(text.tree.suffixes) / len(other.tree.suffixes)
    # One pseudo-occurrence in the smaller corpus, and as many as match it in the larger.
    ratio = (here + max(scale, 1)) / (there * scale + max(scale, 1))
    excess: Array = np.log(ratio) - np.sqrt(1 / here + 1 / (there + 1))
    return excess


def _described(view: StoredView, groups: Ints, scores: Array) -> Iterator[Term]:
    text = view.text
    firsts, counts = text.groups.firsts[groups], text.groups.counts[groups]
    # The middle of the suffix range has a usual continuation.
    starts = text.tree.suffixes[firsts + counts // 2] + text.phrases.offsets[groups]
    ends = starts + text.phrases.lengths[groups]
    _, lows, highs = text.windows(starts, ends, _EXAMPLE_WIDTH[text.alphabet.unit])
    strings = text.decode_all(starts, ends)
    columns = scores.astype(float).round(3), counts, _document_counts(text, firsts, counts), view.labels[groups]
    examples = map(_line_with, text.decode_all(lows, highs), strings)
    return map(Term, strings, *(column.tolist() for column in columns), examples)


def _line_with(passage: str, string: str) -> str:
    if "\n" not in passage:
        return passage.strip()
    return max((line for line in passage.split("\n") if string in line), key=len, default=passage).strip()


def _document_counts(text: StoredText, firsts: Ints, counts: Ints) -> Ints:
    """In how many documents each suffix range lies."""
    positions = [np.sort(text.positions(*each)) for each in zip(firsts.tolist(), counts.tolist(), strict=True)]
    is_new = np.diff(text.documents_at(np.concatenate(positions)), prepend=-1) != 0
    starts = bounds_of(counts)[:-1]
    is_new[starts] = True
    documents: Ints = np.add.reduceat(is_new, starts, dtype=np.int64)
    return documents
