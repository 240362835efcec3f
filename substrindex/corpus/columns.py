"""Joins and narrows the arrays that have a row for each document or edit, within a build's memory."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import DTypeLike

from substrindex.arrays import Ints
from substrindex.store.strings import Strings

if TYPE_CHECKING:
    from substrindex.runtime.space import Space


def appended(old: Ints, added: Ints, shift: int, space: "Space") -> Ints:
    """`old`, then `added + shift`, as int64."""
    whole = space.zeros(len(old) + len(added), np.int64)
    whole[: len(old)], whole[len(old) :] = old, added
    whole[len(old) :] += shift
    return whole


def join_strings(old: Strings, added: Strings, space: "Space") -> Strings:
    bounds = appended(old.bounds[:-1], added.bounds, len(old.data), space)
    return Strings(space.join([old.data, added.data], int(bounds[-1])), bounds)


def narrowed(numbers: Ints, space: "Space", dtype: DTypeLike | None = None) -> Ints:
    """In this type, or else the smallest that holds them. None is negative."""
    narrow = space.zeros(numbers.shape, dtype or np.min_scalar_type(numbers.max(initial=0)))
    narrow[...] = numbers
    return narrow
