"""Stretches of the text as the documents had them."""

from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise
from typing import Any

from substrindex.corpus.originals import SYMBOLS, Edits
from substrindex.index.contents import Contents
from substrindex.index.originals import load_originals, load_respelled_symbols


class _Edits:
    """Edits for the interpreter, which reads a few at a time."""

    def __init__(self, edits: Edits) -> None:
        self.positions: Any = edits.positions.data
        self._numbers, self._edits = edits.numbers.data, edits
        self._longest = int(edits.sizes[:, SYMBOLS].max(initial=0))
        self._read: dict[int, tuple[str, int]] = {}

    def __getitem__(self, row: int) -> tuple[str, int]:
        """The text, and the number of symbols that it stands for."""
        number = self._numbers[row]
        if number not in self._read:
            self._read[number] = self._edits.texts[number], self._edits.sizes.item(number, SYMBOLS)
        return self._read[number]

    def rows(self, start: int, end: int) -> range:
        """Those that bear on a stretch."""
        positions = self.positions
        low = high = bisect_left(positions, start)
        if low and (gap := start - positions[low - 1]) < self._longest and gap < self[low - 1][1]:
            low -= 1
        if high < len(positions) and positions[high] < end:
            high = bisect_left(positions, end, high)
        return range(low, high)


class OriginalText:
    def __init__(self, contents: Contents) -> None:
        self.edits = load_originals(contents.store)
        self._spellings, self._gaps = map(_Edits, self.edits)
        self._store, self._alphabet = contents.store, contents.alphabet
        self._text: Any = contents.tree.text.data
        self._is_spaced = contents.settings.unit == "word"
        self.differ = self._is_spaced or bool(self._spellings.positions)
        """Whether any string may be shown otherwise than it is decoded."""

    @cached_property
    def _respelled(self) -> frozenset[int]:
        return frozenset(load_respelled_symbols(self._store).tolist())

    def only_spelling(self, start: int, end: int) -> str | None:
        """The string there, if it is spelled alike wherever it stands. That is most strings, and quick to tell."""
        symbols = self._text[start:end]
        if not self._respelled.isdisjoint(symbols):
            return None
        if not self._is_spaced:
            return self._alphabet.decode(symbols)
        return None if end - start > 1 and self._gaps.positions else self._words(start, end)

    def commonest(self, starts: Iterable[int], voters: int, length: int) -> str:
        """The commonest spelling of a string among so many occurrences. Those that cut a character have no vote."""
        votes: dict[str, int] = {}
        plain = ""
        for start in starts:
            end = start + length
            if not self._is_spaced and not self._spellings.rows(start, end):
                spelling = plain = plain or self._alphabet.decode(self._text[start:end])
            elif self.widened(start, end) == (start, end):
                spelling = self.shown(start, end)
            else:
                continue
            votes[spelling] = count = votes.get(spelling, 0) + 1
            if 2 * count > voters:
                return spelling
        return max(votes, key=votes.__getitem__, default="")

    def widened(self, start: int, end: int) -> tuple[int, int]:
        """A stretch, with the rest of any character that it has a part of."""
        edits = self._spellings
        if not (rows := edits.rows(start, end)):
            return start, end
        return min(start, edits.positions[rows[0]]), max(end, edits.positions[rows[-1]] + edits[rows[-1]][1])

    def shown(self, start: int, end: int) -> str:
        if start >= end:
            return ""
        if self._is_spaced:
            return self._spaced(start, end, start + 1, end)
        edits, decode = self._spellings, self._alphabet.decode
        parts: list[str] = []
        for row in edits.rows(start, end):
            position, (text, symbols) = edits.positions[row], edits[row]
            parts += decode(self._text[start:position]), text
            start = position + symbols
        return "".join(parts) + decode(self._text[start:end])

    def document(self, start: int, end: int) -> str:
        """With the whitespace at its edges, which the word unit has no symbols for."""
        return self._spaced(start, end, start, end + 1) if self._is_spaced else self.shown(start, end)

    def _words(self, start: int, end: int) -> str:
        return self._alphabet.decode(self._text[start:end]).replace(" \n", "\n").replace("\n ", "\n")

    def _spaced(self, start: int, end: int, first_gap: int, last_gap: int) -> str:
        """Words, with the edits to the gaps before the positions from `first_gap` up to `last_gap`."""
        respelled, regapped = self._spellings.rows(start, end), self._gaps.rows(first_gap, last_gap)
        if not respelled and not regapped:
            return self._words(start, end)
        spellings = self._alphabet.spellings
        words = [spellings[symbol] for symbol in self._text[start:end]]
        gaps = ["", *("" if "\n" in pair else " " for pair in pairwise(words))]
        gaps += [""] * bool(words)
        words.append("")
        for row in respelled:
            words[self._spellings.positions[row] - start] = self._spellings[row][0]
        for at in {self._gaps.positions[row] - start for row in regapped}:
            gaps[at], words[at] = "", words[at].strip("\n")
        for row in regapped:
            gaps[self._gaps.positions[row] - start] += self._gaps[row][0]
        return "".join(map(str.__add__, gaps, words))
