"""What Unicode says of a symbol: its script, and whether it ends a sentence. No word list is involved."""

import unicodedata
from functools import cache
from typing import Any

import numpy as np

from substrindex.arrays import Array, Ints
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
ENDS, STOP, SPACE, CAPITAL, WIDE = 32, 64, 128, 256, 512
"""What `ends_sentence` goes by. A sentence always ends after the first, and may after the second: . ! ?"""

_UNSPACED_NARROW_SCRIPTS = ("THAI", "LAO", "KHMER", "MYANMAR", "TIBETAN")
_MID_WORD = "-\u2010'’.,&·・"
_JOINERS = "\u200c\u200d"


@cache
def character_kind(character: str) -> int:
    category, name = unicodedata.category(character), unicodedata.name(character, "")
    if character.isspace():
        return BLANK | (SPACE if character == " " else 0)
    if character in _JOINERS or name.startswith(("VARIATION SELECTOR", "EMOJI MODIFIER")):
        return UNSPACED | ATTACHED
    if category[0] in "PS" or category in ("Cc", "Cf"):
        return PUNCTUATION | (LINKS if character in _MID_WORD else 0)
    attached = ATTACHED if category[0] == "M" or category == "Lm" or "ANA LETTER SMALL" in name else 0
    if category == "Nd":
        return DIGIT
    if "KATAKANA" in name or "HIRAGANA" in name:
        return (KATAKANA if "KATAKANA" in name else HIRAGANA) | attached
    wide = unicodedata.east_asian_width(character) == "W"
    return (UNSPACED if wide or name.startswith(_UNSPACED_NARROW_SCRIPTS) else LETTER) | attached


@cache
def is_sentence_terminal(character: str) -> bool:
    import regex

    return bool(regex.match(r"\p{Sentence_Terminal}", character))


def symbol_kind(character: str) -> int:
    """With the flags that tell where sentences end. An index stores them, so a query needs no `regex`."""
    kind = character_kind(character)
    if kind & SCRIPT > PUNCTUATION:
        return kind | CAPITAL * character.isupper() | WIDE * (unicodedata.east_asian_width(character) == "W")
    if character in ".!?":
        return kind | STOP
    return kind | ENDS * (character == "\n" or is_sentence_terminal(character))


def word_kind(word: str) -> int:
    if word == "\n":
        return BLANK | ENDS
    script = WORD if any(map(str.isalnum, word)) else PUNCTUATION
    is_initial = len(word) == 2 and word[0].isupper()
    links = LINKS if word in "-・" else 0
    return script | links | ENDS * (not word[-1].isalnum() and is_sentence_terminal(word[-1]) and not is_initial)


point_kinds = PointTable(character_kind)


@kernel(inline=True)
def ends_sentence(earlier: Any, before: Any, after: Any) -> Any:
    """Whether a sentence ends between the last two of three symbols of these kinds, or of three arrays of them.

    A stop ends one before a space, but not after an initial; and beside a script whose full-width stop it stands for.
    """
    is_followed = ((after & SPACE > 0) & (earlier & CAPITAL == 0)) | ((earlier | after) & WIDE > 0)
    return (before & ENDS > 0) | ((before & STOP > 0) & is_followed)


def sentence_ends(kinds: Ints) -> Array:
    """For a stretch of symbols of these kinds, whether a sentence ends between each and the next."""
    ends: Array = ends_sentence(np.append(kinds[:1] * 0, kinds[:-2]), kinds[:-1], kinds[1:])
    return ends
