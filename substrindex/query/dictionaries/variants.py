"""The ways that one thing is written: pairs of strings, by a logistic sum of the evidence on each."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from substrindex.arrays import Array, Ints, logistic
from substrindex.query.corpus.memos import remembered
from substrindex.query.dictionaries.occurrences import are_whole, examples, sample_starts, typical_starts
from substrindex.query.dictionaries.pairs import pairs_of
from substrindex.query.dictionaries.records import Variant
from substrindex.query.dictionaries.rewrites import differences_of
from substrindex.query.dictionaries.spellings import rewrite_of, spelling_of
from substrindex.query.dictionaries.variant_weights import RELATIONS, WEIGHTS
from substrindex.query.dictionaries.vocabulary import Vocabulary, vocabulary_of
from substrindex.query.stored_text import StoredText
from substrindex.query.stored_view import StoredView
from substrindex.runtime.kernels import always_compiling

_LEAST_ODDS = -3.5
"""On a log scale."""
_OFFSET_VARIANCE = 2
_FEWEST_STRINGS = 12


class Evidence(NamedTuple):
    vocabulary: Vocabulary
    commoner: Ints
    rarer: Ints
    relations: Array
    rewrites: Ints
    signs: dict[str, Array]

    def strings(self, row: int) -> tuple[str, str]:
        return self.vocabulary.strings[self.commoner[row]], self.vocabulary.strings[self.rarer[row]]


def evidence_of(view: StoredView) -> Evidence | None:
    """None where the corpus has too few words to tell a near pair from any other."""
    return _evidence(view.text, view.name)


@remembered
@always_compiling()  # Even a small corpus takes millions of steps, in calls that each look too small to wait for.
def _evidence(text: StoredText, view: str) -> Evidence | None:
    vocabulary = vocabulary_of(text)
    if len(vocabulary.strings) < _FEWEST_STRINGS:
        return None
    spellings = list(map(spelling_of, vocabulary.strings))
    pairs = pairs_of(StoredView(text, view), vocabulary, spellings)
    relations, rewrites, signs = differences_of(pairs, spellings, vocabulary.function_words)
    return Evidence(vocabulary, pairs.commoner, pairs.rarer, relations, rewrites, pairs.signs | signs)


def ranked_variants(
    view: StoredView, k: int | None, kinds: list[str], min_count: int, decided: dict[tuple[str, ...], bool]
) -> list[Variant]:
    text, evidence = view.text, evidence_of(view)
    if evidence is None or not len(evidence.rarer):
        return []
    names, relations = np.unique(evidence.relations, return_inverse=True)
    odds = np.array([RELATIONS[name].odds for name in names])[relations]
    odds += sum(weight * evidence.signs[sign] for sign, weight in WEIGHTS.items())
    marks = {frozenset(map(text.as_stored, pair)): accepted for pair, accepted in decided.items()}
    verdicts = np.array(
        [marks.get(frozenset(evidence.strings(row)), np.nan) for row in range(len(odds))]
        if marks
        else np.full(len(odds), np.nan),
        float,
    )
    for sharing in (relations, evidence.rewrites):
        odds += _correction(odds, verdicts, sharing)
    counts = _counts_apart(evidence)
    is_wanted = np.array([not kinds or RELATIONS[name].kind in kinds for name in names])[relations]
    is_wanted &= np.isnan(verdicts) & (counts.min(axis=0) >= max(min_count, 1))
    order = np.argsort(-odds.round(4), kind="stable")
    listed = _distinct(evidence, order[(odds[order] >= _LEAST_ODDS) | ~np.isnan(verdicts[order])])
    rows = np.fromiter(islice((row for row in listed if is_wanted[row]), k), np.int64)
    return _records(text, evidence, rows, counts[:, rows], logistic(odds[rows]))


def _counts_apart(evidence: Evidence) -> Ints:
    """The two counts of each pair. That of サーバ is less the occurrences of サーバー, which hold it."""
    counts: Ints = evidence.vocabulary.found.counts[np.stack([evidence.commoner, evidence.rarer])].astype(np.int64)
    pairs = list(map(evidence.strings, range(counts.shape[1])))
    held = np.array([(other.count(one), one.count(other)) for one, other in pairs]).T
    return counts - held * counts[::-1]  # type: ignore[no-any-return]


def _records(text: StoredText, evidence: Evidence, rows: Ints, counts: Ints, scores: Array) -> list[Variant]:
    found, pairs = evidence.vocabulary.found, np.stack([evidence.commoner[rows], evidence.rarer[rows]])
    order = np.argsort(-counts, axis=0, kind="stable")
    usual, variant = map(found.select, np.take_along_axis(pairs, order, 0))
    starts = typical_starts(text, sample_starts(text, variant.firsts, variant.counts), variant.lengths)
    for at, (longer, shorter) in enumerate(zip(usual.strings(text), variant.strings(text), strict=True)):
        if shorter in longer:
            covered = text.positions(usual.firsts[at], usual.counts[at]) + longer.find(shorter)
            apart = np.setdiff1d(text.positions(variant.firsts[at], variant.counts[at]), covered).astype(np.int64)
            starts[at] = apart[are_whole(text, apart, variant.lengths[at]).argmax()]
    kinds = [RELATIONS[name].kind for name in evidence.relations[rows]]
    figures = scores.round(3).tolist(), *np.take_along_axis(counts, order, 0).tolist()
    shown = examples(text, starts, starts + variant.lengths)
    return list(map(Variant, usual.shown(text), variant.shown(text), kinds, *figures, shown))


def _correction(odds: Array, verdicts: Array, sharing: Ints) -> Array:
    """One Newton step on an offset for each number in `sharing`, toward the decisions on its pairs."""
    chances, is_decided = logistic(odds).clip(0.1, 0.9), ~np.isnan(verdicts)
    errors = np.bincount(sharing, np.nan_to_num(verdicts - chances))
    weights = np.bincount(sharing, is_decided * chances * (1 - chances))
    offsets: Array = errors / (weights + 1 / _OFFSET_VARIANCE)
    return offsets[sharing]


def _distinct(evidence: Evidence, rows: Ints) -> Iterator[int]:
    """Leaves out two phrases that are a listed pair with the same added to both: 子供の頃 and 子どもの頃."""
    listed = {frozenset(evidence.strings(row)) for row in rows.tolist()}
    is_word = evidence.vocabulary.is_word
    for row in rows.tolist():
        one, other = evidence.strings(row)
        _, _, before, after = rewrite_of(one, other)
        trims = ((start, end) for start in range(before + 1) for end in range(after + 1) if start or end)
        cores = (frozenset((one[start : len(one) - end], other[start : len(other) - end])) for start, end in trims)
        if (is_word[evidence.commoner[row]] and is_word[evidence.rarer[row]]) or listed.isdisjoint(cores):
            yield row
