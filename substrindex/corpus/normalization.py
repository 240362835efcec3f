"""Unicode normalisation, of one string or of a million code points at a time."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache, partial
from itertools import groupby
from typing import Literal

import numpy as np

from substrindex.arrays import Ints, bounds_of

Normalization = Literal["nfkc", "nfkc-casefold", "none"]

CODE_POINTS = 0x110000
_EXPANDS, _JOINS = -1, -2
TABLE_OFFSET = 8
"""Added to a `PointTable`'s values, so that 0 means "not met yet" and its untouched pages cost nothing."""
_LONG_RUN = 128
# All that decomposes into combining marks, and some symbols besides. Of the letters, only ﾞ and ﾟ do.
_MAYBE_MARKS = re.compile(rf"(?:[^\w\0-\u02ff]|[ﾞﾟ]){{{_LONG_RUN},}}+")


def normalize(text: str, mode: Normalization) -> str:
    if mode == "none":
        return text
    text = _nfkc(text)
    return text if mode == "nfkc" else _nfkc(text.casefold())


def _nfkc(text: str) -> str:
    if len(text) > _LONG_RUN:
        if unicodedata.is_normalized("NFKC", text):
            return text
        text = _MAYBE_MARKS.sub(_in_canonical_order, text)
    return unicodedata.normalize("NFKC", text)


def _in_canonical_order(run: re.Match[str]) -> str:
    """unicodedata orders marks by insertion, which takes quadratic time unless they are in order already."""
    decomposed = "".join(map(partial(unicodedata.normalize, "NFKD"), run[0]))
    parts = groupby(decomposed, lambda character: unicodedata.combining(character) > 0)
    return "".join("".join(sorted(part, key=unicodedata.combining)) for _, part in parts)


def code_points(text: str) -> Ints:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.int32)


class PointTable:
    """A function of one character as a table over arrays of code points, filled as they are met."""

    def __init__(self, function: Callable[[str], int]) -> None:
        self._function = function
        self.table = np.zeros(CODE_POINTS, np.int32)

    def __call__(self, points: Ints) -> Ints:
        values = self.table.take(points)
        if not values.all():
            new = np.flatnonzero(values == 0)
            distinct = np.flatnonzero(np.bincount(points[new]))
            self.table[distinct] = [self._function(chr(point)) + TABLE_OFFSET for point in distinct.tolist()]
            values[new] = self.table.take(points[new])
        values -= TABLE_OFFSET
        return values


def joins_previous(character: str) -> bool:
    """Whether normalisation may merge or swap this character with the one before it."""
    first = unicodedata.normalize("NFKD", character)[0]
    # Hangul vowels and finals, and two Kirat Rai vowels, compose although they are letters.
    return unicodedata.category(first)[0] == "M" or "\u1160" <= first <= "\u11ff" or first in "\U00016d67\U00016d68"


def normalize_joined(text: str, bounds: Ints, mode: Normalization) -> tuple[Ints, Ints | None]:
    """Normalise each string `text[bounds[i]:bounds[i + 1]]` apart, ten times faster than unicodedata.

    Returns the code points, and for each the offset in `text` that it came from (None where nothing moved).
    """
    points = code_points(text)
    mapped = plain_forms(mode)(points)
    hard = np.flatnonzero(mapped < 0)
    if not len(hard):
        return mapped, None
    # A run is a character with the marks that join it. Only such runs go through unicodedata.
    joined = (mapped[hard] == _JOINS) & (bounds[np.searchsorted(bounds, hard)] != hard)
    opens = np.flatnonzero(~joined | (np.diff(hard, prepend=-2) > 1))
    starts, ends = (hard - joined)[opens], hard[np.append(opens[1:], len(hard)) - 1] + 1
    runs = [_normalize_run(text[start:end], mode) for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
    lengths = np.ones(len(points), np.int32)
    lengths[hard] = 0
    lengths[starts] = np.fromiter(map(len, runs), np.int32, len(runs))
    mapped[starts] = _EXPANDS
    origins = np.repeat(np.arange(len(points), dtype=np.int32), lengths)
    normalized = mapped.take(origins)
    normalized[normalized < 0] = code_points("".join(runs))
    return normalized, origins


def normalize_many(strings: list[str], mode: Normalization) -> tuple[Ints, Ints]:
    """The code points of all the normalised strings end to end, and the bounds between the strings."""
    bounds = bounds_of(np.fromiter(map(len, strings), np.int64, len(strings)))
    points, origins = normalize_joined("".join(strings), bounds, mode)
    return points, bounds if origins is None else np.searchsorted(origins, bounds.astype(np.int32))


_normalize_run = lru_cache(4096)(normalize)


@cache
def plain_forms(mode: Normalization) -> PointTable:
    """Each character's normal form; negative where that is not one character, or may depend on its neighbors."""
    return PointTable(partial(_single_replacement, mode=mode))


def _single_replacement(character: str, mode: Normalization) -> int:
    if mode != "none" and joins_previous(character):
        return _JOINS
    normalized = normalize(character, mode)
    return ord(normalized) if len(normalized) == 1 else _EXPANDS
