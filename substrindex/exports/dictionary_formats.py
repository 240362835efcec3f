"""The line that each tokenizer's user dictionary has for a word, and the words that it cannot hold."""

import csv
import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from substrindex.corpus.normalization import normalize
from substrindex.errors import InputError
from substrindex.query.dictionaries.parts_of_speech import NAMES, PERSONS
from substrindex.query.dictionaries.tokenizers import JIEBA_TAGS, Jieba, Mecab, MecabNode, Tokenizer, japanese_pos


class Entry(NamedTuple):
    string: str
    normal_form: str
    pos: str
    reading: str
    occurrences: int


class DictionaryFormat(NamedTuple):
    line: Callable[[Entry, Tokenizer | None], str]
    tokenizers: tuple[str, ...]
    """Those that can tell parts of speech for it, the best first."""
    unfit: re.Pattern[str]
    why_unfit: str
    key: Callable[[str], str] = str
    """Words with one key are one entry."""


_UNIDIC = {
    "noun": (5146, "名詞,普通名詞,一般,*"),
    "verbal-noun": (5133, "名詞,普通名詞,サ変可能,*"),
    "adjectival-noun": (5673, "形状詞,一般,*,*"),
    "proper-noun": (4786, "名詞,固有名詞,一般,*"),
    "person": (4788, "名詞,固有名詞,人名,一般"),
    "surname": (4790, "名詞,固有名詞,人名,姓"),
    "given-name": (4789, "名詞,固有名詞,人名,名"),
    "place": (4792, "名詞,固有名詞,地名,一般"),
    "adverb": (5, "副詞,*,*,*"),
    "interjection": (5688, "感動詞,一般,*,*"),
}
"""With the connection ids of UniDic 2.1.2, which Sudachi's manual prescribes."""
_IPADIC = {
    "noun": "名詞-一般",
    "verbal-noun": "名詞-サ変接続",
    "adjectival-noun": "名詞-形容動詞語幹",
    "proper-noun": "名詞-固有名詞-一般",
    "person": "名詞-固有名詞-人名-一般",
    "surname": "名詞-固有名詞-人名-姓",
    "given-name": "名詞-固有名詞-人名-名",
    "place": "名詞-固有名詞-地域-一般",
    "organization": "名詞-固有名詞-組織",
    "adverb": "副詞-一般",
    "interjection": "感動詞",
}
_PROBES = (
    "学校で勉強した。綺麗な京都の山田太郎が、わざわざ来た。ありがとう。平成と富士山とソニーとナポレオンと聖徳太子。"
)
"""Has a word of each part of speech. The pip packages of some dictionaries have no left-id.def to look in."""
_KATAKANA = re.compile("[ァ-ヴー]+")
_TAG_COLUMNS = 6
_UNIDIC_COLUMNS, _UNIDIC_LEMMA, _UNIDIC_ORIGIN = 17, 7, 12
_LOWEST_COST, _HIGHEST_COST, _COST_A_CHARACTER = -9000, 7000, 1500


def _nearest(pos: str, offered: "dict[str, object] | set[str]") -> str:
    """A word that inflects needs a line for each form, which cannot be guessed. As a noun it at least stays whole."""
    wider = ["person"] * (pos in PERSONS) + ["proper-noun"] * (pos in NAMES)
    return next((each for each in (pos, *wider) if each in offered), "noun")


def _cost(word: str) -> int:
    """A long word has many cheap parts to beat, and seldom occurs by chance. A short one must not break others."""
    return max(_HIGHEST_COST - _COST_A_CHARACTER * len(word), _LOWEST_COST)


def _csv(*cells: object) -> str:
    return ",".join(
        '"' + cell.replace('"', '""') + '"' if re.search('[,"]', cell) else cell for cell in map(str, cells)
    )


