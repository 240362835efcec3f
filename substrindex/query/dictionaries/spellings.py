"""How two strings may be spellings of one word, judged from their characters alone."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from substrindex.query.dictionaries.readings import KANJI, TO_HIRAGANA

_SEPARATORS = re.compile(r"(?<!\d)[ \-‐・·=._]|[ \-‐・·=._](?!\d)|['’](?!s\b|$)")
"""But for those that change the meaning, as in 1.5 and emperor's."""
_LATIN_ACCENTS = re.compile("(?<=[a-z])[\u0300-\u036f]+")
_HAS_KANJI = re.compile(f"[{KANJI}]")
_ALL_KANJI = re.compile(f"[{KANJI}]+")
_HIRAGANA = re.compile("[ぁ-ゖ]")
_KANA = re.compile("[ぁ-ゖー]+")
_KATAKANA = re.compile("[ァ-ヴ]")
_OKURIGANA = re.compile(f"([{KANJI}]+)([ぁ-ゖ]{{1,2}})([{KANJI}]+)([ぁ-ゖ]*)")
_INITIAL = re.compile(r"\b\w")
_NATIVE = re.compile("[あいうえお-ん]+")
_READING = re.compile("(?![ぁぃぅぇぉゃゅょっんをゔ])[あいうえお-ん]{1,4}")
_LATIN = re.compile("[a-z]+")
_DIGITS = re.compile(r"\d+")
_REPEATED = re.compile("(.)[々ゝ]")
_NUMERALS = str.maketrans("〇一二三四五六七八九", "0123456789")
_COUNTER = re.compile(f"(?<=[{KANJI}0-9])[かけがゕゖ箇](?=[{KANJI}])|^[かけゕゖ箇](?=[{KANJI}])")
_FULL_SIZE = str.maketrans("ぁぃぅぇぉゃゅょゎぢづゐゑ", "あいうえおやゆよわじずいえ")
_FOREIGN = {
    "ゔぁ": "ば",
    "ゔぃ": "び",
    "ゔぇ": "べ",
    "ゔぉ": "ぼ",
    "ゔ": "ぶ",
    "てぃ": "ち",
    "でぃ": "じ",
    "ふぉ": "ほ",
}
_FOREIGN_SOUND = re.compile("|".join(_FOREIGN))


@cache
def _sound(kana: str) -> str:
    """In Latin letters, as Unicode names it."""
    return unicodedata.name(kana, "").rpartition(" ")[2].lower()


def _ending_in(vowels: str) -> str:
    return "".join(kana for kana in map(chr, range(ord("あ"), ord("ん"))) if _sound(kana)[-1] in vowels)


_LENGTHENING = re.compile(
    "|".join(
        ["[ー〜~っ]"]
        + [
            f"(?<=[{_ending_in(before)}]){kana}"
            for kana, before in zip("あいうえお", ("a", "ie", "uo", "e", "o"), strict=True)
        ]
    )
)
_GLIDE = re.compile(f"(?<=[{_ending_in('ie')}])や")
_CONSONANT_RULES = {
    "t(?=ion)|th|c(?=[eiy])|[zj]": "s",
    "ch|ts": "t",
    "x": "ks",
    "[cq]": "k",
    "r(?![aeiouy])|gh|ph|[aeiouywhf]": "",
    "l": "r",
    "v": "b",
    "m": "n",
    r"(.)\1+": r"\1",
}
_NOUN_ENDINGS = set(_ending_in("ie")) - set("にへでねぃぇ")
"""A verb ends so when it is a noun, as in 祭り, and may then drop the kana."""
_LONGEST_READ = 12

FOLDED = ("capital", "name", "case", "spacing", "accent", "kana", "numeral", "long-mark")
"""The relations of strings that some folding makes equal."""


class Spelling(NamedTuple):
    """A string, with ever more of its differences from others folded away."""

    string: str
    lower: str
    joined: str
    bare: str
    kana: str
    sound: str
    has_kanji: bool
    letters: str
    """Decomposed, so that a jamo or a voicing mark is a letter."""


