"""Learns which directions of a pooled vector say something about a text: those that its two halves agree on.

A topic or a mood lasts through a passage, and the choice of single words does not. No label is involved.
"""

from functools import partial

import numpy as np

from substrindex.arrays import Array, Floats, Ints
from substrindex.query.stored_text import StoredText
from substrindex.query.stored_view import StoredView
from substrindex.query.text.many_texts import blocks_of
from substrindex.query.text.pooling import pool
from substrindex.runtime.workers import Workers

_PASSAGES = 16_000
_HALF = {"char": 48, "word": 16}
_SHORTEST = 8
_FEWEST_PASSAGES_A_RANK = 4
_WHITENING, _AGREEMENT = (-0.25, 0.1), (0.5, 0.5)
"""For each of the two steps a power, and a floor under the eigenvalues, which have a mean of 1."""


def draw_halves(text: StoredText, seed: int) -> tuple[list[str], list[str]]:
    """The first and the second halves of passages, each within one document."""
    middles = np.random.default_rng(seed).integers(1, len(text.tree.text) - 1, _PASSAGES)
    spans: Ints = np.unique(text.windows(middles, middles, _HALF[text.settings.unit])[1:], axis=1)
    starts, ends = spans[:, spans[1] - spans[0] >= _SHORTEST]
    middles = (starts + ends) // 2  # A gap there keeps a word from being in both.
    return text.decode_all(starts, middles - 1), text.decode_all(middles + 1, ends)


def text_axes(view: StoredView, halves: tuple[list[str], list[str]], workers: Workers) -> Floats:
    """A square matrix to multiply pooled vectors by. It is canonical correlation, taken part of the way."""
    rank = view.vectors.shape[1]
    if len(halves[0]) < _FEWEST_PASSAGES_A_RANK * rank:
        return np.eye(rank, dtype=np.float32)
    first, second = (np.concatenate(list(workers.map(None, partial(pool, view), blocks_of(each)))) for each in halves)
    mean = (first.mean(axis=0) + second.mean(axis=0)) / 2
    first, second = first - mean, second - mean
    whitening, cross = _scaled_axes(first.T @ first + second.T @ second, *_WHITENING), first.T @ second
    axes: Array = whitening @ _scaled_axes(whitening.T @ (cross + cross.T) @ whitening, *_AGREEMENT)
    return axes[:, ::-1].astype(np.float32)


def _scaled_axes(symmetric: Array, power: float, floor: float) -> Array:
    values, axes = np.linalg.eigh(symmetric.astype(np.float64))
    values = np.maximum(values, 0)
    scaled: Array = axes * (values / (values.mean() or 1) + floor) ** power
    return scaled
