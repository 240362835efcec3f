"""The stored features of the groups that an addition has touched."""

from dataclasses import replace

import numpy as np

from substrindex.arrays import Ints, frozen
from substrindex.builder.analysis import Analysis
from substrindex.builder.blocks import even_blocks
from substrindex.embedding.contexts import EXPLAINS, top_features
from substrindex.embedding.projection import ContextModel
from substrindex.embedding.sparse import Rows
from substrindex.runtime.kernels import compiled, kernel
from substrindex.runtime.workers import Workers
from substrindex.suffixes.groups import NO_GROUP, Ranges
from substrindex.update.analysis import Lineage


def recount_features(
    columns: Ints,
    counts: Ints,
    analysis: Analysis,
    lineage: Lineage,
    contexts: ContextModel,
    stage: str,
    workers: Workers,
) -> None:
    """Bring inherited features up to date, in place.

    A stale group's are chosen again. Another's stay: counts over all its occurrences take in the new ones, and counts
    over a sample of them are still that.
    """
    groups, limit = analysis.groups, contexts.occurrences
    contexts = replace(contexts, layout=frozen(contexts.layout[contexts.layout[:, EXPLAINS] > 0]))
    grown = (lineage.old_counts < limit) & (lineage.old_counts < groups.counts)
    afresh = lineage.stale | (grown & (groups.counts > limit))

    chosen = np.flatnonzero(afresh & (lineage.ancestors != NO_GROUP))
    blocks = [chosen[block] for block in even_blocks(groups.select(chosen), contexts)]
    for block, features in zip(blocks, workers.distribute(stage, _choose, blocks, groups, contexts), strict=True):
        columns[block], counts[block] = features

    kept = np.flatnonzero(grown & ~afresh)
    firsts, sizes, lengths = groups.select(kept)
    added = Ranges(np.searchsorted(lineage.added_ranks, firsts), sizes - lineage.old_counts[kept], lengths)
    around = contexts.around._replace(suffixes=frozen(workers.space.take(analysis.tree.suffixes, lineage.added_ranks)))
    parts = even_blocks(added, contexts)
    for part, more in zip(
        parts,
        workers.map(None, _count_listed, parts, added, kept, columns, replace(contexts, around=around)),
        strict=True,
    ):
        counts[kept[part]] += more.astype(counts.dtype) * (counts[kept[part]] > 0)


def _choose(some: Ints, groups: Ranges, contexts: ContextModel) -> tuple[Ints, Ints]:
    return top_features(contexts.count(groups.select(some)), contexts.layout, contexts.shares)


def _count_listed(part: slice, added: Ranges, groups: Ints, listed: Ints, contexts: ContextModel) -> Ints:
    strings, columns = added.select(part), listed[groups[part]].astype(np.int64)
    counts = np.zeros_like(columns)
    compiled(_pick)(contexts.count(strings), len(contexts.layout), columns, counts)
    return counts


@kernel(checked=False)
def _pick(counted: Rows, blocks: int, columns: Ints, counts: Ints) -> None:
    for row in range(len(columns)):
        for i in range(counted.bounds[row * blocks], counted.bounds[(row + 1) * blocks]):
            for place in range(columns.shape[1]):
                counts[row, place] += counted.values[i] * (counted.columns[i] == columns[row, place])