def spelling_of(string: str) -> Spelling:
    lower = unicodedata.normalize("NFKC", string).casefold()
    joined = _SEPARATORS.sub("", lower) or lower
    if joined.isascii():
        return Spelling(string, lower, joined, joined, joined, joined, False, joined)
    bare = unicodedata.normalize("NFC", _LATIN_ACCENTS.sub("", unicodedata.normalize("NFD", joined)))
    kana, has_kanji = bare.translate(TO_HIRAGANA), bool(_HAS_KANJI.search(bare))
    if has_kanji:
        kana = _COUNTER.sub("か", _REPEATED.sub(r"\1\1", kana))
        return Spelling(string, lower, joined, bare, kana, kana.translate(_NUMERALS), True, kana)
    sound = _GLIDE.sub("あ", _FOREIGN_SOUND.sub(lambda match: _FOREIGN[match[0]], kana).translate(_FULL_SIZE))
    return Spelling(
        string,
        lower,
        joined,
        bare,
        kana,
        _LENGTHENING.sub("", sound) or kana,
        False,
        unicodedata.normalize("NFD", kana),
    )


def twins_of(word: str) -> Iterator[str]:
    """Other likely spellings, to look up in the text: a rare one is often cut apart, and so is no word of the index."""
    if _KATAKANA.search(word) and len(word) > 1:
        yield word.translate(TO_HIRAGANA)
    if len(word) > 2 and _KATAKANA.search(word[-2:]):
        yield word[:-1] if word.endswith("ー") else word + "ー"
    if okurigana := _OKURIGANA.fullmatch(word):
        stem, _, rest, _ = okurigana.groups()
        yield from (stem + rest, stem + rest + okurigana[4], stem + okurigana[2] + rest)


def keys_of(spelling: Spelling) -> Iterator[str]:
    """Strings with a key in common are worth comparing, even if they are not neighbors."""
    yield spelling.sound
    if spelling.has_kanji and not _HIRAGANA.match(spelling.kana):
        if (skeleton := _HIRAGANA.sub("", spelling.sound)) != spelling.sound and len(skeleton) > 1:
            yield skeleton
    elif len(sounds := foreign_key(spelling)) > 3:
        yield f"\0{sounds}"


def foreign_key(spelling: Spelling) -> str:
    """The consonants of a word in katakana or Latin letters. Empty for any other, and where they are too few."""
    is_foreign = _LATIN.fullmatch(spelling.bare) or (spelling.bare != spelling.kana and not spelling.has_kanji)
    sounds = consonants(spelling.kana) if is_foreign and len(spelling.bare) > 2 else ""
    return sounds if len(sounds) > 1 else ""


@cache
def consonants(word: str) -> str:
    """What a word in Latin letters shares with its spelling in kana: google and ぐーぐる are both gr."""
    if not word.isascii():
        word = "".join(map(_sound, word.replace("ー", "").replace("っ", ""))) if _KANA.fullmatch(word) else ""
    for pattern, sound in _CONSONANT_RULES.items():
        word = re.sub(pattern, sound, word)
    return word


def shape_of(spelling: Spelling) -> tuple[int, int, int, int, int]:
    """The first and last kana of its reading, or 0; its least and greatest length; whether it is in kana."""
    kana = spelling.kana
    if not spelling.has_kanji:
        return (ord(kana[0]), ord(kana[-1]), len(kana), 0, 1) if _NATIVE.fullmatch(kana) else (0, 0, 0, 0, 0)
    first, last = (0 if each > "ヿ" or each == "々" else ord(each) for each in (kana[0], kana[-1]))
    kanji = len(_HAS_KANJI.findall(kana))
    return first, last, len(kana), len(kana) + kanji + min(kanji + 1, 2), 0


def rewrite_of(one: str, other: str) -> tuple[str, str, int, int]:
    """What differs in each, and how much they share before and after it."""
    before = _shared(one, other)
    after = _shared(one[before:][::-1], other[before:][::-1])
    return one[before : len(one) - after], other[before : len(other) - after], before, after


