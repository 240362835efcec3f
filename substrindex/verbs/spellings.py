"""Finds likely spellings of one verb (張りあげる, はり上げる) among its neighbors, with no dictionary.

The readings of kanji are learned from the table: where neighbors differ only in that one has kana for the other's
kanji, those kana are a vote for its reading. Homophones that take the same nouns (泣く, 鳴く) pass as spellings.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, permutations

import numpy as np
from scipy.sparse import csr_array

from substrindex.verbs.matrix import Matrix
from substrindex.verbs.similarity import Neighbors

Readings = dict[str, set[str]]

_KANJI = re.compile("[々〆\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]")
_READING = re.compile("[ぁ-ゖ]{1,4}")
_REPEATED_KANA = re.compile("(.)[ゝゞ]")
_UNVOICED = str.maketrans(
    "がぎぐげござじずぜぞだぢづでどばびぶべぼぱぴぷぺぽ", "かきくけこさしすせそたちつてとはひふへほはひふへほ"
)
_HIRAGANA = {katakana: katakana - ord("ァ") + ord("ぁ") for katakana in range(ord("ァ"), ord("ヶ") + 1)}
# Writers drop most kana before an ending (変わる, 変る). Dropping these makes another verb (見せる, 見る).
_NEEDED_BEFORE_ENDING = "えけせてねへめれす"
_SHARE_OF_BEST_READING = 0.25
_LEAST_VOTES = 0.05
_CLOSEST = 3
_LONGEST_VERB = 16


def find_spellings(verbs: Sequence[str], neighbors: Neighbors) -> Matrix:
    """A symmetric verb-by-verb matrix with a cell for each likely pair of spellings."""
    plain = [_plain(verb) for verb in verbs]
    votes = neighbors.standing_out() * neighbors.cosines / np.arange(1, neighbors.verbs.shape[1] + 1) ** 2
    pairs = [
        (verb, other, float(votes[verb, rank]))
        for verb, others in enumerate(neighbors.verbs.tolist())
        for rank, other in enumerate(others)
        if other >= 0 and _comparable(plain[verb], plain[other])
    ]
    readings = _learn_readings([(plain[verb], plain[other], vote) for verb, other, vote in pairs])
    alike: dict[int, set[int]] = defaultdict(set)
    for verb, other, _ in pairs:
        closest = other in neighbors.verbs[verb, :_CLOSEST] and verb in neighbors.verbs[other, :_CLOSEST]
        if _read_alike(plain[verb], plain[other], readings) or (
            closest and _one_kanji_apart(verbs[verb], verbs[other])
        ):
            alike[verb].add(other)
            alike[other].add(verb)
    # Two spellings of a third are spellings of each other: 当る and 中る, through あたる.
    cells = [pair for verb, others in alike.items() for pair in permutations([verb, *others], 2)]
    rows, columns = np.array(cells, np.int64).reshape(-1, 2).T
    return Matrix.of(csr_array((np.ones(len(cells)), (rows, columns)), (len(verbs), len(verbs))))


def _plain(verb: str) -> str:
    """Without the differences that need no reading: 処する and 処す, 演ずる and 演じる, つゞく and つづく."""
    verb = re.sub("ずる$", "じる", re.sub("する$", "す", verb))
    return _REPEATED_KANA.sub(r"\1\1", verb).translate(_HIRAGANA).translate(_UNVOICED)


def _comparable(one: str, other: str) -> bool:
    return one[-1] == other[-1] and max(len(one), len(other)) <= _LONGEST_VERB


def _one_kanji_apart(one: str, other: str) -> bool:
    """For kanji that no kana spelling gives a reading to (報いる, 酬いる). It would fail for 増加する and 増大する."""
    if len(one) != len(other) or one.endswith("する"):
        return False
    differing = [pair for pair in zip(one, other, strict=True) if pair[0] != pair[1]]
    return len(differing) == 1 and all(map(_KANJI.match, differing[0]))


def _learn_readings(pairs: list[tuple[str, str, float]]) -> Readings:
    votes: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for one, other, vote in pairs:
        alignments = chain(_alignments(one, other), _alignments(other, one))
        first = next(alignments, [])
        if next(alignments, None) is None:
            for kanji, reading in first:
                votes[kanji][reading] += vote
    least = {kanji: max(_LEAST_VOTES, _SHARE_OF_BEST_READING * max(tally.values())) for kanji, tally in votes.items()}
    return {kanji: {each for each, vote in tally.items() if vote >= least[kanji]} for kanji, tally in votes.items()}


def _alignments(one: str, other: str) -> Iterator[list[tuple[str, str]]]:
    """Each way to turn `one` into `other` by giving readings to its kanji.

    With readings on both sides almost any two verbs would align: 上がる with よじ登る, if 上 were よじ and 登 were が.
    """
    if not one or not other:
        if one == other:
            yield []
    elif one[0] == other[0]:
        yield from _alignments(one[1:], other[1:])
    elif _KANJI.match(one) and (kana := _READING.match(other)):
        for end in range(1, kana.end() + 1):
            for rest in _alignments(one[1:], other[end:]):
                yield [(one[0], other[:end]), *rest]


def _read_alike(one: str, other: str, readings: Readings) -> bool:
    if not one or not other:
        return one == other
    if not (_KANJI.match(one) or _KANJI.match(other)):
        return one[0] == other[0] and _read_alike(one[1:], other[1:], readings)
    same_kanji = one[0] == other[0] or bool(readings.get(one[0], set()) & readings.get(other[0], set()))
    if same_kanji and _read_alike(one[1:], other[1:], readings):
        return True
    for first, second in ((one, other), (other, one)):
        rests = [second[len(reading) :] for reading in readings.get(first[0], ()) if second.startswith(reading)]
        if same_kanji and _has_optional_kana(second):
            rests.append(second[2:])
        if any(_read_alike(first[1:], rest, readings) for rest in rests):
            return True
    return False


def _has_optional_kana(text: str) -> bool:
    """Whether the kana after the first kanji may go unwritten."""
    return len(text) > 2 and bool(_READING.match(text, 1)) and (len(text) > 3 or text[1] not in _NEEDED_BEFORE_ENDING)
