"""Each group's phrase: the member that a person would write down, and how surely it is a whole word or phrase."""

from typing import NamedTuple

import numpy as np

from substrindex.arrays import Array, Floats, Ints, logistic
from substrindex.corpus.kinds import BLANK, DIGIT, KATAKANA, LETTER, LINKS, PUNCTUATION, WORD
from substrindex.runtime.kernels import compiled, kernel
from substrindex.runtime.workers import Workers, slices
from substrindex.suffixes.groups import Ranges
from substrindex.suffixes.tree import COUNT, GROUP, Tree, walk
from substrindex.words.evidence import (
    OCCURRENCES,
    Evidence,
    is_cut,
    is_free,
    is_glue,
    sample_occurrences,
    script_at,
    segment_start,
)

LOOSE_LEFT, LOOSE_RIGHT, ALL_GLUE = 1, 2, 4
"""The phrase begins with a function word (の戦い), ends with one (秀吉の), or is one."""
WHOLE = 0.4
"""The wholeness from which a phrase is shown."""
WHOLE_TIER, LOOSE_TIER, FRAGMENT_TIER, TIERS = range(4)

_OFFSET, _LENGTH, _EDGES, _SLOT, _ALIGNED, _FREE, _ONE_WORD, _COHESION, _LINKED, _FINDINGS = range(10)


class Phrases(NamedTuple):
    """One row for each group."""

    offsets: Ints
    lengths: Ints
    """The phrase's place in the representative. A group with no phrase has its representative without punctuation."""
    edges: Ints
    wholeness: Floats
    """From 0 for a fragment to 1."""

    def tiers(self) -> Ints:
        loose = np.where(self.edges & (LOOSE_LEFT | LOOSE_RIGHT), LOOSE_TIER, WHOLE_TIER)
        return np.where(self.wholeness >= WHOLE, loose, FRAGMENT_TIER)


def find_phrases(evidence: Evidence, groups: Ranges, entropies: Floats, workers: Workers) -> Phrases:
    found = workers.distribute(
        "Finding phrases", _phrases_of, slices(len(groups.counts), 1 << 13), groups, evidence, entropies
    )
    return Phrases(*map(np.concatenate, zip(*found, strict=True)))


def _phrases_of(block: slice, groups: Ranges, evidence: Evidence, entropies: Floats) -> Phrases:
    table = np.zeros((block.stop - block.start, _FINDINGS))
    compiled(_examine)(evidence, groups.select(block), block.start, np.empty(OCCURRENCES, np.int64), table)
    offsets, lengths, edges, slots, aligned, free, one_word, cohesion, linked = table.T
    # A word's edges are where segments meet, it can stand alone, much can stand beside it, and it holds together.
    enough = np.minimum(0.65 * np.log(groups.counts[block]), 1.2)  # A few occurrences cannot vary much.
    variety = logistic(4 * (entropies[slots.astype(np.intp)].min(axis=1) - enough))
    holds = np.where(edges > 0, 1 - linked, logistic(2 * (cohesion - 2.5 - 5 * linked)))
    # Where Unicode says that it is one word, it only has to stand alone now and then.
    wholeness = np.where(
        one_word > 0, aligned**0.25, np.sqrt(aligned) * np.minimum(0.2 + 4 * free, 1) * variety * holds
    )
    return Phrases(
        offsets.astype(np.int32), lengths.astype(np.int32), edges.astype(np.uint8), wholeness.astype(np.float32)
    )


