"""Finds the corpus's function words, the glue between its terms, by how they are spread."""

import numpy as np

from substrindex.arrays import Array, Ints
from substrindex.corpus.kinds import HIRAGANA, LETTER, SCRIPT, character_kind
from substrindex.runtime.workers import slices

CANDIDATES = 800
"""Only the most frequent segments are considered."""

_ALONE = 0.4
"""How often a particle stands alone, beside the most frequent kana."""
_PASSAGE = 500
_MOST_PASSAGES = 4000


def find_glue(sequence: Ints, spellings: list[str], alone: Array) -> Array:
    """Whether each of the first segments is a function word, given all the text's segments in order.

    `alone` is the share of each one's occurrences as a substring in which it is a segment.
    A function word keeps its rate from passage to passage, where a frequent noun comes in bursts.
    """
    passages = slices(len(sequence), _PASSAGE)
    passages = passages[: max(len(passages) - 1, 1) : -(-len(passages) // _MOST_PASSAGES)]
    size = len(spellings)
    counts = np.array(
        [np.bincount(np.minimum(sequence[passage], size), minlength=size + 1)[:size] for passage in passages]
    )
    mean = counts.mean(axis=0)
    # Two standard errors are added, or in a small corpus many a noun would pass by chance.
    burstiness = (counts.var(axis=0) - mean * (1 - 2 * np.sqrt(2 / len(passages)))) / np.maximum(mean, 1e-9) ** 2
    rates = np.where(counts.sum(axis=0) >= 10, mean / _PASSAGE, 0)
    # A kana that mostly lies inside longer segments is an ending (戦い), not a particle.
    kana = np.array(list(map(_is_kana, spellings)))
    if kana.any():
        rates[kana & (alone < _ALONE * alone[kana][0])] = 0
    glue = {word for word, rate, burst in zip(spellings, rates, burstiness, strict=True) if _is_glue(word, rate, burst)}
    return np.array([word in glue or word.lower() in glue for word in spellings], bool)


def _is_kana(word: str) -> bool:
    return len(word) == 1 and character_kind(word) & SCRIPT == HIRAGANA


def _is_glue(word: str, rate: float, burstiness: float) -> bool:
    scripts = {character_kind(character) & SCRIPT for character in word}
    if HIRAGANA in scripts:
        return rate > 1e-4 and burstiness < (3 if scripts == {HIRAGANA} else 1)
    if scripts == {LETTER} and not word[0].isupper():
        # Pronouns come in bursts too, but no other word is both so short and so frequent.
        return (rate > 2.5e-4 and burstiness < 0.8) or (rate > 2e-3 and len(word) <= 3)
    return bool(word) and rate > 2.5e-4 and burstiness < 0.1  # Kanji, katakana and names mostly carry meaning.
