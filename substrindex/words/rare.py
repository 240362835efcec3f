"""Words and compounds too rare for a group. Unseen strings resemble them more than they resemble frequent ones."""

import numpy as np

from substrindex.arrays import Ints
from substrindex.corpus.kinds import PUNCTUATION, SCRIPT
from substrindex.runtime.kernels import compiled, kernel
from substrindex.runtime.workers import Workers, slices
from substrindex.suffixes.groups import NO_GROUP, Ranges
from substrindex.suffixes.tree import Tree, search_all
from substrindex.words.hashes import distinct, mix
from substrindex.words.sequence import RARE_WORD, Words, WordSequence, words_before

_BLOCK = 1 << 18
_MOST_BLOCKS = 64


def find_rare_compounds(tree: Tree, kinds: Ints, words: Words, most: int, workers: Workers) -> Ranges:
    """Up to `most` runs of words between function words and punctuation that come twice, and have no group."""
    scripts = kinds.take(tree.text.take(words.examples[:, 0])) & SCRIPT
    is_content = (scripts > PUNCTUATION) & (words.is_function_word == 0)
    is_content[: RARE_WORD + 1] = False
    lengths, blocks = np.where(is_content, words.examples[:, 1], 0), slices(len(tree.text) - 1, _BLOCK)
    listed = workers.distribute(None, _runs_of, blocks[:: -(-len(blocks) // _MOST_BLOCKS)], words.sequence, lengths)
    starts, ends, hashes = workers.space.gather_columns(listed)
    # Equal runs fall in one part, and the parts are as many as keep the tables small.
    repeated = np.concatenate(list(workers.map(None, _repeated, range(8), hashes)))
    repeated = repeated[ends[repeated] - starts[repeated] <= tree.max_length]
    repeated = repeated[np.argsort(hashes[repeated])[:most]]
    parts = [repeated[part] for part in slices(len(repeated), 1 << 13)] or [repeated]
    return Ranges(
        *map(np.concatenate, zip(*workers.distribute(None, _ungrouped, parts, tree, starts, ends), strict=True))
    )


def _runs_of(block: slice, sequence: WordSequence, lengths: Ints) -> tuple[Ints, ...]:
    runs = np.empty((3, (block.stop - block.start) // 2 + 1), np.int64)
    return tuple(runs[:, : compiled(_list_runs)(sequence, lengths, block.start, block.stop, runs)].copy())


@kernel(checked=False)
def _list_runs(sequence: WordSequence, lengths: Ints, first: int, stop: int, runs: Ints) -> int:
    """`lengths` is 0 for a word that parts runs."""
    used = value = start = end = 0
    word = words_before(sequence, first)
    for position in range(first, stop):
        if words_before(sequence, position + 1) == word:
            continue
        number = sequence.numbers[word]
        word += 1
        if lengths[number]:
            start, end, value = start if value else position, position + lengths[number], mix(value, number)
        elif value:
            runs[0, used], runs[1, used], runs[2, used] = start, end, value
            used, value = used + 1, 0
    return used


def _repeated(part: int, hashes: Ints) -> Ints:
    rows = np.flatnonzero(hashes >> 8 & 7 == part)
    numbers, firsts = distinct(hashes.take(rows))
    repeated: Ints = rows[firsts[np.bincount(numbers) > 1]]
    return repeated


def _ungrouped(runs: Ints, tree: Tree, starts: Ints, ends: Ints) -> Ranges:
    ranges, groups = search_all(tree, tree.text, starts[runs], ends[runs])
    return ranges.select(np.flatnonzero(groups == NO_GROUP))
