"""Keeps loose phrases from repeating what a list holds. A whole phrase is never hidden."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from substrindex.corpus.kinds import DIGIT, LETTER, SCRIPT, character_kind

_FEW = 64
"""So many phrases are faster to scan than to look up."""
_LONG = 1000
_GRAM = 3


class Distinct:
    """Admits a phrase unless it is an earlier one with a bit added or cut."""

    def __init__(self, earlier: Iterable[str] = ()) -> None:
        self._scanned: list[str] = []
        self._by_start: dict[str, set[int]] = defaultdict(set)
        """The lengths of the other phrases, by their first few characters."""
        self._by_gram: dict[str, list[str]] = defaultdict(list)
        self._others: set[str] = set()
        for phrase in filter(None, earlier):
            self.keep(phrase)

    def admits(self, phrase: str) -> bool:
        for earlier in [*self._scanned, *self._related(phrase)] if self._others else self._scanned:
            if (earlier in phrase and _extends(phrase, earlier)) or (phrase in earlier and _extends(earlier, phrase)):
                return False
        self.keep(phrase)
        return True

    def keep(self, phrase: str) -> None:
        if len(self._scanned) < _FEW or len(phrase) > _LONG:
            self._scanned.append(phrase)
            return
        self._others.add(phrase)
        self._by_start[phrase[:_GRAM]].add(len(phrase))
        for gram in {gram for _, gram in _grams(phrase)}:
            self._by_gram[gram].append(phrase)

    def _related(self, phrase: str) -> Iterator[str]:
        """Of the phrases that are not scanned: those inside this one, and those that have its rarest piece."""
        for at, gram in _grams(phrase):
            parts = (phrase[at : at + length] for length in self._by_start.get(gram, ()))
            yield from self._others.intersection(parts)
        yield from min((self._by_gram.get(gram, []) for _, gram in _grams(phrase)), key=len, default=[])


def _grams(phrase: str) -> Iterator[tuple[int, str]]:
    return ((at, phrase[at : at + size]) for size in range(1, _GRAM + 1) for at in range(len(phrase) - size + 1))


def _extends(longer: str, shorter: str) -> bool:
    if longer == shorter:
        return True
    at = longer.find(shorter)
    while at >= 0:  # `art` is no part of `party`, nor 1月 of 11月.
        if not _within_word(longer, at) and not _within_word(longer, at + len(shorter)):
            return True
        at = longer.find(shorter, at + 1)
    return False


def _within_word(text: str, gap: int) -> bool:
    return 0 < gap < len(text) and _is_alphanumeric(text[gap - 1]) and _is_alphanumeric(text[gap])


def _is_alphanumeric(character: str) -> bool:
    return character_kind(character) & SCRIPT in (LETTER, DIGIT)


def edges_of(phrase: str, spaced: bool) -> tuple[str, str]:
    """The first and last word of a phrase where spaces mark words, and otherwise its first and last character."""
    words = phrase.split() or [""]
    first, last = words[0], words[-1]
    return (
        first if spaced or (first and _is_alphanumeric(first[0])) else first[:1],
        last if spaced or (last and _is_alphanumeric(last[-1])) else last[-1:],
    )
