"""What Unicode says of a symbol: its script, and whether it ends a sentence. No word list is involved."""

import unicodedata
from functools import cache
from typing import Any

from substrindex.corpus.normalization import PointTable
from substrindex.runtime.kernels import kernel

SCRIPT = 0b111
"""The bits of a kind that hold one of the values below."""
BLANK, PUNCTUATION, DIGIT, LETTER, KATAKANA, HIRAGANA, UNSPACED, WORD = range(8)
"""LETTER is of a script that puts spaces between words; UNSPACED is of any other, such as kanji or Thai."""
LINKS = 8
"""It is punctuation that may stand inside a word: a hyphen, an apostrophe, a middle dot."""
ATTACHED = 16
"""It cannot begin a word: an accent, a length mark, a small kana."""
ENDS, ENDS_BEFORE_SPACE, SPACE = 32, 64, 128

_UNSPACED_NARROW_SCRIPTS = ("THAI", "LAO", "KHMER", "MYANMAR", "TIBETAN")
_MID_WORD = "-\u2010'’.,&·・"
_JOINERS = "\u200c\u200d"


@cache
def character_kind(character: str) -> int:
    category, name = unicodedata.category(character), unicodedata.name(character, "")
    if character.isspace():
        return BLANK | (SPACE if character == " " else 0) | (ENDS if character == "\n" else 0)
    if character in _JOINERS or name.startswith(("VARIATION SELECTOR", "EMOJI MODIFIER")):
        return UNSPACED | ATTACHED
    if category[0] in "PS" or category in ("Cc", "Cf"):
        ends = ENDS if character == "。" else ENDS_BEFORE_SPACE if character in ".!?" else 0
        return PUNCTUATION | ends | (LINKS if character in _MID_WORD else 0)
    attached = ATTACHED if category[0] == "M" or category == "Lm" or "ANA LETTER SMALL" in name else 0
    if category == "Nd":
        return DIGIT
    if "KATAKANA" in name or "HIRAGANA" in name:
        return (KATAKANA if "KATAKANA" in name else HIRAGANA) | attached
    wide = unicodedata.east_asian_width(character) == "W"
    return (UNSPACED if wide or name.startswith(_UNSPACED_NARROW_SCRIPTS) else LETTER) | attached


def word_kind(word: str) -> int:
    if word == "\n":
        return BLANK | ENDS
    script = WORD if any(map(str.isalnum, word)) else PUNCTUATION
    links = LINKS if word in "-・" else 0
    return script | links | (ENDS if word[-1] in "。.!?" else 0)  # Every word stands before a space.


point_kinds = PointTable(character_kind)


@kernel(inline=True)
def ends_sentence(before: Any, after: Any) -> Any:
    """Whether a sentence ends between symbols of these two kinds, or between each pair from two arrays of them."""
    return (before & ENDS > 0) | ((before & ENDS_BEFORE_SPACE > 0) & (after & SPACE > 0))
