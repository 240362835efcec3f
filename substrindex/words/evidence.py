"""What the kernels that judge phrases know of a place in the text."""

from typing import NamedTuple

import numpy as np

from substrindex.arrays import Ints
from substrindex.corpus.kinds import BLANK, PUNCTUATION, SCRIPT
from substrindex.runtime.kernels import for_interpreter, kernel, prefetch
from substrindex.suffixes.groups import Ranges
from substrindex.suffixes.tree import Tree, spread, walk
from substrindex.words.segments import NO_START, Segments

OCCURRENCES = 24
"""How many occurrences of a group are looked at."""


class Evidence(NamedTuple):
    tree: Tree
    kinds: Ints
    segments: Ints
    """The number of the segment that starts at each position."""
    glue: Ints
    glue_lengths: Ints
    """For each slot, the length of the function word there, or 0."""


def gather_evidence(tree: Tree, kinds: Ints, segments: Segments) -> Evidence:
    glue_lengths = np.zeros(len(tree.slots), np.uint8)
    plain = for_interpreter(tree)
    for start, length in segments.examples[segments.glue > 0].tolist():
        glue_lengths[walk(plain, plain.text, start, start + length)[0]] = length
    return Evidence(tree, kinds, segments.starts, segments.glue, glue_lengths)


@kernel(checked=False, inline=True)
def sample_occurrences(evidence: Evidence, strings: Ranges, row: int, positions: Ints) -> int:
    """Fill the start of `positions` with evenly spread occurrences, and return how many."""
    taken: int = min(strings.counts[row], len(positions))
    for i in range(taken):
        positions[i] = spread(evidence.tree.suffixes, strings.firsts[row], strings.counts[row], taken, i)
        prefetch(evidence.segments, positions[i])
        prefetch(evidence.tree.text, positions[i])
    return taken


@kernel(checked=False, inline=True)
def script_at(evidence: Evidence, position: int) -> int:
    script: int = evidence.kinds[evidence.tree.text[position]] & SCRIPT
    return script


@kernel(checked=False, inline=True)
def is_cut(evidence: Evidence, position: int) -> bool:
    """Whether segments meet just before `position`."""
    return bool(evidence.segments[position] != NO_START or script_at(evidence, position) == BLANK)


@kernel(checked=False, inline=True)
def is_glue(evidence: Evidence, position: int) -> bool:
    """Whether a function word starts at `position`."""
    return bool(evidence.segments[position] != NO_START and evidence.glue[evidence.segments[position]])


@kernel(checked=False, inline=True)
def segment_start(evidence: Evidence, position: int, direction: int) -> int:
    """The nearest start of a segment from `position` on. The search gives up where no function word could be."""
    for _ in range(12):
        if evidence.segments[position] != NO_START:
            break
        position += direction
    return position


@kernel(checked=False)
def is_free(evidence: Evidence, position: int, direction: int) -> bool:
    """Whether the nearest segment from `position` on is a function word or punctuation, not more of a compound."""
    beside = segment_start(evidence, position, direction)
    return is_glue(evidence, beside) or script_at(evidence, beside) <= PUNCTUATION
