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
from substrindex.corpus.attributes import AttributeColumns, Attributes
from substrindex.corpus.documents import Document
from substrindex.corpus.edits import NONE_FOUND, Edit, EditTable, Found, find_respellings
from substrindex.corpus.normalization import Normalization, joins_previous, normalize_joined
from substrindex.corpus.originals import Originals
from substrindex.corpus.places import PlaceColumns, Places
from substrindex.errors import LimitError
from substrindex.runtime.space import Space
from substrindex.runtime.workers import Workers, slices
from substrindex.store.strings import Strings, pack_strings

MAX_SYMBOLS = 16_000_000_000
MAX_ALPHABET = 16_000_000

_BATCH = 1 << 18
_WORD_BYTES = 400
"""For each distinct word, while they are numbered."""
_LINE_BREAK = "\ud800"  # Stands for "\n" through str.split(); no document holds a lone surrogate.
_NOT_IN_A_WORD = re.compile(r"(?<=\s)|\Z")
_UNUSUAL_GAP = re.compile(r"(\s(?:\s+|(?<![ \n])))")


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
    originals: Originals
    places: Places
    attributes: Attributes


class _Batch(NamedTuple):
    pieces: list[str]
    closing: list[bool]
    """Whether each piece of text closes its document."""
    documents: list[Document]
    """The last stretch of each document that is closed."""


class _Coded(NamedTuple):
    codes: Ints
    """With a BORDER after each closed document."""
    spellings: Found = NONE_FOUND
    gaps: Found = NONE_FOUND


def encode_corpus(
    stretches: Iterable[tuple[Document, bool]],
    unit: Unit,
    normalization: Normalization,
    workers: Workers,
    known: Sequence[str] = ("",),
    attributes: Sequence[str] = (),
) -> Text:
    """Each stretch of text comes with whether it closes its document.

    Symbols keep their numbers from the `known` spellings, and new ones follow by falling frequency.
    The named `attributes` come first, whether or not a document has them.
    """
    coder = _WordCoder(normalization) if unit == "word" else _CharacterCoder(normalization)
    space, tally = workers.space, np.zeros(1, np.int64)
    respellings, gaps = EditTable(space), EditTable(space)
    places, values = PlaceColumns(), AttributeColumns(attributes, space)

    def columns() -> Iterator[tuple[Array, ...]]:
        nonlocal tally
        total = 0
        code, batches = partial(_code, coder=coder), _batches(stretches, unit)
        # Words get their codes in the order met, and by code that holds the GIL.
        for seen, coded, documents in map(code, batches) if unit == "word" else workers.stream(code, batches):
            tally, shorter = sorted((tally, seen), key=len, reverse=True)
            tally[: len(shorter)] += shorter
            start, total = total, total + len(coded.codes)
            if total > MAX_SYMBOLS or len(tally) > MAX_ALPHABET:
                raise LimitError(
                    f"the corpus passes the limit of {MAX_SYMBOLS:,} symbols or {MAX_ALPHABET:,} distinct words;"
                    " split it"
                )
            space.require(_WORD_BYTES * len(tally) * (unit == "word"), "the corpus's distinct words")
            workers.progress("Reading", total, 0)
            yield (
                coded.codes,
                *_laid_out([document.title for document in documents]),
                *_laid_out([document.id for document in documents]),
                *respellings.columns(coded.spellings, start),
                *gaps.columns(coded.gaps, start),
                *values.of(documents),
                *places.of(documents),
            )

    symbols, *rest = space.gather_columns(columns())
    titles, ids, respelled, spaced, valued = (rest[at : at + 2] for at in range(0, 10, 2))
    spellings, symbol_of_code = _number_symbols(coder, tally, known)
    if isinstance(coder, _WordCoder):
        respelled = coder.respelled(symbols, [spellings[symbol] for symbol in symbol_of_code], respellings, space)
    list(workers.map(None, _renumber, slices(len(symbols), _BATCH), symbols, symbol_of_code))
    counts = np.bincount(symbol_of_code, tally, len(spellings)).astype(np.int64)
    return Text(
        symbols=frozen(symbols),
        alphabet=Alphabet(spellings, unit, normalization),
        counts=counts,
        titles=Strings(titles[0], space.bounds_of(titles[1])),
        ids=Strings(ids[0], space.bounds_of(ids[1])),
        characters=int(counts @ np.fromiter(map(len, spellings), np.int64, len(spellings))),
        originals=Originals(respellings.edits(*respelled), gaps.edits(*spaced)),
        places=places.places(rest[10:], space),
        attributes=values.attributes(*valued),
    )


def _code(batch: _Batch, coder: "_CharacterCoder | _WordCoder") -> tuple[Ints, _Coded, list[Document]]:
    """It begins with how often each code occurs."""
    coded = coder.code(batch)
    return np.bincount(coded.codes), coded, batch.documents


def _laid_out(strings: list[str]) -> tuple[Array, Ints]:
    packed = pack_strings(strings)
    return packed.data, np.diff(packed.bounds)


def _renumber(block: slice, symbols: Ints, symbol_of_code: Ints) -> None:
    symbols[block] = symbol_of_code.take(symbols[block])


