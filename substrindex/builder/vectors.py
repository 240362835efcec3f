"""The vectors and features that a fitted embedding gives to groups."""

from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from substrindex.arrays import Floats, Ints
from substrindex.builder.analysis import Analysis
from substrindex.builder.blocks import BLOCK_ROWS, over_contexts
from substrindex.embedding.contexts import (
    FEATURES,
    top_features,
)
from substrindex.embedding.projection import ContextModel, Embedding
from substrindex.runtime.workers import Workers, slices
from substrindex.suffixes.groups import Ranges


class Embedded(NamedTuple):
    """One row for each group."""

    vectors: Floats
    feature_columns: Ints
    feature_counts: Ints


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


def project_groups(analysis: Analysis, groups: Ints, embedding: Embedding, stage: str, workers: Workers) -> Embedded:
    ranges = analysis.groups.select(groups)
    types = np.min_scalar_type(len(embedding.projection)), feature_count_type(ranges, embedding.contexts.occurrences)
    none = Embedded(embedding.projection[:0], *(np.zeros((0, FEATURES), each) for each in types))
    parts = over_contexts(stage, _describe, ranges, embedding.contexts, workers, embedding)
    return Embedded(*workers.space.join_columns(chain([none], parts), len(groups)))


def feature_count_type(groups: Ranges, occurrences: int) -> np.dtype[Any]:
    """No window holds a context more than 16 times."""
    return np.min_scalar_type(16 * min(int(groups.counts.max(initial=0)), occurrences))


def _describe(block: slice, strings: Ranges, contexts: ContextModel, embedding: Embedding) -> Embedded:
    counted = contexts.count(strings.select(block))
    return Embedded(embedding.project(counted), *top_features(counted, contexts.layout, contexts.shares))
