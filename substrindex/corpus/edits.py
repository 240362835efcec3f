"""Finds, numbers and joins the edits that turn symbols back into the documents as they came."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from substrindex.arrays import Ints, positions_within
from substrindex.corpus.columns import appended, join_strings
from substrindex.corpus.normalization import code_points
from substrindex.corpus.originals import SYMBOLS, Edits
from substrindex.runtime.workers import slices
from substrindex.store.strings import pack_strings

if TYPE_CHECKING:
    from substrindex.runtime.space import Space

_BLOCK = 1 << 18
_ENTRY_BYTES = 300


class Edit(NamedTuple):
    text: str
    replaced: str
    """What would be written without it."""
    symbols: int


class Found(NamedTuple):
    """The edits of one batch, numbered on their own."""

    positions: Ints
    numbers: Ints
    edits: list[Edit]


NONE_FOUND = Found(np.zeros(0, np.int64), np.zeros(0, np.int32), [])


class EditTable:
    """Numbers the distinct edits in the order met."""

    def __init__(self, space: "Space") -> None:
        self._number_of: dict[Edit, int] = {}
        self._space, self._bytes = space, 0

    def numbers(self, edits: Iterable[Edit]) -> Ints:
        numbers = []
        for edit in edits:
            if edit not in self._number_of:
                self._number_of[edit] = len(self._number_of)
                self._bytes += _ENTRY_BYTES + 4 * len(edit.text)
            numbers.append(self._number_of[edit])
        self._space.require(self._bytes, "the corpus's own spellings")
        return np.array(numbers, np.int32)

    def columns(self, found: Found, start: int) -> tuple[Ints, Ints]:
        """For a batch that begins at `start` in the text."""
        return found.positions.astype(np.int64) + start, self.numbers(found.edits)[found.numbers]

    def edits(self, positions: Ints, numbers: Ints) -> Edits:
        sizes = [
            (symbols, len(text) - len(replaced), text.count("\n") - replaced.count("\n"))
            for text, replaced, symbols in self._number_of
        ]
        texts = pack_strings(edit.text for edit in self._number_of)
        return Edits(positions, numbers, texts, np.array(sizes, np.int32).reshape(-1, 3))


def find_respellings(text: str, points: Ints, origins: Ints | None) -> Found:
    """Where `text` differs from what `normalize_joined` made of it. Positions index the `points`."""
    source = code_points(text)
    if origins is None:
        positions = np.flatnonzero(points != source)
        return _single_characters(positions, source[positions], points[positions])
    # A run is what was normalised together: one character, or one with its marks.
    firsts = np.flatnonzero(np.append(True, origins[1:] != origins[:-1]))
    starts = origins[firsts]
    lengths, source_lengths = np.diff(firsts, append=len(points)), np.diff(starts, append=len(source))
    beside = source.take(np.arange(len(points)) + (starts - firsts).repeat(lengths), mode="clip")
    is_changed = lengths != source_lengths
    is_changed[firsts.searchsorted(np.flatnonzero(points != beside), "right") - 1] = True
    changed = np.flatnonzero(is_changed)
    positions, starts, lengths, source_lengths = (each[changed] for each in (firsts, starts, lengths, source_lengths))
    is_single = (lengths == 1) & (source_lengths == 1)
    singles = _single_characters(positions[is_single], source[starts[is_single]], points[positions[is_single]])

    normalized = points.tobytes().decode("utf-32-le", "surrogatepass")
    runs: dict[tuple[str, str], int] = {}
    others = (each[~is_single].tolist() for each in (starts, starts + source_lengths, positions, positions + lengths))
    run_numbers = [
        runs.setdefault((text[start:end], normalized[first:last]), len(runs))
        for start, end, first, last in zip(*others, strict=True)
    ]
    # The letter that bears a changed mark is no part of the edit.
    kept = [_shared_length(before[:-1], after[:-1]) for before, after in runs]
    edits = [Edit(before[n:], after[n:], len(after) - n) for (before, after), n in zip(runs, kept, strict=True)]
    numbers = np.empty(len(changed), np.int32)
    numbers[is_single], numbers[~is_single] = singles.numbers + len(edits), run_numbers
    positions[~is_single] += np.array(kept, np.int64)[run_numbers]
    return Found(positions, numbers, edits + singles.edits)


def _shared_length(a: str, b: str) -> int:
    return next((at for at, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b)))


def _single_characters(positions: Ints, before: Ints, after: Ints) -> Found:
    distinct, examples, numbers = np.unique(before, return_index=True, return_inverse=True)
    pairs = zip(distinct.tolist(), after[examples].tolist(), strict=True)
    return Found(positions, numbers, [Edit(chr(old), chr(new), 1) for old, new in pairs])


def respelled_symbols(spellings: Edits, symbols: Ints, alphabet_size: int) -> Ints:
    """The symbols that some edit covers. A string with none of them has one spelling."""
    is_covered = np.zeros(alphabet_size, bool)
    for block in slices(len(spellings.positions), _BLOCK):
        starts = spellings.positions[block]
        ends = starts + spellings.sizes[spellings.numbers[block], SYMBOLS]
        is_covered[symbols[positions_within(starts, ends)[0]]] = True
    return np.flatnonzero(is_covered).astype(np.int32)


def join_edits(old: Edits, added: Edits, shift: int, space: "Space") -> Edits:
    """Those of a text, and of another that begins at `shift` in it."""
    return Edits(
        appended(old.positions, added.positions, shift, space),
        appended(old.numbers, added.numbers, len(old.texts), space),
        join_strings(old.texts, added.texts, space),
        np.concatenate([old.sizes, added.sizes]),
    )


def keep_edits(edits: Edits, starts: Ints, kept: Ints, space: "Space") -> Edits:
    """Those of the kept documents, once the others are cut out of the text."""
    cut_before = np.cumsum(np.diff(starts) * ~kept)

    def within(block: slice) -> tuple[Ints, Ints]:
        documents = starts.searchsorted(edits.positions[block], "right") - 1
        return (edits.positions[block] - cut_before[documents])[kept[documents]], edits.numbers[block][kept[documents]]

    positions, numbers = space.gather_columns(map(within, slices(len(edits.positions), _BLOCK) or [slice(0)]))
    return edits._replace(positions=positions, numbers=numbers)
