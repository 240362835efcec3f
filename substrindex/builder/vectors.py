"""The vectors that a fitted embedding gives to groups."""

from collections.abc import Iterator
from itertools import chain

from substrindex.arrays import Floats, Ints
from substrindex.builder.analysis import Analysis
from substrindex.builder.blocks import BLOCK_ROWS, over_contexts
from substrindex.embedding.projection import ContextModel, Embedding
from substrindex.runtime.workers import Workers, slices
from substrindex.suffixes.groups import Ranges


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
    parts = project_strings(analysis.groups.select(groups), embedding, stage, workers)
    return workers.space.join(chain([embedding.projection[:0]], parts), len(groups))


def project_strings(strings: Ranges, embedding: Embedding, stage: str, workers: Workers) -> Iterator[Floats]:
    return over_contexts(stage, _project, strings, embedding.contexts, workers, embedding)


def _project(block: slice, strings: Ranges, contexts: ContextModel, embedding: Embedding) -> Floats:
    return embedding.project(contexts.count(strings.select(block)))
