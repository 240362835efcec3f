"""The representative of a string that has no stored group."""

import numpy as np

from substrindex.arrays import Ints
from substrindex.corpus.kinds import sentence_ends

_CELLS = 1 << 20


def common_extension(text: Ints, kinds: Ints, positions: Ints, length: int) -> tuple[int, int]:
    """How many symbols all the occurrences share before and after them, within the sentence."""
    return _shared(text, kinds, positions, 0, -1), _shared(text, kinds, positions, length - 1, 1)


def _shared(text: Ints, kinds: Ints, positions: Ints, edge: int, direction: int) -> int:
    shared, width = 0, 32
    while True:
        offsets = edge + direction * np.arange(shared, shared + width + 1)
        model = text.take(positions[0] + offsets, mode="clip")
        # A BORDER counts as ending a sentence, which stops the left side. The right side stops just before it.
        in_order = kinds[model[::direction]]
        stops = sentence_ends(in_order)[::direction] | (model[1:] == 0)
        reach = int(stops.argmax()) if stops.any() else width
        # The suffixes are sorted, so on the right the last one differs as early as any.
        others = positions[-1:] if direction > 0 else positions[:0:-1]
        done, rows = 0, 16
        while reach and done < len(others):
            differs = (
                text.take(others[done : done + rows, None] + offsets[1 : reach + 1], mode="clip")
                != model[1 : reach + 1]
            ).any(axis=0)
            reach = int(differs.argmax()) if differs.any() else reach
            done, rows = done + rows, max(1, min(4 * rows, _CELLS // width))
        if reach < width or shared > len(text):
            return shared + reach
        shared, width = shared + width, min(4 * width, _CELLS)
