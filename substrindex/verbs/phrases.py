"""A parsed sentence in the form that every parser's output is brought to, and the paper's rules for its triples."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import dropwhile
from typing import Literal, NamedTuple

from substrindex.verbs.words import CASES, normalized

Role = Literal["noun", "number", "prefix", "suffix", "adverb", "verb", "case", "particle", "mark", "other"]

# Tags of JUMAN, IPAdic and UniDic, their levels joined by hyphens. The first that starts a tag gives its role.
_ROLES: dict[tuple[str, ...], Role] = {
    ("名詞-数",): "number",
    ("名詞-接尾", "接尾辞-名詞"): "suffix",
    ("名詞-助動詞語幹", "名詞-特殊", "動詞-接尾"): "other",
    ("名詞", "代名詞", "指示詞-名詞", "記号-アルファベット", "記号-文字", "未定義語"): "noun",
    ("接頭",): "prefix",
    ("副詞", "形状詞-一般"): "adverb",
    ("動詞",): "verb",
    ("助詞-格助詞",): "case",
    ("助詞",): "particle",
    ("補助記号", "記号", "特殊", "空白"): "mark",
}
_VOICES = {"れる", "られる", "せる", "させる", "しめる"}
_DOING = {"する", "為る", "す", "いたす", "致す", "なさる"}
_ABLE = {"できる", "出来る"}
# Some parsers split these into a particle and a verb, but they work as one particle.
_COMPOUND_PARTICLES = (
    *("について", "によって", "により", "による", "によれば", "において", "における", "にとって", "にかけて"),
    *("に対して", "に対し、", "に対する", "に関して", "に関する", "として", "という", "といった", "を通じて"),
    *("にわたって", "にわたり", "にわたる", "に渡って"),
)
_ADVERBIAL = {"ともに", "共に"}


class Word(NamedTuple):
    surface: str
    base: str
    role: Role


class Phrase(NamedTuple):
    """A bunsetsu: a content word with its particles and endings."""

    words: list[Word]
    head: int
    """The place of the phrase that it depends on, or -1."""


Sentence = list[Phrase]


@cache
def role_of(tag: str) -> Role:
    return next((role for starts, role in _ROLES.items() if tag.startswith(starts)), "other")


def text_of(sentence: Sequence[Phrase]) -> str:
    return "".join(word.surface for phrase in sentence for word in phrase.words)


def triples_of(sentence: Sentence) -> Iterator[tuple[str, str, str]]:
    """The verb, case and noun of each noun that a case particle ties to a verb in the active voice."""
    for place, phrase in enumerate(sentence):
        # Published corpora have a few heads past the sentence's end.
        if 0 <= phrase.head < len(sentence) and (argument := _argument(phrase.words)):
            noun, case = argument
            head = sentence[phrase.head]
            if phrase.head == place + 1 and (phrase.words[-1].surface + text_of([head])).startswith(
                _COMPOUND_PARTICLES
            ):
                continue
            if (verb := _verb(head.words)) and noun and noun + case not in _ADVERBIAL:
                yield verb, case, noun


def _argument(words: list[Word]) -> tuple[str, str] | None:
    """The noun and the case of 計画が, 駅には or 本だけを, but not of 駅への or 計画は."""
    words = [word for word in words if word.role != "mark"]
    end = len(words)
    while end and words[end - 1].role in ("case", "particle"):
        end -= 1
    content, particles = words[:end], words[end:]
    if any(word.surface == "の" for word in particles) or any(word.role == "verb" for word in content):
        return None
    # Only JUMAN counts まで among the case particles.
    cases = [word.surface for word in particles if word.role == "case"] or [
        word.surface for word in particles if word.surface == "まで"
    ]
    return (_head_noun(content), cases[0]) if cases and cases[0] in CASES else None


def _head_noun(words: list[Word]) -> str:
    """The last noun with its suffixes (研究者). A number is left out, so that 3年 and 5年 are one noun."""
    start = len(words)
    while start and words[start - 1].role == "suffix":
        start -= 1
    if start and (words[start - 1].role == "noun" or (words[start - 1].role == "adverb" and start < len(words))):
        start -= 1
    return normalized("".join(word.surface for word in words[start:]))


def verb_of_parts(bases: list[str]) -> str | None:
    """The verb that a long unit would give if it were split into words with these base forms."""
    light = next((place for place, base in enumerate(bases) if place and base in _DOING | _ABLE), None)
    inflecting = (place for place, base in enumerate(bases) if base.endswith(tuple("うくぐすつぬぶむる")))
    first = light or next(inflecting, len(bases) - 1)
    return _verb([Word(base, base, "noun" if place < first else "verb") for place, base in enumerate(bases)])


def _verb(words: list[Word]) -> str | None:
    """The dictionary form of the first verb, so 走る for 走り始める. None for a passive, causative or potential."""
    words = list(dropwhile(lambda word: word.role == "mark", words))
    first = next((place for place, word in enumerate(words) if word.role == "verb"), None)
    if first is None or any(word.base in _VOICES for word in words[first + 1 :]):
        return None
    before, verb = [word for word in words[:first] if word.role != "mark"], words[first].base
    if any(word.role in ("case", "particle", "other") for word in before):
        return None  # The verb only helps a noun or an adjective, as in 学生である.
    stem = _head_noun(before) or (normalized(before[-1].surface) if before and before[-1].role == "adverb" else "")
    if stem and verb in _ABLE:
        return None
    if verb in _DOING and (stem or verb == "為る"):
        return stem + "する"
    return normalized(verb)