def _shared(one: str, other: str) -> int:
    """The length of their common beginning."""
    at = 0
    for mine, theirs in zip(one, other, strict=False):
        if mine != theirs:
            break
        at += 1
    return at


def relation(one: Spelling, other: Spelling) -> str:
    """The narrowest way in which a string and a rarer one differ."""
    if one.lower == other.lower and all(_INITIAL.sub(_lowered, each.string) == each.lower for each in (one, other)):
        return "capital" if one.string == one.lower else "name"
    for name, mine, theirs in zip(("case", "spacing", "accent", "kana"), one[1:], other[1:], strict=False):
        if mine == theirs:
            return name
    if one.sound == other.sound:
        return "numeral" if one.has_kanji or other.has_kanji else "long-mark"
    if _DIGITS.findall(one.kana) != _DIGITS.findall(other.kana):
        return "number"
    if len(one.kana) > len(other.kana):
        one, other = other, one
    short, long = one.kana, other.kana
    cut, added, before, after = rewrite_of(short, long)
    if short.isascii() != long.isascii():
        sounds = consonants(short), consonants(long)
        return "latin" if all(sounds) and _edits_at_most_one(*sounds, least=3) else "foreign"
    if one.has_kanji and _HIRAGANA.sub("", short) == _HIRAGANA.sub("", long) and _within(short, long):
        if before and not after:
            return "ending" if added in _NOUN_ENDINGS and _HAS_KANJI.match(short[-1]) else "inflection"
        if added == "っ" and not _HAS_KANJI.match(short[before:]):
            return "inflection"
        return "okurigana" if before else "prefix"
    if (one.has_kanji and alignments(short, long)) or (other.has_kanji and alignments(long, short)):
        return "reading"
    if len(cut) == len(added) == 1 and _ALL_KANJI.fullmatch(cut + added):
        return "kanji" if before or after else "none"
    if not (one.has_kanji or other.has_kanji):
        inner = rewrite_of(one.letters, other.letters)
        if _edits_at_most_one(one.letters, other.letters, least=4) and inner[2] and inner[3]:
            return "typo"
        if _edits_at_most_one(one.sound, other.sound, least=4):
            return "near"
    if not cut:
        return "clipping" if before and not after else "tail" if not before else "contraction"
    kept = short if one.has_kanji or len(short) < 3 else short[:-1]  # The ホ of スマホ is not in スマートフォン.
    if 1 < len(short) < len(long) - 1 and short[0] == long[0] and _within(kept, long):
        return "contraction"
    return "overlap" if set(short) & set(_HAS_KANJI.findall(long)) else "none"


def _lowered(match: re.Match[str]) -> str:
    return match[0].lower()


def _within(short: str, long: str) -> bool:
    rest = iter(long)
    return all(character in rest for character in short)


def _edits_at_most_one(one: str, other: str, least: int) -> bool:
    """A swap of two neighbors is one edit. Strings shorter than `least` must be equal."""
    if min(len(one), len(other)) < least or abs(len(one) - len(other)) > 1:
        return one == other
    mine, theirs, _, _ = rewrite_of(one, other)
    return max(len(mine), len(theirs)) <= 1 or (len(mine) == 2 and mine == theirs[::-1])


Alignment = tuple[tuple[str, str], ...]


@lru_cache(1 << 16)
def alignments(written: str, spelled: str) -> list[Alignment]:
    """Each way to turn `written` into `spelled` by reading some of its kanji as kana."""
    if len(written) > _LONGEST_READ or not len(written) <= len(spelled) + 1 <= 4 * len(written) + 1:
        return []
    return list(_alignments(written, spelled))


def _alignments(written: str, spelled: str) -> Iterator[Alignment]:
    shared = _shared(written, spelled)
    written, spelled = written[shared:], spelled[shared:]
    if not written and not spelled:
        yield ()
    elif _HAS_KANJI.match(written) and (kana := _READING.match(spelled)):
        for end in range(1, kana.end() + 1):
            for rest in _alignments(written[1:], spelled[end:]):
                yield ((written[0], spelled[:end]), *rest)
