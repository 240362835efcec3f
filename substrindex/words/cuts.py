"""Where Unicode alone settles that a word ends, or that it goes on."""

import numpy as np

from substrindex.arrays import Ints
from substrindex.corpus.kinds import ATTACHED, BLANK, DIGIT, KATAKANA, LETTER, LINKS, PUNCTUATION, SCRIPT, WORD

FORBIDDEN, OPEN, FORCED = range(3)


def _cut_between(before: int, after: int) -> int:
    scripts = {before & SCRIPT, after & SCRIPT}
    if scripts & {BLANK, WORD}:
        return FORCED
    if after & ATTACHED:
        return FORBIDDEN
    if PUNCTUATION in scripts:
        return FORCED
    return FORBIDDEN if scripts <= {LETTER, DIGIT} or scripts == {KATAKANA} else OPEN


_BITS = SCRIPT | LINKS | ATTACHED
_CUTS = np.array([_cut_between(before, after) for before in range(_BITS + 1) for after in range(_BITS + 1)], np.uint8)


def cuts_of(kinds: Ints) -> Ints:
    """For symbols of these kinds, the rule for the gap before each, and for the one after the last."""
    cuts = np.full(len(kinds) + 1, FORCED, np.uint8)
    bits = (kinds & _BITS).astype(np.uint16)
    cuts[1:-1] = _CUTS.take(bits[:-1] * (_BITS + 1) + bits[1:])
    inside = links_within(kinds, DIGIT, LETTER)
    cuts[inside] = cuts[inside + 1] = FORBIDDEN  # 2.5, it's, Kannon-do
    return cuts


def links_within(kinds: Ints, *scripts: int) -> Ints:
    """The positions of the hyphens, dots and apostrophes that have one of these scripts on each side."""
    links: Ints = (kinds[1:-1] & LINKS).nonzero()[0] + 1
    if not len(links):
        return links
    wanted = sum(1 << script for script in scripts)
    inside: Ints = links[(wanted >> (kinds[links - 1] & SCRIPT)) & (wanted >> (kinds[links + 1] & SCRIPT)) & 1 > 0]
    return inside
