"""Cuts text into segments: the sequence of frequent strings with the most autonomy. They are close to words."""

from typing import NamedTuple

import numpy as np

from substrindex.arrays import Ints, bounds_of, frozen
from substrindex.corpus.alphabet import BORDER, Alphabet
from substrindex.corpus.kinds import DIGIT, HIRAGANA, KATAKANA, LETTER, SCRIPT, SPACE, UNSPACED
from substrindex.runtime.kernels import fastest, kernel
from substrindex.runtime.workers import Workers, slices
from substrindex.suffixes.tree import AUTONOMY, COUNT, DEPTH, ROOT, Tree, prepare_step, step
from substrindex.words.autonomy import NAT
from substrindex.words.cuts import FORBIDDEN, FORCED, cuts_of
from substrindex.words.glue import CANDIDATES, find_glue
from substrindex.words.sequence import RANK_STRIDE, RARE_WORD, WordSequence

NO_START = 0xFFFF

_NUMBERED = 8000
_BLOCK = 1 << 17
_LONGEST = 24
_CHUNK = 256
_UNREACHED = -(1 << 60)
_RARE_AUTONOMY = -2 * NAT

# A cut within one script costs something. One after hiragana earns: a particle rarely belongs to the next word.
_CUT_COSTS = 2 * NAT * np.eye(SCRIPT + 1, dtype=np.int64)
_CUT_COSTS[HIRAGANA, [DIGIT, LETTER, KATAKANA, UNSPACED]] = -4 * NAT


class Segments(NamedTuple):
    starts: Ints
    """For each position of the text, the number of the segment that starts there, or NO_START."""
    sequence: WordSequence
    examples: Ints
    """For each number, the start and length of one such segment."""
    glue: Ints
    """For each number, 1 if it is a function word: frequent, and spread evenly over the corpus."""


def split_segments(tree: Tree, symbols: Ints, kinds: Ints) -> tuple[Ints, Ints]:
    """The bounds of the segments of `symbols`, whose kinds are given, and the slot of each (ROOT if it is rare)."""
    best = np.full(len(symbols) + 1, _UNREACHED, np.int64)
    chosen = np.empty((2, len(best)), np.int64)
    lattice = np.empty((_CHUNK, _LONGEST + 2), np.int64), np.empty(_CHUNK, np.int64)
    split = fastest(_best_split, 20 * len(symbols))
    first = split(tree, frozen(symbols), kinds, cuts_of(kinds), _CUT_COSTS, *lattice, best, chosen)
    return chosen[0, first:], chosen[1, first + 1 :]


@kernel(inline=True, checked=False)
def _match_chunk(tree: Tree, symbols: Ints, cuts: Ints, chunk: int, matches: Ints, alive: Ints) -> None:
    """`matches[i, n]` becomes the slot of the n symbols from `chunk + i`, up to the first that is ROOT.

    All starts go down the tree a level at a time, so that their cache misses overlap.
    """
    walking = 0
    for i in range(min(_CHUNK, len(symbols) - chunk)):
        matches[i, 0], alive[walking] = ROOT, i
        walking += cuts[chunk + i] != FORBIDDEN
    for length in range(1, _LONGEST + 1):
        walked, walking = walking, 0
        for turn in range(walked):
            i = alive[turn]
            end = chunk + i + length
            slot = step(tree, matches[i, length - 1], length - 1, symbols[end - 1])
            matches[i, length], matches[i, length + 1], alive[walking] = slot, ROOT, i
            if slot != ROOT and cuts[end] != FORCED:
                prepare_step(tree, slot, length, symbols[end])
                walking += 1


@kernel(checked=False)  # Its only stored numbers are slots, which `step` has checked.
def _best_split(
    tree: Tree,
    symbols: Ints,
    kinds: Ints,
    cuts: Ints,
    costs: Ints,
    matches: Ints,
    alive: Ints,
    best: Ints,
    chosen: Ints,
) -> int:
    """Viterbi. `chosen[:, end]` is the start and slot of the best segment that ends there, until it is traced."""
    size = len(symbols)
    best[0] = 0
    for start in range(size):
        if start % _CHUNK == 0:
            _match_chunk(tree, symbols, cuts, start, matches, alive)
        if best[start] == _UNREACHED:
            continue
        slot, shortest = ROOT, True
        for end in range(start + 1, size + 1):
            length = end - start
            if slot != ROOT or length == 1:
                slot = matches[start & (_CHUNK - 1), length]
            if cuts[end] == FORBIDDEN:
                continue
            whole = slot != ROOT and (tree.slots[slot, DEPTH] == length or cuts[end] == FORCED)
            if whole or shortest:  # The shortest is always allowed, so that every text has a split.
                score = best[start] + length * (tree.slots[slot, AUTONOMY] if whole else _RARE_AUTONOMY)
                if end < size:
                    score -= costs[kinds[end - 1] & SCRIPT, kinds[end] & SCRIPT]
                if score > best[end]:
                    best[end], chosen[0, end], chosen[1, end] = score, start, slot
            if slot == ROOT or cuts[end] == FORCED:
                break
            shortest = False
    end = place = size
    while end > 0:  # The path overwrites the table from its end, never ahead of what is still to be read.
        start = chosen[0, end]
        chosen[0, place], chosen[1, place] = end, chosen[1, end]
        end, place = start, place - 1
    chosen[0, place] = 0
    return place


