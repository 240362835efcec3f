"""Chooses the strings that a model holds."""

from typing import NamedTuple

import numpy as np

from substrindex.arrays import Array, Ints
from substrindex.query.stored_text import StoredText
from substrindex.suffixes.groups import NO_GROUP
from substrindex.suffixes.tree import search_all
from substrindex.words.sequence import RARE_WORD
from substrindex.words.wholeness import LOOSE_TIER, WHOLE_TIER

_LONGEST_FRAGMENT = 6
"""Longer ones add little to a pooled vector, and would spell out the passages that the corpus repeats."""


class Vocabulary(NamedTuple):
    """Each distinct string, in the order of the model's groups, and what it is in the index."""

    strings: list[str]
    """As the documents most often spell it."""
    groups: Ints
    is_phrase: Array
    """Whether it is its group's phrase, and not some other member."""
    words: Ints
    """The numbers of the index's words that are among them."""
    word_strings: Ints


def choose_vocabulary(text: StoredText, min_count: int, room: int) -> Vocabulary:
    """All whole phrases and words of that count; then, up to `room` strings, the most frequent of the other groups."""
    counts, tiers, words = text.groups.counts, text.phrases.tiers(), text.words
    whole = np.flatnonzero((tiers == WHOLE_TIER) & (counts >= min_count))
    # A word is wanted if it occurs so often at all, even if it is seldom a word: `annotate` gives it its group.
    numbers = np.flatnonzero(np.arange(len(words.counts)) > RARE_WORD)
    others = np.flatnonzero(
        (counts >= min_count)
        & (tiers != WHOLE_TIER)
        & ((tiers == LOOSE_TIER) | (text.groups.lengths <= _LONGEST_FRAGMENT))
    )
    others = others[np.argsort(-counts[others], kind="stable")[:room]]
    is_loose = tiers[others] == LOOSE_TIER
    spans = [
        (text.phrase_starts(whole), text.phrases.lengths[whole]),
        words.examples[numbers].T,
        (
            text.tree.suffixes[text.groups.firsts[others]] + is_loose * text.phrases.offsets[others],
            np.where(is_loose, text.phrases.lengths[others], text.groups.lengths[others]),
        ),
    ]
    starts, lengths = (np.concatenate(column).astype(np.int64) for column in zip(*spans, strict=True))
    found, groups = search_all(text.tree, text.tree.text, starts, starts + lengths)

    keys = found.firsts * (text.tree.max_length + 1) + lengths  # The same for two stretches of one string.
    (stored,) = ((groups != NO_GROUP) & (found.counts >= min_count)).nonzero()
    rows = stored[np.sort(np.unique(keys[stored], return_index=True)[1])]
    rows = rows[: max(room, np.count_nonzero(rows < len(whole) + len(numbers)))]
    spelled = {row: _spelled(text, int(starts[row]), int(starts[row] + lengths[row])) for row in rows.tolist()}
    rows = np.array([row for row, string in spelled.items() if string], np.int64)

    place_of = dict(zip(keys[rows].tolist(), range(len(rows)), strict=True))
    of_words = stored[(stored >= len(whole)) & (stored < len(whole) + len(numbers))]
    places = np.array([place_of.get(key, -1) for key in keys[of_words].tolist()], np.int64)
    groups = groups[rows]
    is_phrase = _are_phrases(text, groups, found.firsts[rows], lengths[rows])
    strings = list(map(spelled.__getitem__, rows.tolist()))
    return Vocabulary(strings, groups, is_phrase, numbers[of_words - len(whole)][places >= 0], places[places >= 0])


def _spelled(text: StoredText, start: int, end: int) -> str:
    """Empty for a string with a line break, or one that no query can name."""
    stored = text.decode(start, end)
    for string in (text.usual(start, end), stored):
        if text.alphabet.normalized(string) == stored and "\n" not in stored:
            return string
    return ""


def _are_phrases(text: StoredText, groups: Ints, firsts: Ints, lengths: Ints) -> Array:
    starts = text.phrase_starts(groups).astype(np.int64)
    phrases = search_all(text.tree, text.tree.text, starts, starts + text.phrases.lengths[groups])[0]
    are_phrases: Array = (phrases.firsts == firsts) & (phrases.lengths == lengths)
    return are_phrases