def _batches(stretches: Iterable[tuple[Document, bool]], unit: Unit) -> Iterator[_Batch]:
    batch, size, text = _Batch([""], [True], []), 0, ""  # The empty piece gives the first BORDER.
    for document, closes in stretches:
        searched = len(text)  # What is carried over has no safe cut past its first batch.
        text, start = text + document.text, 0
        while (end := _safe_cut(text, max(start + _BATCH, searched), unit)) < len(text) or closes:
            if size >= _BATCH:
                yield batch
                batch, size = _Batch([], [], []), 0
            batch.pieces.append(text[start:end])
            batch.closing.append(end == len(text))
            size, start = size + end - start + 1, end
            if end == len(text):
                batch.documents.append(document)
                break
        text = text[start:]
    yield batch


def _safe_cut(text: str, near: int, unit: Unit) -> int:
    """The first place from `near` on where the two halves encode as the whole would."""
    if near >= len(text):
        return len(text)
    if unit == "word":
        return next(_NOT_IN_A_WORD.finditer(text, near)).start()
    return next((cut for cut in range(near, len(text)) if not joins_previous(text[cut])), len(text))


class _CharacterCoder:
    """A character's code, until the frequencies are known, is its code point plus one."""

    def __init__(self, normalization: Normalization) -> None:
        self._normalization: Normalization = normalization

    def code(self, batch: _Batch) -> _Coded:
        text, bounds = "".join(batch.pieces), bounds_of(np.fromiter(map(len, batch.pieces), np.int64))
        points, origins = normalize_joined(text, bounds, self._normalization)
        borders = (bounds if origins is None else origins.searchsorted(bounds.astype(np.int32)))[1:][batch.closing]
        found = find_respellings(text, points, origins)
        found = found._replace(positions=found.positions + borders.searchsorted(found.positions, "right"))
        return _Coded(np.insert(points + 1, borders, BORDER), found)

    def spellings(self, codes: list[int]) -> list[str]:
        return [chr(code - 1) for code in codes]


class _WordCoder:
    """A word's code is the order in which it was first met. Each spelling is normalised once, at the end."""

    def __init__(self, normalization: Normalization) -> None:
        self._normalization: Normalization = normalization
        self._code_of: dict[str, int] = defaultdict(count(2).__next__, {"": BORDER, _LINE_BREAK: 1})
        self._has_word = False
        self._gap = ""
        """The whitespace since the document's last word, less what is in edits already."""
        self._is_edited = self._breaks = False
        """Whether some of it is in edits, and whether it breaks the line."""

    def code(self, batch: _Batch) -> _Coded:
        codes: list[int] = []
        gaps: list[tuple[int, Edit]] = []
        for piece, closes in zip(batch.pieces, batch.closing, strict=True):
            rest = piece.lstrip()
            words = rest.rstrip()
            self._gap += piece[: len(piece) - len(rest)]
            # Between the unusual gaps stand words with one space or line break between them.
            for number, part in enumerate(_UNUSUAL_GAP.split(words) if words else ()):
                if number % 2:
                    self._gap = part
                    continue
                self._end_gap(codes, gaps, self._has_word)
                codes += map(self._code_of.__getitem__, part.replace("\n", f" {_LINE_BREAK} ").split())
                self._has_word = True
            self._gap += rest[len(words) :]
            if closes:
                self._end_gap(codes, gaps, False)
                codes.append(BORDER)
                self._has_word = False
            elif len(self._gap) > 1:  # There may be any amount of it, so it is not held.
                gaps.append((len(codes), Edit(self._gap, "", 0)))
                self._gap, self._is_edited, self._breaks = "", True, self._breaks or "\n" in self._gap
        found = Found(np.array([at for at, _ in gaps], np.int64), np.arange(len(gaps)), [edit for _, edit in gaps])
        return _Coded(np.array(codes, np.int32), gaps=found)

    def _end_gap(self, codes: list[int], gaps: list[tuple[int, Edit]], is_between_words: bool) -> None:
        usual = "" if not is_between_words else "\n" if self._breaks or "\n" in self._gap else " "
        if self._is_edited or self._gap != usual:
            gaps.append((len(codes), Edit(self._gap, usual, 0)))
        if usual == "\n":
            codes.append(self._code_of[_LINE_BREAK])
        self._gap, self._is_edited, self._breaks = "", False, False

    def respelled(self, codes: Ints, normalized: list[str], table: EditTable, space: Space) -> list[Ints]:
        """The positions and numbers of the edits, given how the word of each code is normalised."""
        pairs = list(zip(self._code_of, normalized, strict=False))
        changed = [code for code, (word, spelling) in enumerate(pairs) if word not in (spelling, _LINE_BREAK)]
        number_of_code = np.full(len(normalized), -1, np.int32)
        number_of_code[changed] = table.numbers(Edit(*pairs[code], 1) for code in changed)

        def within(block: slice) -> tuple[Ints, Ints]:
            numbers = number_of_code.take(codes[block])
            return np.flatnonzero(numbers >= 0) + block.start, numbers[numbers >= 0]

        return space.gather_columns(map(within, slices(len(codes), _BATCH)))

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
