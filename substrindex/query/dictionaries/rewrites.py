"""What other pairs say of a pair's difference: 學 for 学 is seen again and again, and so is い for the 言 of 言う."""

from collections import Counter, defaultdict
from math import log1p
from typing import NamedTuple

import numpy as np

from substrindex.arrays import Array, Ints
from substrindex.query.dictionaries.pairs import Pairs
from substrindex.query.dictionaries.spellings import FOLDED, Spelling, alignments, relation, rewrite_of

_READING_SIGNS = ("least attested", "most attested", "read otherwise", "long reading", "anchored", "in katakana")


class Differences(NamedTuple):
    relations: Array
    rewrites: Ints
    """Pairs that differ in the same characters have the same number."""
    signs: dict[str, Array]


def differences_of(pairs: Pairs, spellings: list[Spelling], function_words: set[str]) -> Differences:
    both = [
        (spellings[one], spellings[other])
        for one, other in zip(pairs.commoner.tolist(), pairs.rarer.tolist(), strict=True)
    ]
    relations = np.array([relation(one, other) for one, other in both], str)
    numbers: dict[frozenset[str], int] = {}
    changes = [frozenset(rewrite_of(one.kana, other.kana)[:2]) for one, other in both]
    is_unfolded = ~np.isin(relations, FOLDED)
    named = (
        change if len(change) > 1 else frozenset([kind])
        for change, kind in zip(changes, relations.tolist(), strict=True)
    )
    rewrites = np.array([numbers.setdefault(change, len(numbers)) for change in named], np.int64)
    is_read, context = relations == "reading", pairs.signs
    ranks = np.where(is_read, context["reading rank"], context["company rank"] / 2)
    votes = np.exp(-ranks) * (np.exp(context["company margin"]) - np.where(is_read, 0.5, 1)).clip(0, 1)

    def of_others(values: Array) -> Array:
        total: Array = np.bincount(rewrites, values)[rewrites] - values
        return total.clip(0)

    grammar = {"", *function_words}
    others = of_others(np.ones(len(both)))
    signs = {
        "reading rank": context["reading rank"] * is_read,
        "inside": context["inside"] * is_unfolded,
        "short fold": ~is_unfolded / np.array([len(one.sound) for one, _ in both]),
        "long fold": ~is_unfolded * np.array([min(len(one.sound), 6) for one, _ in both]),
        "lone kanji": (relations == "ending") & np.array([min(len(a.kana), len(b.kana)) == 1 for a, b in both], bool),
        "fold's role": ~is_unfolded * context["role"],
        "fold's margin": ~is_unfolded * context["margin"],
        "length": np.log([max(len(one.kana), len(other.kana)) for one, other in both]),
        "other phrase": context["phrase"] & is_unfolded & ~is_read,
        "function words": is_unfolded & np.array([change <= grammar for change in changes], bool),
        "read as function word": is_read
        & np.array([not grammar.isdisjoint((a.string, b.string)) for a, b in both], bool),
        "read as one kana": is_read & np.array([max(map(len, change)) == 1 for change in changes], bool),
        "rewrite votes": of_others(votes) / (others + 1),
        "rewrite beside": of_others(context["beside"]) / (others + 1),
    }
    readings = np.zeros((len(both), len(_READING_SIGNS)))
    if is_read.any():
        readings[is_read] = _reading_signs([both[row] for row in np.flatnonzero(is_read)], votes[is_read].tolist())
    return Differences(relations, rewrites, signs | dict(zip(_READING_SIGNS, readings.T, strict=True)))


def _reading_signs(both: list[tuple[Spelling, Spelling]], votes: list[float]) -> list[tuple[float, ...]]:
    """The readings of kanji are learnt from the other pairs, each voting for the ways that it can be aligned."""
    aligned = [alignments(one.kana, other.kana) or alignments(other.kana, one.kana) for one, other in both]
    tally: dict[tuple[str, str], float] = defaultdict(float)
    by_kanji: dict[str, float] = defaultdict(float)
    for ways, vote in zip(aligned, votes, strict=True):
        for kanji, reading in (step for way in ways for step in way):
            tally[kanji, reading] += vote / len(ways)
            by_kanji[kanji] += vote / len(ways)
    rows = []
    for pair, ways, vote in zip(both, aligned, votes, strict=True):
        own = Counter(step for way in ways for step in way)
        support = [[tally[step] - vote * own[step] / len(ways) for step in way] for way in ways]
        kana, steps = sum(len(reading) for _, reading in ways[0]), len(ways[0])
        elsewhere = sum(by_kanji[each] for each, _ in ways[0]) / steps - vote
        attested = (log1p(max(4 * max(map(pick, support)), 0)) for pick in (min, max))
        anchored = min(max(len(each.kana) for each in pair) - kana, 3)
        in_katakana = any(not each.has_kanji and each.bare != each.kana for each in pair)
        rows.append((*attested, log1p(max(elsewhere, 0)), max(kana / steps - 2, 0), anchored, in_katakana))
    return rows