class Splits(NamedTuple):
    """The segments of blocks of the text, but for spaces. Those of block i are `bounds[i]:bounds[i + 1]`."""

    blocks: list[slice]
    bounds: Ints
    starts: Ints
    """Within the block."""
    lengths: Ints
    slots: Ints


def find_segments(tree: Tree, kinds: Ints, alphabet: Alphabet, workers: Workers) -> Segments:
    splits = split_text(tree, kinds, 0, workers)
    frequencies = np.zeros(len(tree.slots), tree.slots.dtype)
    np.add.at(frequencies, splits.slots, frequencies.dtype.type(1))
    frequencies[ROOT] = 0
    used = np.flatnonzero(frequencies > 1)
    ranked = used[np.argsort(-frequencies[used], kind="stable")[:_NUMBERED]]
    number_of_slot = np.full(len(tree.slots), RARE_WORD, np.uint16)
    number_of_slot[ranked] = RARE_WORD + 1 + np.arange(len(ranked))

    numbers = workers.space.zeros(len(tree.text), np.uint16)
    examples = mark_segments(numbers, tree.text, splits, number_of_slot, workers)
    del splits
    packed = pack_segments(numbers, workers)
    spellings = [alphabet.decode(tree.text[start : start + length].tolist()) for start, length in examples[:CANDIDATES]]
    alone = np.append(np.zeros(RARE_WORD + 1), frequencies[ranked] / tree.slots[ranked, COUNT])
    glue = np.zeros(len(examples), np.uint8)
    glue[: len(spellings)] = find_glue(packed.numbers, spellings, alone[: len(spellings)])
    return Segments(frozen(numbers), packed, examples, glue)


def split_text(tree: Tree, kinds: Ints, start: int, workers: Workers) -> Splits:
    """Cut the text from `start` on."""
    blocks = [slice(start + block.start, start + block.stop) for block in slices(len(tree.text) - start, _BLOCK)]
    sizes, *columns = workers.space.gather_columns(
        workers.distribute("Finding words", _split_block, blocks, tree, kinds)
    )
    return Splits(blocks, bounds_of(sizes), *columns)


def mark_segments(marks: Ints, text: Ints, splits: Splits, number_of_slot: Ints, workers: Workers) -> Ints:
    """Fill the blocks' part of `Segments.starts`. Returns the start and length of an example of each number."""
    examples = np.zeros((int(number_of_slot.max()) + 1, 2), np.int64)

    def mark(i: int) -> Ints:
        block, part = splits.blocks[i], slice(*splits.bounds[i : i + 2])
        starts, numbers = splits.starts[part], number_of_slot.take(splits.slots[part])
        marks[block] = NO_START
        marks[block][starts] = numbers
        marks[block][text[block] == BORDER] = BORDER
        last = np.full(len(examples), -1)
        last[numbers] = np.arange(len(starts))
        last[: RARE_WORD + 1] = -1
        seen, found = np.flatnonzero(last >= 0), np.zeros_like(examples)
        found[seen, 0] = block.start + starts[last[seen]].astype(np.int64)
        found[seen, 1] = splits.lengths[part][last[seen]]
        return found

    for found in workers.map(None, mark, range(len(splits.blocks))):
        np.copyto(examples, found, where=examples[:, 1:] == 0)
    return examples


def pack_segments(marks: Ints, workers: Workers) -> WordSequence:
    compacted = workers.map(None, _compact, slices(len(marks), _BLOCK), marks)
    sequence, tallies, ranks = workers.space.gather_columns(compacted)
    return WordSequence(frozen(sequence), frozen(workers.space.bounds_of(tallies)), frozen(ranks))


def _compact(block: slice, numbers: Ints) -> tuple[Ints, Ints, Ints]:
    """A block's segments, how many start in each stride, and for each position how many earlier in its stride."""
    is_start = numbers[block] != NO_START
    strides = np.append(is_start, np.zeros(-len(is_start) % RANK_STRIDE, bool)).view(np.uint8).reshape(-1, RANK_STRIDE)
    ranks = np.cumsum(strides, axis=1, dtype=np.uint8) - strides
    return (
        numbers[block].take(np.flatnonzero(is_start)),
        np.count_nonzero(strides, axis=1),
        ranks.ravel()[: len(is_start)],
    )


def _split_block(block: slice, tree: Tree, kinds: Ints) -> tuple[Ints, ...]:
    block_kinds = kinds.take(tree.text[block])
    bounds, slots = split_segments(tree, tree.text[block], block_kinds)
    kept = np.flatnonzero(block_kinds.take(bounds[:-1]) & SPACE == 0)
    lengths = np.diff(bounds)[kept].astype(np.uint8)
    return np.array([len(kept)]), bounds[kept].astype(np.int32), lengths, slots[kept].astype(np.int32)
