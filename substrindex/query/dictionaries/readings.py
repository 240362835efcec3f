"""A word's reading, where the corpus gives it in brackets: 源 義隆（みなもと の よしたか）. None is ever guessed."""

import re
from collections import Counter
from collections.abc import Iterator

from substrindex.corpus.normalization import normalize
from substrindex.query.stored_text import StoredText

KANJI = "々〆\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
TO_KATAKANA = {code: code + ord("ァ") - ord("ぁ") for code in range(ord("ぁ"), ord("ゖ") + 1)}
TO_HIRAGANA = {katakana: hiragana for hiragana, katakana in TO_KATAKANA.items()}

_KANA_WORD = re.compile("[ァ-ヴー・ ]+")
_READ_BY_KANA = re.compile(f"[{KANJI}ヵヶ]")
# Katakana in brackets is as often a translation or an example.
_GLOSS = re.compile(r"([ぁ-ゖ][ぁ-ゖー・ ]*)[)》、,/;:]")
_OPENINGS = ("(", " (", "（", "《")
_LONGEST_SPACED = 8
_MOST_GLOSSES = 20
_REACH = 48
_USES_PER_GLOSS = 3
"""Kana that the corpus uses more often than this in running text are an aside, such as (たぶん)."""


def reading_of(text: StoredText, word: str) -> str:
    """In katakana, or empty. A word in kana is its own reading."""
    word = normalize(word, "nfkc")
    if _KANA_WORD.fullmatch(spelled := word.translate(TO_KATAKANA)):
        return re.sub("[・ ]", "", spelled)
    if not _READ_BY_KANA.search(word):
        return ""
    # The pattern's time grows too fast for a long word, and compiling it takes longer than finding no gloss.
    if len(word) > 2 * _LONGEST_SPACED or not (glosses := Counter(_glosses(text, word))):
        return ""
    # Each kanji is read as one to four kana, a name may have an unwritten の, and kana stand for themselves.
    parts = ("..{0,3}" if _READ_BY_KANA.match(each) else re.escape(each) for each in re.sub("[・ ]", "", word))
    shape = re.compile("".join(parts).translate(TO_HIRAGANA))
    readings: Counter[str] = Counter()
    for gloss, count in glosses.items():
        kana = re.sub("[・ ]", "", gloss)
        if shape.fullmatch(kana) and text.find(gloss).size <= _USES_PER_GLOSS * count:
            readings[kana] += count
    best = readings.most_common(2)
    is_settled = len(best) == 1 or (best and best[0][1] > best[1][1])
    return best[0][0].translate(TO_KATAKANA) if is_settled else ""


def _glosses(text: StoredText, word: str) -> Iterator[str]:
    """The kana in brackets after the word, where they can be of nothing longer than the word."""
    spaced = (f"{word[:at]} {word[at:]}" for at in range(1, len(word) if len(word) <= _LONGEST_SPACED else 0))
    openings = dict.fromkeys(map(text.alphabet.normalized, _OPENINGS))
    # In the word unit a bracket may be part of the word before it, which then need not occur alone.
    spellings = [each for each in (word, *spaced) if text.is_spaced or text.find(each).size]
    for match in (text.find(spelling + opening) for spelling in spellings for opening in openings):
        if not match.size:
            continue
        starts = text.positions(match.first, min(match.size, _MOST_GLOSSES)).astype(int)
        _, lows, highs = text.windows(starts, starts + match.length, _REACH)
        for start, low, high in zip(starts.tolist(), lows.tolist(), highs.tolist(), strict=True):
            gloss = _GLOSS.match(normalize(text.decode(start + match.length, high), "nfkc"))
            before = text.decode(max(low, start - 2), start).rstrip(" ・")[-1:]
            if gloss and (not before.isalnum() or ("ぁ" <= before <= "ゖ" and before not in gloss[1])):
                yield gloss[1].strip()
