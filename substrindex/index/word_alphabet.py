"""The alphabet of a word index. It may hold millions of words, so a few queries read only those that they need."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from substrindex.arrays import Ints, bounds_of
from substrindex.corpus.alphabet import BORDER, UNSEEN, Alphabet, normalize_word, split_words
from substrindex.corpus.normalization import Normalization
from substrindex.store import Strings

_SCANS_WORTH_A_DICTIONARY = 100
"""Scanning the file's words this many times takes about as long as making a dictionary of them."""


class _Decoded(dict[int, str]):
    def __init__(self, stored: Strings) -> None:
        self._stored = stored

    def __missing__(self, symbol: int) -> str:
        self[symbol] = word = self._stored[symbol]
        return word


class _Spellings(Sequence[str]):
    def __init__(self, stored: Strings) -> None:
        self._stored = stored
        self.of = _Decoded(stored).__getitem__

    def __len__(self) -> int:
        return len(self._stored)

    def __getitem__(self, symbol: Any) -> Any:
        return self._stored.tolist()[symbol] if isinstance(symbol, slice) else self.of(symbol)

    def __iter__(self) -> Iterator[str]:
        return iter(self._stored.tolist())


class StoredWords(Alphabet):
    spellings: _Spellings

    def __init__(self, stored: Strings, normalization: Normalization) -> None:
        super().__init__(_Spellings(stored), "word", normalization)
        self._stored, self._scans = stored, 0

    def encode(self, string: str) -> list[int]:
        return self._symbols(split_words(string))

    def encode_many(self, strings: list[str]) -> tuple[Ints, Ints]:
        words = list(map(split_words, strings))
        lengths = np.fromiter(map(len, words), np.int64, len(words))
        return np.array(self._symbols(list(chain.from_iterable(words))), np.int32), bounds_of(lengths)

    def decode(self, symbols: Iterable[int]) -> str:
        return self.gap.join(map(self.spellings.of, symbols))

    def _symbols(self, words: list[str]) -> list[int]:
        self._scans += len(words)
        if self._scans <= _SCANS_WORTH_A_DICTIONARY:
            return [self._scan(normalize_word(word, self.normalization)) for word in words]
        symbol_of = self._symbol_of.get  # A word that the alphabet has is normalised already.
        return [symbol_of(word) or symbol_of(normalize_word(word, self.normalization), UNSEEN) for word in words]

    def _scan(self, word: str) -> int:
        wanted, data, bounds = word.encode(errors="surrogatepass"), self._stored.data, self._stored.bounds
        (symbols,) = (self._sizes == len(wanted)).nonzero()
        for offset in reversed(range(len(wanted))):  # A character's last byte varies most.
            if not len(symbols):
                break
            symbols = symbols[data.take(bounds.take(symbols) + offset) == wanted[offset]]
        return int(symbols[-1]) if len(symbols) and symbols[-1] != BORDER else UNSEEN

    @cached_property
    def _sizes(self) -> Ints:
        return np.diff(self._stored.bounds)
