"""Text and strings to ask about, drawn from an index itself, whatever its language and unit."""

from collections import Counter
from functools import cached_property
from itertools import pairwise

import numpy as np

import substrindex

_PASSAGE = 1000
_LONG = 200
_SENTENCE = {"char": 40, "word": 25}


class Drawn:
    def __init__(self, index: substrindex.Index, characters: int) -> None:
        self.index, self._characters = index, characters
        self.unit = index.info().options["unit"]
        self._gap = " " if self.unit == "word" else ""
        self.terms = [term.string for term in index.terms(2000)]
        lines = [line.after for term in self.terms[:20] for line in index.concordance(term, width=100)]
        tally = Counter(symbol for line in lines for symbol in self._split(line) if not symbol.isspace())
        self.frequent = [symbol for symbol, _ in tally.most_common(3)]

    def _split(self, text: str) -> str | list[str]:
        return text.split() if self._gap else text

    @cached_property
    def documents(self) -> list[str]:
        """Passages from all over the corpus."""
        lines = self.index.concordance(self.frequent[0], self._characters // 250, width=_PASSAGE // 2)
        passages = [self._gap.join([line.before, line.string, line.after]) for line in lines]
        order = np.random.default_rng(0).permutation(len(passages))
        enough = np.searchsorted(np.cumsum([len(passages[i]) for i in order]), self._characters) + 1
        return [passages[i] for i in order[:enough]]

    @cached_property
    def sentences(self) -> list[str]:
        """Stretches as long as a usual sentence."""
        size = _SENTENCE[self.unit]
        long_enough = (symbols for symbols in map(self._split, self.documents) if len(symbols) >= size)
        return [self._gap.join(symbols[:size]) for symbols in long_enough]

    @cached_property
    def strings(self) -> dict[str, list[str]]:
        """Stored and rare strings are 2 to 8 symbols of the text. An unseen one is two halves from different places."""
        symbols, random, size = self._split("\n".join(self.documents)), np.random.default_rng(0), self._characters // 4
        spans = zip(random.integers(len(symbols) - 8, size=size), random.integers(2, 9, size), strict=True)
        pieces = [symbols[start : start + length] for start, length in spans]
        pieces += [a[: len(a) // 2] + b[len(b) // 2 :] for a, b in pairwise(pieces[: size // 8])]
        pieces = [self._gap.join(piece) for piece in pieces]
        by_origin = {origin: [] for origin in ("stored", "projected", "composed", "unknown")}
        for piece, origin in zip(pieces, self.index.origins(pieces), strict=True):
            by_origin[origin].append(piece)
        return {
            "frequent": self.frequent,
            "stored": by_origin["stored"],
            "rare": by_origin["projected"][: size // 16],
            "unseen": by_origin["composed"][: size // 16],
            "long": [self._gap.join(self._split(document)[:_LONG]) for document in self.documents],
        }
