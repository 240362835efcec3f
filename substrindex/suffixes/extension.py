"""The representative of a string that has no stored group."""

import sys

from substrindex.arrays import Ints
from substrindex.corpus.alphabet import BORDER
from substrindex.corpus.kinds import ends_sentence
from substrindex.runtime.kernels import fastest, kernel

_USUAL_STEPS, _MOST_INTERPRETED, _MANY_STEPS = 100, 100_000, 10_000_000
_UNFINISHED = -1


def common_extension(text: Ints, kinds: Ints, positions: Ints, length: int) -> tuple[int, int]:
    """How many symbols all the occurrences share before and after them, within the sentence."""
    before, after = fastest(_extension, _USUAL_STEPS)(text, kinds, positions, length, _MOST_INTERPRETED)
    if _UNFINISHED in (before, after):  # Only trying tells that the work is worth waiting for the compiler.
        return fastest(_extension, _MANY_STEPS)(text, kinds, positions, length, sys.maxsize)
    return before, after


@kernel()
def _extension(text: Ints, kinds: Ints, positions: Ints, length: int, steps: int) -> tuple[int, int]:
    before = _shared_before(text, kinds, positions, steps // len(positions) + 1)
    return before, _shared_after(text, kinds, positions[0] + length, positions[len(positions) - 1] + length, steps)


@kernel(inline=True)
def _shared_before(text: Ints, kinds: Ints, positions: Ints, most: int) -> int:
    for shared in range(most):
        at = positions[0] - shared - 1
        if text[at] == BORDER or ends_sentence(kinds[text[at - 1]], kinds[text[at]], kinds[text[at + 1]]):
            return shared
        for i in range(len(positions) - 1, 0, -1):
            if text[positions[i] - shared - 1] != text[at]:
                return shared
    return _UNFINISHED


@kernel(inline=True)
def _shared_after(text: Ints, kinds: Ints, first: int, last: int, most: int) -> int:
    """From the ends of the first and last occurrences. The suffixes are sorted, so none between differs earlier."""
    for shared in range(most):
        at = first + shared
        if text[at] == BORDER or text[at] != text[last + shared]:
            return shared
        if ends_sentence(kinds[text[at - 2]], kinds[text[at - 1]], kinds[text[at]]):
            return shared
    return _UNFINISHED
