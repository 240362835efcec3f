"""Streams documents into one array of symbols."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import NamedTuple

import numpy as np

from substrindex.arrays import Array, Ints, bounds_of, frozen
from substrindex.corpus.alphabet import BORDER, Alphabet, Unit, normalize_word
from substrindex.corpus.documents import Document
from substrindex.corpus.normalization import Normalization, joins_previous, normalize_many
from substrindex.errors import LimitError
from substrindex.runtime.workers import Workers, slices
from substrindex.store.strings import Strings, pack_strings

MAX_SYMBOLS = 16_000_000_000
MAX_ALPHABET = 16_000_000

_BATCH = 1 << 18
_WORD_BYTES = 400
"""For each distinct word, while they are numbered."""
_LINE_BREAK = "\ud800"  # Stands for "\n" through str.split(); no document holds a lone surrogate.
_AFTER_A_WORD = re.compile(r"(?<=\s)\S|\Z")


@dataclass(frozen=True)
class Text:
    """A corpus as symbols: a BORDER, then each document followed by a BORDER."""

    symbols: Ints
    alphabet: Alphabet
    counts: Ints
    """How often each symbol occurs. Frequent symbols have small numbers."""
    titles: Strings
    ids: Strings
    characters: int
    """After normalisation; the spaces between words do not count."""


class _Batch(NamedTuple):
    pieces: list[str]
    closing: list[bool]
    """Whether each piece of text closes its document."""
    titles: list[str]
    ids: list[str]
    """Those of the documents that are closed."""


def encode_corpus(
    stretches: Iterable[tuple[Document, bool]],
    unit: Unit,
    normalization: Normalization,
    workers: Workers,
    known: Sequence[str] = ("",),
) -> Text:
    """Each stretch of text comes with whether it closes its document.

    Symbols keep their numbers from the `known` spellings, and new ones follow by falling frequency.
    """
    coder = _WordCoder(normalization) if unit == "word" else _CharacterCoder(normalization)
    space, tally = workers.space, np.zeros(1, np.int64)

    def columns() -> Iterator[tuple[Array, ...]]:
        nonlocal tally
        total = 0
        code, batches = partial(_code, coder=coder), _batches(stretches, unit)
        # Words get their codes in the order met, and by code that holds the GIL.
        for seen, codes, *labels in map(code, batches) if unit == "word" else workers.stream(code, batches):
            tally, shorter = sorted((tally, seen), key=len, reverse=True)
            tally[: len(shorter)] += shorter
            total += len(codes)
            if total > MAX_SYMBOLS or len(tally) > MAX_ALPHABET:
                raise LimitError(
                    f"the corpus passes the limit of {MAX_SYMBOLS:,} symbols or {MAX_ALPHABET:,} distinct words;"
                    " split it"
                )
            space.require(_WORD_BYTES * len(tally) * (unit == "word"), "the corpus's distinct words")
            workers.progress("Reading", total, 0)
            yield codes, *labels

    symbols, title_data, title_lengths, id_data, id_lengths = space.gather_columns(columns())
    spellings, symbol_of_code = _number_symbols(coder, tally, known)
    list(workers.map(None, _renumber, slices(len(symbols), _BATCH), symbols, symbol_of_code))
    counts = np.bincount(symbol_of_code, tally, len(spellings)).astype(np.int64)
    characters = int(counts @ np.fromiter(map(len, spellings), np.int64, len(spellings)))
    titles, ids = (
        Strings(data, space.bounds_of(lengths))
        for data, lengths in [(title_data, title_lengths), (id_data, id_lengths)]
    )
    return Text(frozen(symbols), Alphabet(spellings, unit, normalization), counts, titles, ids, characters)


def _code(batch: _Batch, coder: "_CharacterCoder | _WordCoder") -> tuple[Array, ...]:
    """How often each code occurs, the codes, and the titles and ids as bytes and lengths."""
    codes, bounds = coder.codes(batch.pieces)
    codes = np.insert(codes, bounds[1:][np.array(batch.closing)], BORDER)
    return np.bincount(codes), codes, *_laid_out(batch.titles), *_laid_out(batch.ids)


def _laid_out(strings: list[str]) -> tuple[Array, Ints]:
    packed = pack_strings(strings)
    return packed.data, np.diff(packed.bounds)


def _renumber(block: slice, symbols: Ints, symbol_of_code: Ints) -> None:
    symbols[block] = symbol_of_code.take(symbols[block])


def _batches(stretches: Iterable[tuple[Document, bool]], unit: Unit) -> Iterator[_Batch]:
    batch, size, text = _Batch([""], [True], [], []), 0, ""  # The empty piece gives the first BORDER.
    for document, closes in stretches:
        searched = len(text)  # What is carried over has no safe cut past its first batch.
        text, start = text + document.text, 0
        if unit == "word":
            text = text.strip() if closes else text.lstrip()
        while (end := _safe_cut(text, max(start + _BATCH, searched), unit)) < len(text) or closes:
            if size >= _BATCH:
                yield batch
                batch, size = _Batch([], [], [], []), 0
            batch.pieces.append(text[start:end])
            batch.closing.append(end == len(text))
            size, start = size + end - start + 1, end
            if end == len(text):
                batch.titles.append(document.title)
                batch.ids.append(document.id)
                break
        text = _with_short_gap(text[start:]) if unit == "word" else text[start:]
    yield batch


def _with_short_gap(text: str) -> str:
    """Whitespace after the last word says only whether a line breaks, so any amount of it is held as one character."""
    words = text.rstrip()
    gap = text[len(words) :]
    return words + ("\n" if "\n" in gap else gap[:1])


def _safe_cut(text: str, near: int, unit: Unit) -> int:
    """The first place from `near` on where the two halves encode as the whole would."""
    if near >= len(text):
        return len(text)
    if unit == "word":
        return next(_AFTER_A_WORD.finditer(text, near)).start()
    return next((cut for cut in range(near, len(text)) if not joins_previous(text[cut])), len(text))


class _CharacterCoder:
    """A character's code, until the frequencies are known, is its code point plus one."""

    def __init__(self, normalization: Normalization) -> None:
        self._normalization: Normalization = normalization

    def codes(self, pieces: list[str]) -> tuple[Ints, Ints]:
        points, bounds = normalize_many(pieces, self._normalization)
        return points + 1, bounds

    def spellings(self, codes: list[int]) -> list[str]:
        return [chr(code - 1) for code in codes]


