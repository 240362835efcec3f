"""The vectors that a fitted embedding gives to groups."""

from collections.abc import Iterator
from dataclasses import replace
from typing import cast

import numpy as np

from substrindex.arrays import Floats, Ints
from substrindex.builder.analysis import Analysis
from substrindex.builder.blocks import BLOCK_ROWS, over_contexts
from substrindex.embedding.projection import ContextModel, Embedding
from substrindex.embedding.quantization import to_bytes
from substrindex.runtime.workers import Workers, slices
from substrindex.suffixes.groups import Ranges
from substrindex.suffixes.tree import search_all
from substrindex.words.wholeness import LOOSE_LEFT, LOOSE_RIGHT

_FRAGMENT_COUNTS, _FRAGMENT_OCCURRENCES = (32, 100, 300), (6, 16, 40, 0)
"""Nine groups in ten are no whole phrase. Under each of these counts, only so many of their occurrences are read."""
_FEW_GROUPS = 60_000
"""With no more groups than this, there is time for them all."""


def smooth_groups(
    analysis: Analysis, groups: Ints, projected: Floats, embedding: Embedding, stage: str, workers: Workers
) -> None:
    """Turn the vectors of the groups' contexts into their final ones, in place."""

    def smooth(block: slice) -> None:
        some = groups[block]
        embedding.smooth(
            projected[block],
            analysis.groups.counts[some],
            lambda: analysis.speller(analysis.phrase_starts[some], analysis.phrases.lengths[some]),
        )

    # Sending the vectors to other machines and back would take longer than the work.
    list(workers.map(stage, smooth, slices(len(groups), BLOCK_ROWS)))


def project_groups(analysis: Analysis, groups: Ints, embedding: Embedding, stage: str, workers: Workers) -> Floats:
    contexts = embedding.contexts
    vectors = workers.space.zeros((len(groups), embedding.projection.shape[1]), np.float32)
    is_weighted = contexts.block_weights is not None
    efforts = _efforts(analysis, groups) if is_weighted else np.zeros(len(groups), np.int64)
    if is_weighted and isinstance(embedding.projection, np.ndarray):
        # As it is stored, with a quarter of the bytes to read.
        embedding = replace(embedding, projection=cast(Floats, to_bytes(embedding.projection)))
    for effort in np.unique(efforts).tolist():
        rows, done = np.flatnonzero(efforts == effort), 0
        thinned = replace(contexts, occurrences=effort, kinds=None) if effort else contexts
        strings = strings_of(analysis, groups[rows], is_weighted and not effort)
        for part in project_strings(strings, replace(embedding, contexts=thinned), stage, workers):
            vectors[rows[done : done + len(part)]] = part
            done += len(part)
    return vectors


def _efforts(analysis: Analysis, groups: Ints) -> Ints:
    """How many occurrences of each group are read; 0 for as many as the view allows, where it is a word."""
    phrases, counts = analysis.phrases, analysis.groups.counts[groups]
    is_fragment = phrases.wholeness[groups] == 0  # One that is ever a run of words may well be a word: 答える.
    is_loose = phrases.edges[groups] & (LOOSE_LEFT | LOOSE_RIGHT) > 0
    efforts: Ints = np.take(_FRAGMENT_OCCURRENCES, np.searchsorted(_FRAGMENT_COUNTS, counts, "right"))
    return np.where((is_fragment | is_loose) & (len(analysis.groups.counts) > _FEW_GROUPS), efforts, 0)


def strings_of(analysis: Analysis, groups: Ints, as_phrases: bool) -> Ranges:
    """The groups' representatives, or their phrases where they have any. Those occur in the same places."""
    strings = analysis.groups.select(groups)
    if as_phrases:
        tree, lengths = analysis.tree, analysis.phrases.lengths[groups]
        rows = np.flatnonzero((analysis.phrases.wholeness[groups] > 0) & (lengths < strings.lengths))
        starts = analysis.phrase_starts[groups[rows]].astype(np.int64)
        found, _ = search_all(tree, tree.text, starts, starts + lengths[rows])
        strings.firsts[rows], strings.counts[rows], strings.lengths[rows] = found
    return strings


def project_strings(strings: Ranges, embedding: Embedding, stage: str, workers: Workers) -> Iterator[Floats]:
    return over_contexts(stage, _project, strings, embedding.contexts, workers, embedding)


def _project(block: slice, strings: Ranges, contexts: ContextModel, embedding: Embedding) -> Floats:
    return embedding.project(contexts.count(strings.select(block)))
