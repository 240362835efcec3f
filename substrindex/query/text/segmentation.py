"""A caller's text as words, in its own characters."""

from collections.abc import Iterator
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from substrindex.arrays import Ints, bounds_of
from substrindex.corpus.normalization import (
    TABLE_OFFSET,
    Normalization,
    code_points,
    joins_previous,
    normalize_joined,
    plain_forms,
)
from substrindex.query.batches import side_by_side
from substrindex.query.stored_text import StoredText
from substrindex.runtime.kernels import fastest, kernel, unsigned
from substrindex.words.model import STEPS, WordModel, split, word_ends
from substrindex.words.roles import point_roles

_CHARACTERS_AT_ONCE = 1 << 16
_SPACE = ord(" ")


class Split(NamedTuple):
    points: Ints
    """The normalised text."""
    ends: Ints
    """Where each word ends in that. Each space is a word."""
    origins: Ints | None
    """The offset in the caller's text that each point came from, then its length. None where nothing moved."""


def split_text(model: WordModel, normalization: Normalization, text: str) -> Split:
    points, origins = normalize_joined(text, np.array([0, len(text)]), normalization)
    ends = word_ends(model, points)
    if origins is None:
        return Split(points, ends, None)
    origins = _finest(np.append(origins, len(text)))
    return Split(points, ends[origins.take(ends) != origins.take(ends - 1)], origins)  # No character is cut in two.


def _finest(origins: Ints) -> Ints:
    """Characters that were normalised together, and are as many as before, each keep their own offset: 영화ㅠㅠ."""
    firsts = np.flatnonzero(np.diff(origins, prepend=-1))
    sizes = np.diff(firsts)
    is_same = np.append(np.repeat(sizes == np.diff(origins[firsts]), sizes), False)
    finest: Ints = origins + is_same * (np.arange(len(origins)) - np.append(np.repeat(firsts[:-1], sizes), 0))
    return finest


def spaced(stored: StoredText, text: str) -> str:
    """The text with a space after each word, and its own whitespace too."""
    if stored.word_model is None:
        return text
    model, normalization, points = stored.word_model, stored.settings.normalization, code_points(text)
    forms = plain_forms(normalization).table
    out = fastest(_space_plain_text, STEPS * len(text))(model, points, forms, point_roles.table)
    if text and not len(out):
        _, ends, origins = split_text(model, normalization, text)
        out = fastest(_put_spaces, len(text))(points, ends if origins is None else origins.take(ends))
    return str(out.data, "utf-32-le", "surrogatepass")


@kernel(allocates=True, checked=False)
def _space_plain_text(model: WordModel, points: Ints, forms: Ints, known_roles: Ints) -> Ints:
    """All of `spaced` in one call, for characters that have plain forms and were met before. Others get nothing."""
    normal, roles = _room_for_points(len(points)), _room_for_points(len(points))
    for i in range(len(points)):
        normal[i] = forms[points[i]] - TABLE_OFFSET
        if normal[i] < 0 or not known_roles[normal[i]]:
            return np.empty(0, np.int32)
        roles[i] = known_roles[normal[i]] - TABLE_OFFSET
    return _put_spaces(points, split(model, normal, roles))


@kernel(allocates=True, inline=True, interpreted=lambda size: np.empty(size, np.int32).data)
def _room_for_points(size: int) -> Ints:
    return np.empty(size, np.int32)


@kernel(allocates=True, checked=False)
def _put_spaces(points: Ints, ends: Ints) -> Ints:
    out, start = np.empty(len(points) + len(ends), np.int32), 0
    for word in range(len(ends)):
        for position in range(start, ends[word]):
            out[unsigned(position + word)] = points[unsigned(position)]
        start = ends[word]
        out[unsigned(start + word)] = _SPACE
    return out


def segment_many(stored: StoredText, texts: list[str]) -> Iterator[list[str]]:
    """The file is read at once. Each list is made when its turn comes, to spare the garbage collector."""
    stored.word_model  # noqa: B018  Loaded before the threads start.
    return map(str.split, chain.from_iterable(side_by_side(lambda block: _spaced_all(stored, block), blocks_of(texts))))


def _spaced_all(stored: StoredText, texts: list[str]) -> list[str]:
    lines = spaced(stored, "\n".join(texts)).split("\n")
    if len(lines) == len(texts):
        return lines
    bounds = bounds_of(np.array([text.count("\n") + 1 for text in texts])).tolist()
    return [" ".join(lines[start:end]) for start, end in pairwise(bounds)]


def blocks_of(texts: list[str]) -> list[list[str]]:
    """Runs of texts that can be read as the lines of one."""
    blocks: list[list[str]] = []
    size = 0
    for text in texts:
        # Normalisation would join a leading accent to the line break before it.
        if not blocks or size > _CHARACTERS_AT_ONCE or (text and joins_previous(text[0])):
            blocks.append([])
            size = 0
        blocks[-1].append(text)
        size += len(text) + 1
    return blocks
