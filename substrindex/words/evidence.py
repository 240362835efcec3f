"""What the kernels that judge phrases know of a place in the text."""

from typing import NamedTuple

import numpy as np

from substrindex.arrays import Ints
from substrindex.corpus.kinds import BLANK, PUNCTUATION, SCRIPT
from substrindex.runtime.kernels import compiled, for_interpreter, kernel, prefetch
from substrindex.runtime.space import Space
from substrindex.suffixes.groups import Ranges
from substrindex.suffixes.tree import Tree, spread, walk
from substrindex.words.sequence import Words, WordSequence, words_before

NO_START = 0xFF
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


def gather_evidence(tree: Tree, kinds: Ints, words: Words, space: Space) -> Evidence:
    glue_lengths = np.zeros(len(tree.slots), np.uint8)
    plain = for_interpreter(tree)
    for start, length in words.examples[words.is_function_word > 0].tolist():
        glue_lengths[walk(plain, plain.text, start, start + length)[0]] = length
    marks = space.zeros(len(tree.text), np.uint8)
    compiled(_mark)(words.sequence, words.is_function_word, marks)
    return Evidence(tree, kinds, marks, np.arange(2), glue_lengths)


@kernel(checked=False)
def _mark(sequence: WordSequence, is_function_word: Ints, marks: Ints) -> None:
    following = len(sequence.numbers)
    for position in range(len(marks) - 1, -1, -1):
        before = words_before(sequence, position)
        marks[position] = is_function_word[sequence.numbers[before]] | NO_START * (before == following)
        following = before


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
