"""Each group's phrase: the member that a person would write down, and how surely it is a whole word or phrase."""

from typing import NamedTuple

import numpy as np

from substrindex.arrays import Floats, Ints

LOOSE_LEFT, LOOSE_RIGHT, FUNCTION_WORD = 1, 2, 4
"""The phrase begins with a function word (の戦い), ends with one (秀吉の), or is one."""
WHOLE = 0.4
"""The wholeness from which a phrase is shown."""
WHOLE_TIER, LOOSE_TIER, FRAGMENT_TIER, TIERS = range(4)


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
