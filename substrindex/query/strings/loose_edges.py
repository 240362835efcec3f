"""A neighbor may have a function word at an edge where a query has the same: を加えた finds を与えた."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from substrindex.arrays import Array, Ints
from substrindex.corpus.kinds import BLANK, SCRIPT
from substrindex.query.stored_text import StoredText
from substrindex.query.strings.repeats import edges_of
from substrindex.words.wholeness import LOOSE_LEFT, LOOSE_RIGHT


@lru_cache(8)
def _edges_of_all(words: frozenset[str], spaced: bool) -> tuple[set[str], set[str]]:
    """How the words begin, and how they end."""
    edges = [edges_of(word, spaced) for word in words]
    return {first for first, _ in edges}, {last for _, last in edges}


class LooseEdges:
    def __init__(self, text: StoredText, queries: Sequence[str]) -> None:
        asked = [edges_of(query, text.is_spaced) for query in queries]
        function_firsts, function_lasts = _edges_of_all(text.function_words, text.is_spaced)
        self._text = text
        # Beside a function word that is itself a query, any phrase would only be that query with a bit added.
        self._firsts = {first for first, _ in asked} & function_firsts - set(queries)
        self._lasts = {last for _, last in asked} & function_lasts - set(queries)
        self.are_allowed = bool(self._firsts or self._lasts)

    def fits(self, phrase: str, edges: int) -> bool:
        if not edges & (LOOSE_LEFT | LOOSE_RIGHT):
            return True
        first, last = edges_of(phrase, self._text.is_spaced)
        return (not edges & LOOSE_LEFT or first in self._firsts) and (not edges & LOOSE_RIGHT or last in self._lasts)

    def may_fit(self, groups: Ints, edges: Ints) -> Array:
        """False where a phrase's outermost symbols show that it does not fit, which saves spelling it."""
        text, kept = self._text, np.ones(len(groups), bool)
        if not self.are_allowed:
            return kept
        starts = text.phrase_starts(groups)
        ends = starts + text.phrases.lengths[groups] - 1
        for flag, positions, words, side in (
            (LOOSE_LEFT, starts, self._firsts, 0),
            (LOOSE_RIGHT, ends, self._lasts, -1),
        ):
            symbols = text.tree.text.take(positions)
            allowed = np.array([text.alphabet.encode(word)[side] for word in words if word])
            is_blank = text.kinds.take(symbols) & SCRIPT == BLANK  # `edges_of` looks past it.
            kept &= (edges & flag == 0) | is_blank | (symbols[:, None] == allowed).any(axis=1)
        return kept
