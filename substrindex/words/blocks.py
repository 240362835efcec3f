"""The corpus as blocks of code points that can each be split alone."""

from itertools import pairwise

import numpy as np

from substrindex.arrays import Ints
from substrindex.corpus.alphabet import Alphabet
from substrindex.corpus.kinds import BLANK, ENDS, PUNCTUATION, SCRIPT
from substrindex.corpus.normalization import code_points

_BLOCK = 1 << 17
_REACH = 1 << 13


def points_of_symbols(alphabet: Alphabet) -> Ints:
    """For an alphabet of characters. BORDER reads as a line break."""
    return code_points("\n" + "".join(alphabet.spellings))


def blocks_of(text: Ints, kinds: Ints, start: int = 0) -> list[slice]:
    """Each ends at a line break, or where none is near at a space or punctuation."""
    cuts = [start]
    while cuts[-1] + _BLOCK + _REACH < len(text):
        near = cuts[-1] + _BLOCK
        ahead = kinds.take(text[near : near + _REACH])
        scripts = ahead & SCRIPT
        sureness = np.where(scripts == BLANK, 2 + (ahead & ENDS > 0), scripts == PUNCTUATION)
        cuts.append(near + int(sureness.argmax()) + 1)
    return [slice(*ends) for ends in pairwise([*cuts, len(text)])]