@cache
def _templates(mecab: Mecab) -> dict[str, MecabNode]:
    known = [node for node in mecab.nodes(_PROBES) if node.is_known]
    templates = {japanese_pos(node.features): node for node in reversed(known)}
    if "noun" not in templates:
        raise InputError(f"{mecab.dictionary} has not the tags of IPAdic or UniDic; name another with --dictionary")
    return {pos: node for pos, node in templates.items() if pos in _IPADIC}


def _mecab_line(entry: Entry, mecab: Tokenizer | None) -> str:
    """A word of the same part of speech lends its ids and its columns."""
    assert isinstance(mecab, Mecab)
    model = _templates(mecab)[_nearest(entry.pos, set(_templates(mecab)))]
    columns = next(csv.reader([model.features]))
    reading = entry.reading or "*"
    own = [entry.string if each == model.surface else reading if _KATAKANA.fullmatch(each) else "*" for each in columns]
    if len(columns) >= _UNIDIC_COLUMNS:
        own[_UNIDIC_LEMMA], own[_UNIDIC_ORIGIN] = entry.normal_form, "固" if entry.pos in NAMES else "*"
    elif len(columns) > _TAG_COLUMNS:
        own[_TAG_COLUMNS] = entry.normal_form
    tag = columns[:_TAG_COLUMNS]
    return _csv(entry.string, model.left_id, model.right_id, _cost(entry.string), *tag, *own[_TAG_COLUMNS:])


def sudachi_key(word: str) -> str:
    """What Sudachi makes of its input before it looks anything up."""
    return re.sub("[ー⁓〜〰-]{2,}", "ー", normalize(word.lower(), "nfkc"))


def _sudachi_line(entry: Entry, _: Tokenizer | None) -> str:
    number, tag = _UNIDIC[_nearest(entry.pos, set(_UNIDIC))]
    # Sudachi reads \u0041 as A.
    key, shown, normal = (each.replace("\\", r"\u005c") for each in (sudachi_key(entry.string), *entry[:2]))
    return _csv(
        key, number, number, _cost(entry.string), shown, *tag.split(","), *"**", entry.reading, normal, *"*" * 5
    )


def _kuromoji_line(entry: Entry, _: Tokenizer | None) -> str:
    """It must have a reading. The word itself is what its filters fall back on, where a * would equate such words."""
    return _csv(entry.string, entry.string, entry.reading or entry.string, _IPADIC[_nearest(entry.pos, set(_IPADIC))])


def _jieba_line(entry: Entry, jieba: Tokenizer | None) -> str:
    """With no frequency, jieba works one out as it loads the word."""
    if not isinstance(jieba, Jieba):
        return entry.string
    frequency = max(entry.occurrences, jieba.least_frequency(entry.string))
    return f"{entry.string} {frequency} {JIEBA_TAGS[_nearest(entry.pos, set(JIEBA_TAGS))]}"


CONTROLS = r"\0-\x1f\x7f-\x9f\u2028\u2029\ufeff"

DICTIONARY_FORMATS = {
    "mecab": DictionaryFormat(
        _mecab_line, ("mecab",), re.compile(f"[{CONTROLS}]|.{{256}}"), "too long, or with a control character"
    ),
    "sudachi": DictionaryFormat(
        _sudachi_line,
        ("sudachi", "mecab"),
        re.compile(f"[{CONTROLS}]|.{{256}}"),
        "too long, or with a control character",
        sudachi_key,
    ),
    "kuromoji": DictionaryFormat(
        _kuromoji_line,
        ("mecab", "sudachi"),
        re.compile(rf'[{CONTROLS}\s#"]'),
        'with a space, # or ", which Lucene misreads',
    ),
    "nori": DictionaryFormat(
        lambda entry, _: entry.string, (), re.compile(rf"[{CONTROLS}\s#]"), "with a space or #, which Lucene misreads"
    ),
    "jieba": DictionaryFormat(
        _jieba_line,
        ("jieba",),
        re.compile(r"[^\u4e00-\u9fd5a-zA-Z0-9+#&._%-]"),
        "with a character at which jieba always cuts",
    ),
}
