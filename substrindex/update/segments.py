"""The segments of a text that has grown. The old part keeps its cuts, and every number keeps its meaning."""

import numpy as np

from substrindex.arrays import Ints, frozen
from substrindex.runtime.kernels import compiled, for_interpreter, kernel
from substrindex.runtime.workers import Workers
from substrindex.suffixes.tree import ROOT, Tree, walk
from substrindex.words.segments import NO_START, Segments, mark_segments, pack_segments, split_text
from substrindex.words.sequence import RANK_STRIDE, RARE_WORD, Words, WordSequence, words_before


def extend_segments(stored: Words, tree: Tree, kinds: Ints, workers: Workers) -> Segments:
    old, examples, _, is_function_word = stored
    number_of_slot = np.full(len(tree.slots), RARE_WORD, np.uint16)
    plain = for_interpreter(tree)
    for number, (start, length) in enumerate(examples.tolist()):
        number_of_slot[walk(plain, plain.text, start, start + length)[0]] = number
    number_of_slot[ROOT] = RARE_WORD

    numbers = workers.space.zeros(len(tree.text), np.uint16)
    compiled(_unpack)(old, numbers)
    mark_segments(numbers, tree.text, split_text(tree, kinds, len(old.ranks), workers), number_of_slot, workers)

    strides = len(old.ranks) // RANK_STRIDE
    before, rest = old.bases[strides], pack_segments(numbers[strides * RANK_STRIDE :], workers)
    kept = old.numbers[:before], old.bases[:strides], old.ranks[: strides * RANK_STRIDE]
    halves = zip(kept, rest._replace(bases=before + rest.bases), strict=True)
    sequence = WordSequence(*(frozen(workers.space.join(both, sum(map(len, both)))) for both in halves))
    # Copies are writable, as a build's are, so that the same compiled kernels serve.
    return Segments(frozen(numbers), sequence, examples.copy(), is_function_word.copy())


@kernel(checked=False)
def _unpack(sequence: WordSequence, numbers: Ints) -> None:
    following = len(sequence.numbers)
    for position in range(len(sequence.ranks) - 1, -1, -1):
        before = words_before(sequence, position)
        numbers[position] = sequence.numbers[before] | NO_START * (before == following)
        following = before
