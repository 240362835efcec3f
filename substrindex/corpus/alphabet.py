"""The alphabet of an index: strings to symbols and back, for characters and for words."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate, chain
from typing import Literal

import numpy as np

from substrindex.arrays import Ints, bounds_of, frozen
from substrindex.corpus.kinds import BLANK, ENDS, symbol_kind, word_kind
from substrindex.corpus.normalization import CODE_POINTS, Normalization, code_points, normalize, normalize_many

Unit = Literal["char", "word"]

BORDER = 0
"""The symbol before and after every document. No string holds it."""
UNSEEN = -1
"""What a query's character or word becomes when the corpus lacks it."""

_BLOCK = 1 << 22
_WORD_OR_LINE_BREAK = re.compile(r"\S+|\n\s*")


def find_borders(text: Ints) -> Ints:
    blocks = range(0, len(text), _BLOCK)
    return np.concatenate([np.flatnonzero(text[start : start + _BLOCK] == BORDER) + start for start in blocks])


def normalize_word(word: str, mode: Normalization) -> str:
    """A word stays one word, although NFKC turns some marks (￣) into a space and an accent."""
    normalized = normalize(word, mode)
    return normalize(normalized.replace(" ", ""), mode) if " " in normalized else normalized


def split_words(text: str) -> list[str]:
    """The words of a string, with one "\\n" wherever lines break between two of them."""
    if "\n" not in text:
        return text.split()
    return [word.strip() or "\n" for word in _WORD_OR_LINE_BREAK.findall(text.strip())]


def _are_many(strings: list[str]) -> bool:
    """Whether numpy normalises them sooner than a loop does."""
    return len(strings) > 16 or sum(map(len, strings)) > 1000


class Alphabet:
    """Symbol i is spelled `spellings[i]`."""

    def __init__(self, spellings: Sequence[str], unit: Unit, normalization: Normalization) -> None:
        self.spellings = spellings
        self.unit: Unit = unit
        self.normalization: Normalization = normalization
        self.gap = " " if unit == "word" else ""

    def __len__(self) -> int:
        return len(self.spellings)

    def kinds(self) -> Ints:
        kind_of = word_kind if self.unit == "word" else symbol_kind
        return frozen(
            np.array([kind_of(spelling) if spelling else BLANK | ENDS for spelling in self.spellings], np.uint16)
        )

    def split(self, string: str) -> Sequence[str]:
        """The spelling of each symbol of a string."""
        if self.unit == "char":
            return normalize(string, self.normalization)
        return [normalize_word(word, self.normalization) for word in split_words(string)]

    def normalized(self, string: str) -> str:
        """A string as the index would spell it."""
        return normalize(string, self.normalization) if self.unit == "char" else " ".join(self.split(string))

    def encode(self, string: str) -> list[int]:
        symbol_of = self._symbol_of.get
        return [symbol_of(spelling, UNSEEN) for spelling in self.split(string)]

    def encode_many(self, strings: list[str]) -> tuple[Ints, Ints]:
        """The int32 symbols of all the strings end to end, and the bounds between the strings."""
        if self.unit == "char" and _are_many(strings):
            points, bounds = normalize_many(strings, self.normalization)
            return self.symbols_of_points(points), bounds
        encoded = list(map(self.encode, strings))
        lengths = np.fromiter(map(len, encoded), np.int64, len(encoded))
        return np.fromiter(chain.from_iterable(encoded), np.int32), bounds_of(lengths)

    def spell_many(self, strings: list[str]) -> tuple[Ints, Ints]:
        """The code points of all the normalised strings end to end, and the bounds between the strings."""
        if self.unit == "char" and _are_many(strings):
            return normalize_many(strings, self.normalization)
        spelled = list(map(self.normalized, strings))
        return code_points("".join(spelled)), np.array([0, *accumulate(map(len, spelled))], np.int64)

    def symbols_of_points(self, points: Ints) -> Ints:
        symbols: Ints = self._symbol_of_point.take(points)
        return symbols

    def decode(self, symbols: Iterable[int]) -> str:
        spellings = self.spellings
        return self.gap.join([spellings[symbol] for symbol in symbols])

    @cached_property
    def _symbol_of(self) -> dict[str, int]:
        return {spelling: symbol for symbol, spelling in enumerate(self.spellings) if symbol != BORDER}

    @cached_property
    def _symbol_of_point(self) -> Ints:
        table = np.full(CODE_POINTS, UNSEEN, np.int32)
        table[code_points("".join(self._symbol_of))] = list(self._symbol_of.values())
        return table
