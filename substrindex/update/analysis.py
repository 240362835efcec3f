"""The analysis of a text that has grown. What the new documents leave as it was is taken from the stored one."""

from typing import NamedTuple

import numpy as np

from substrindex.arrays import Array, Floats, Ints, frozen
from substrindex.builder.analysis import Analysis
from substrindex.corpus.text import Text
from substrindex.options import Options
from substrindex.query.stored_text import StoredText
from substrindex.runtime.workers import Workers, slices
from substrindex.suffixes.groups import NO_GROUP, Ranges
from substrindex.suffixes.lineage import rejoin_groups
from substrindex.suffixes.nodes import find_nodes
from substrindex.suffixes.tree import GROUP, build_tree
from substrindex.update.segments import extend_segments
from substrindex.words.autonomy import measure_autonomy
from substrindex.words.evidence import Evidence, gather_evidence
from substrindex.words.segments import SegmentSequence
from substrindex.words.termhood import rate_terms
from substrindex.words.wholeness import Phrases, find_phrases

_BLOCK = 1 << 20
_RUNG = 1.125
"""What was judged from a sample of a group's occurrences is judged again when its count passes a power of this.

A fixed ladder, unlike a limit on each addition's growth, lets many small additions add up.
"""


class Lineage(NamedTuple):
    """What became of the old index. All but the last have one row for each group."""

    ancestors: Ints
    """The group that its strings had, or NO_GROUP."""
    old_counts: Ints
    """0 with no ancestor."""
    stale: Array
    """Whether it is new, is part of a group that split, or has passed a rung."""
    added_ranks: Ints
    """Where the new suffixes are in the suffix array."""

    def inherit(self, values: Array) -> Array:
        """Each group's row of what was stored for the old groups. That of a new group is still to be filled."""
        return values.take(self.ancestors, axis=0)


def reanalyse(
    old: StoredText, text: Text, suffixes: Ints, options: Options, workers: Workers
) -> tuple[Analysis, Lineage]:
    store, kinds = old.store, text.alphabet.kinds()
    nodes = find_nodes(text.symbols, kinds, suffixes, options.min_count or 2, workers)
    groups, nodes, node_groups, ancestors = rejoin_groups(old.tree, text.symbols, nodes, options.min_length or 1)
    tree, node_slots = build_tree(text.symbols, suffixes, nodes, node_groups, options.max_length, workers.space)
    entropies = measure_autonomy(tree, nodes, node_slots, kinds, text.counts, workers)
    sequence = SegmentSequence(*(store[f"segments/{name}"] for name in SegmentSequence._fields))
    segments = extend_segments(sequence, store["segments/examples"], store["segments/glue"], tree, kinds, workers)

    added_ranks = workers.map(None, _ranks_from, slices(len(suffixes), _BLOCK), suffixes, len(old.tree.text))
    lineage = _lineage(old.groups, groups, ancestors, workers.space.gather(added_ranks))
    stale = np.flatnonzero(lineage.stale)
    phrases, termhood = Phrases(*map(lineage.inherit, old.phrases)), lineage.inherit(store["phrases/termhood"])
    if len(stale):
        judged = _judge(gather_evidence(tree, kinds, segments), groups, stale, entropies, workers)
        for column, values in zip((*phrases, termhood), judged, strict=True):
            column[stale] = values
    return Analysis(text, kinds, tree, groups, segments, phrases, termhood), lineage


def _ranks_from(block: slice, suffixes: Ints, position: int) -> Ints:
    ranks: Ints = np.flatnonzero(suffixes[block] >= position) + block.start
    return ranks


def _lineage(old: Ranges, groups: Ranges, ancestors: Ints, added_ranks: Ints) -> Lineage:
    new = ancestors == NO_GROUP
    old_counts = np.where(new, 0, old.counts[ancestors])
    heirs = np.bincount(ancestors[~new], minlength=len(old.counts))
    split = (heirs[ancestors] > 1) | (groups.lengths != old.lengths[ancestors])
    return Lineage(ancestors, old_counts, new | split | (_rung(old_counts) != _rung(groups.counts)), added_ranks)


def _rung(counts: Ints) -> Array:
    rungs: Array = np.floor(np.log(np.maximum(counts, 1)) / np.log(_RUNG))
    return rungs


def _judge(evidence: Evidence, groups: Ranges, some: Ints, entropies: Floats, workers: Workers) -> tuple[Array, ...]:
    """The phrases and termhood of some groups, found in a tree where they are the only ones."""
    numbers = np.full(len(groups.counts) + 1, NO_GROUP, np.int32)  # The last entry answers for NO_GROUP.
    numbers[some] = np.arange(len(some))
    slots = workers.space.copy(evidence.tree.slots)
    slots[:, GROUP] = numbers[slots[:, GROUP]]
    evidence, chosen = evidence._replace(tree=evidence.tree._replace(slots=frozen(slots))), groups.select(some)
    phrases = find_phrases(evidence, chosen, entropies, workers)
    return *phrases, rate_terms(evidence, chosen, phrases, entropies, workers)
