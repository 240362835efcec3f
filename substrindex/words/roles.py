"""What Unicode says of a character's place in a word."""

from functools import cache
from typing import Any

from substrindex.corpus.kinds import BLANK, SCRIPT, character_kind
from substrindex.corpus.normalization import PointTable

EXTENDS, TRAILS, LEADS, JOINS_LETTERS, JOINS_DIGITS, PAIRS, JAMO, ALPHABETIC = (8 << bit for bit in range(8))
"""The flags of a role. Its lowest bits are the character's SCRIPT."""

_PROPERTIES = {
    # It goes with whatever stands before it in a grapheme cluster.
    EXTENDS: r"[\p{GCB=Extend}\p{GCB=SpacingMark}\p{GCB=ZWJ}\p{GCB=T}]",
    # It goes with a letter before it: a small kana, a length or repeat mark, a vowel sign.
    TRAILS: r"[\p{lb=CJ}[\p{Lm}--\p{lb=SA}][\p{InSC=Vowel_Dependent}--\p{Logical_Order_Exception}]]",
    # It goes with what follows: a vowel that is written first, or a sign that joins two characters.
    LEADS: r"[\p{Logical_Order_Exception}\p{GCB=Prepend}\p{GCB=ZWJ}\p{InSC=Invisible_Stacker}]",
    JOINS_LETTERS: r"[\p{WB=ExtendNumLet}'’\-\u2010\u00ad·&]",
    JOINS_DIGITS: r"[\p{WB=ExtendNumLet}.,]",
    PAIRS: r"\p{Regional_Indicator}",
    JAMO: r"[\p{GCB=L}\p{GCB=V}]",
    # Its script has an alphabet, and no spaces between words.
    ALPHABETIC: r"[\p{lb=SA}\p{Script=Tibetan}]",
}


@cache
def _patterns() -> dict[int, Any]:
    import regex

    return {flag: regex.compile(pattern, regex.V1) for flag, pattern in _PROPERTIES.items()}


def role_of(character: str) -> int:
    script = character_kind(character) & SCRIPT
    if script == BLANK:
        return BLANK
    return script | sum(flag for flag, pattern in _patterns().items() if pattern.match(character))


point_roles = PointTable(role_of)