@kernel(checked=False)
def _examine(evidence: Evidence, groups: Ranges, first_group: int, positions: Ints, table: Array) -> None:
    tree = evidence.tree
    for row in range(len(table)):
        sample = positions[: sample_occurrences(evidence, groups, row, positions)]
        at, group = sample[0], first_group + row
        low, high = 0, groups.lengths[row]
        while high - low > 1 and script_at(evidence, at + low) <= PUNCTUATION:
            low += 1
        while high - low > 1 and script_at(evidence, at + high - 1) <= PUNCTUATION:
            high -= 1
        table[row, _OFFSET], table[row, _LENGTH] = low, high - low
        if high - low > 2 * tree.max_length:
            continue
        while low < high and not _is_edge(evidence, sample, low, low):
            low += 1
        while low < high and not _is_edge(evidence, sample, high, high - 1):
            high -= 1
        if not _in_group(tree, at + low, at + high, group):
            continue
        left, right = _glue_at_edges(evidence, sample, low, high)
        # A function word that always comes along is no part of the phrase.
        if left and _in_group(tree, at + low + left, at + high, group):
            low += left
        if right and _in_group(tree, at + low, at + high - right, group):
            high -= right
        if left or right:
            left, right = _glue_at_edges(evidence, sample, low, high)
        table[row, _OFFSET], table[row, _LENGTH] = low, high - low
        table[row, _EDGES] = LOOSE_LEFT * (left > 0) + LOOSE_RIGHT * (right > 0)
        table[row, _SLOT] = _slot_of(tree, at, at + groups.lengths[row])
        aligned = free_left = free_right = 0
        for position in sample:
            aligned += is_cut(evidence, position + low) and is_cut(evidence, position + high)
            free_left += is_free(evidence, position + low - 1, -1)
            free_right += is_free(evidence, position + high, 1)
        table[row, _ALIGNED], table[row, _FREE] = aligned / len(sample), min(free_left, free_right) / len(sample)
        _judge_splits(evidence, at + low, at + high, groups.counts[row], table[row])


@kernel(checked=False)
def _slot_of(tree: Tree, start: int, end: int) -> int:
    return walk(tree, tree.text, start, end)[0]


@kernel(checked=False)
def _in_group(tree: Tree, start: int, end: int, group: int) -> bool:
    """For part of a group's representative, every part of which is in the tree as far as that reaches."""
    return bool(0 < end - start <= tree.max_length and tree.slots[_slot_of(tree, start, end), GROUP] == group)


@kernel(checked=False)
def _is_edge(evidence: Evidence, sample: Ints, offset: int, inner: int) -> bool:
    """Whether a phrase can begin or end at `offset`, with the symbol at `inner` as its outermost."""
    cuts = 0
    for position in sample:
        cuts += is_cut(evidence, position + offset)
    return 5 * cuts >= len(sample) and script_at(evidence, sample[0] + inner) > PUNCTUATION


@kernel(checked=False)
def _glue_at_edges(evidence: Evidence, sample: Ints, low: int, high: int) -> tuple[int, int]:
    """How many symbols a function word takes up at each edge in many occurrences, with the space beside it."""
    left = right = left_votes = right_votes = 0
    for position in sample:
        start, end = position + low, position + high
        last = segment_start(evidence, end - 1, -1)
        if last > start and is_glue(evidence, last):
            right, right_votes = end - last + (script_at(evidence, last - 1) == BLANK), right_votes + 1
        if last > start and is_glue(evidence, start):
            left, left_votes = segment_start(evidence, start + 1, 1) - start, left_votes + 1
    return left if 3 * left_votes > len(sample) else 0, right if 3 * right_votes > len(sample) else 0


@kernel(checked=False)
def _judge_splits(evidence: Evidence, start: int, end: int, count: int, row: Array) -> None:
    """Cohesion is the pointwise mutual information of the two halves, at the split where it is least."""
    tree, edges, cohesion, splits = evidence.tree, int(row[_EDGES]), 12.0, 0
    for middle in range(start + 1, end):
        before, after = script_at(evidence, middle - 1), script_at(evidence, middle)
        links = evidence.kinds[tree.text[middle]] & LINKS > 0
        if after == PUNCTUATION and not links:
            row[_ALIGNED] = 0
        within_word = not is_cut(evidence, middle) and (DIGIT <= before <= LETTER or DIGIT <= after <= LETTER)
        if within_word or before == after == KATAKANA:
            continue
        splits += 1
        row[_LINKED] = max(row[_LINKED], 1.0 if links else 0.0)
        head, tail = _slot_of(tree, start, middle), _slot_of(tree, middle, end)
        heads, tails = tree.slots[head, COUNT], tree.slots[tail, COUNT]
        cohesion = min(cohesion, np.log(count / heads * len(tree.text) / tails))
        # Segments sometimes swallow a particle. It shows by the rest doing well without it.
        edges |= LOOSE_LEFT * (evidence.glue_lengths[head] == middle - start and 3 * count < 2 * tails)
        edges |= LOOSE_RIGHT * (evidence.glue_lengths[tail] == end - middle and 3 * count < 2 * heads)
    if evidence.glue_lengths[_slot_of(tree, start, end)] == end - start:
        edges = ALL_GLUE
    row[_EDGES], row[_COHESION] = edges, cohesion
    row[_ONE_WORD] = not splits and script_at(evidence, end - 1) in (LETTER, KATAKANA, WORD)
