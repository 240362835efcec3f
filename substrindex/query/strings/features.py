"""The contexts that mark a string, as text. Each count is of occurrences that have that very text at that place."""

import math
from collections import Counter
from collections.abc import Iterator

import numpy as np

from substrindex.arrays import Ints
from substrindex.corpus.alphabet import BORDER
from substrindex.corpus.kinds import SPACE
from substrindex.embedding.contexts import EXPLAINS, FARTHEST, LEFT, PARTS, RIGHT, SOURCE, SYMBOLS, WORDS
from substrindex.query.records import Feature
from substrindex.query.stored_text import Match, StoredText
from substrindex.query.stored_view import StoredView
from substrindex.words.occurrences import own_occurrences
from substrindex.words.sequence import RANK_STRIDE, RARE_WORD

_FEATURES = 10
_OCCURRENCES = 128
_LONGEST_WORD, _LONGEST_SENTENCE = 40, 200
_SYMBOLS_BESIDE = {"left": (True, False), "right": (False, True)}
"""The contexts that are left where no word is near, as in DNA."""

_Scored = tuple[float, int, int]
"""A context's score, its number and its count."""


def features_of(view: StoredView, match: Match) -> list[Feature]:
    """The contexts whose counts most exceed chance, where the string is a word if it is one."""
    if not match.size:
        return []
    text, contexts = view.text, view.embedding.contexts
    tree = text.tree
    positions, chosen = own_occurrences(
        tree.text, tree.suffixes, text.kinds, text.words.sequence, match.as_ranges(), _OCCURRENCES
    )
    starts = positions[: chosen.counts[0]].astype(np.int64)

    scored = []
    for name, block in zip(view.settings.contexts, contexts.layout.tolist(), strict=True):
        if not block[EXPLAINS]:
            continue
        if block[SOURCE] == PARTS:
            parts = contexts.around.parts
            found = _score(parts.searchsorted(starts.astype(parts.dtype), "right") - 1, len(starts) / len(parts))
        else:
            found = _beside(text, block, starts, starts + match.length)
        scored += [(*each, name, block[SOURCE]) for each in found]
    if all(source == WORDS and number == BORDER for _, number, _, _, source in scored):
        scored = [
            (*each, name, SYMBOLS)
            for name, sides in _SYMBOLS_BESIDE.items()
            for each in _beside(text, [SYMBOLS, *sides, 1, 1], starts, starts + match.length)
        ]
    scored.sort(key=lambda each: -each[0])

    features: dict[str, Feature] = {}
    for _, number, count, name, source in scored:
        if len(features) == _FEATURES:
            break
        spelled = _spell(view, name, source, number)
        # What is near adds nothing to the same word, already listed as left or right.
        if name != "near" or not {f"left {spelled}", f"right {spelled}"} & features.keys():
            features.setdefault(f"{name} {spelled}", Feature(name, spelled, count, len(starts)))
    return list(features.values())


def _score(numbers: Ints, expected: float) -> list[_Scored]:
    return [
        ((count - expected) / math.sqrt(expected + 1), number, count)
        for number, count in Counter(numbers.tolist()).most_common(_FEATURES)
    ]


def _beside(text: StoredText, block: list[int], starts: Ints, ends: Ints) -> list[_Scored]:
    """The best symbols or words at the block's places. One that comes twice around an occurrence counts once."""
    is_symbols = block[SOURCE] == SYMBOLS
    sequence = text.tree.text if is_symbols else text.words.sequence.numbers
    windows = np.hstack(list(_windows(text, block, sequence, starts, ends)))
    windows.sort(axis=1)
    is_counted = np.diff(windows, axis=1, prepend=-1) > 0
    if not is_symbols:
        is_counted &= (windows != RARE_WORD) & (text.words.examples[windows, 1] <= _LONGEST_WORD)
    numbers, counts = np.unique(windows[is_counted], return_counts=True)
    totals = np.diff(text.symbol_bounds)[numbers] if is_symbols else text.words.counts[numbers]
    totals = np.where(numbers == BORDER, len(text.documents), totals)
    expected = len(starts) * -np.expm1(-totals.astype(float) * windows.shape[1] / len(sequence))
    scores = (counts - expected) / np.sqrt(expected + 1)
    best = np.argsort(-scores, kind="stable")[: 2 * _FEATURES]
    return list(zip(scores[best].tolist(), numbers[best].tolist(), counts[best].tolist(), strict=True))


def _windows(text: StoredText, block: list[int], sequence: Ints, starts: Ints, ends: Ints) -> Iterator[Ints]:
    """For each side, a row of numbers for each occurrence; -1 past the document, and for a word that overlaps it."""
    for side, edges, direction in ((LEFT, starts, -1), (RIGHT, ends, 1)):
        if not block[side]:
            continue
        places = edges if block[SOURCE] == SYMBOLS else _words_before(text, edges)
        steps = np.arange(block[FARTHEST]) * direction - (direction < 0)
        window = sequence.take(places[:, None] + steps, mode="clip").astype(np.int64)
        window[:, 1:][np.logical_or.accumulate(window[:, :-1] == BORDER, axis=1)] = -1
        if block[SOURCE] != SYMBOLS and (direction < 0 or block[FARTHEST] == 1):
            symbols = text.tree.text.take(edges)
            is_cut = (
                (symbols == BORDER) | (text.kinds.take(symbols) & SPACE > 0) | (_words_before(text, edges + 1) > places)
            )
            window[~is_cut, 0] = -1
        yield window


def _words_before(text: StoredText, positions: Ints) -> Ints:
    _, bases, ranks = text.words.sequence
    before: Ints = bases.take(positions // RANK_STRIDE, mode="clip") + ranks.take(positions, mode="clip")
    return before


def _spell(view: StoredView, context: str, source: int, number: int) -> str:
    text = view.text
    if source == SYMBOLS:
        return text.spell_symbol(number)
    if source != PARTS:
        start, length = text.words.examples[number].tolist()
        return text.usual(start, start + length) if length else ""
    if context == "document":
        return text.label(number)
    start, end = view.embedding.contexts.around.parts[number : number + 2].tolist()
    return text.shown(start, min(end, start + _LONGEST_SENTENCE)).strip()