class _WordCoder:
    """A word's code is the order in which it was first met. Each spelling is normalised once, at the end."""

    def __init__(self, normalization: Normalization) -> None:
        self._normalization: Normalization = normalization
        self._code_of: dict[str, int] = defaultdict(count(2).__next__, {"": BORDER, _LINE_BREAK: 1})

    def codes(self, pieces: list[str]) -> tuple[Ints, Ints]:
        codes: list[int] = []
        lengths = []
        for piece in pieces:
            words = piece.replace("\n", f" {_LINE_BREAK} ").split()
            codes += map(self._code_of.__getitem__, words)
            lengths.append(len(words))
        array = np.array(codes, np.int32)
        blank_lines = np.flatnonzero((array[1:] == 1) & (array[:-1] == 1))
        bounds = bounds_of(np.array(lengths))
        return np.delete(array, blank_lines), bounds - np.searchsorted(blank_lines, bounds)

    def spellings(self, codes: list[int]) -> list[str]:
        words = list(self._code_of)
        return ["\n" if code == 1 else normalize_word(words[code], self._normalization) for code in codes]


def _number_symbols(coder: _CharacterCoder | _WordCoder, tally: Ints, known: Sequence[str]) -> tuple[list[str], Ints]:
    codes = np.flatnonzero(tally)[1:]
    spelled = coder.spellings(codes.tolist())
    frequency: dict[str, int] = defaultdict(int)
    for spelling, seen in zip(spelled, tally[codes].tolist(), strict=True):
        frequency[spelling] += seen
    new = sorted(frequency.keys() - set(known))
    spellings = [*known, *sorted(new, key=frequency.__getitem__, reverse=True)]
    symbol_of = {spelling: symbol for symbol, spelling in enumerate(spellings)}
    symbol_of_code = np.zeros(len(tally), np.int32)
    symbol_of_code[codes] = [symbol_of[spelling] for spelling in spelled]
    return spellings, symbol_of_code
