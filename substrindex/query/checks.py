"""Turns a caller's mistakes, and a damaged file's, into the library's own errors."""

from collections.abc import Iterable

import numpy as np

from substrindex.arguments import whole_number
from substrindex.arrays import Array, Floats, unit_rows
from substrindex.errors import LimitError, OptionError, callers_code

MAX_QUERY = 10_000_000


def finite(values: Floats, limit: float = 2) -> Floats:
    """Cosines, unit vectors or scores, which only a damaged file can put out of range."""
    if not -limit < values.min(initial=0) <= values.max(initial=0) < limit:
        raise FloatingPointError("a stored number is out of range")
    return values


def as_list(strings: Iterable[str]) -> list[str]:
    """The items are not looked at."""
    if isinstance(strings, str | bytes) or not isinstance(strings, Iterable) or getattr(strings, "ndim", 1) != 1:
        raise OptionError(
            f"expected a list, array or column of strings, not {type(strings).__name__}; put one string in a list"
        )
    if isinstance(strings, list):
        return strings
    with callers_code():
        listed: list[str] = strings.tolist() if hasattr(strings, "tolist") else list(strings)
    return listed


def as_strings(strings: Iterable[str], first_number: int = 0) -> list[str]:
    listed = as_list(strings)
    for number, item in enumerate(listed, first_number):
        if not isinstance(item, str):
            raise OptionError(
                f'item {number} is {item!r:.40}, not a string; replace missing values, with fillna("") for example'
            )
    return listed


def as_text(text: object) -> str:
    if not isinstance(text, str):
        raise OptionError(f"the text is {type(text).__name__}; give one str at a time")
    return text


def as_unit_vector(vector: Array, rank: int) -> Floats:
    given = np.asarray(vector)
    if given.shape not in ((rank,), (1, rank)) or given.dtype.kind not in "fiu" or not np.isfinite(given).all():
        raise OptionError(f"a query is a string, or {rank} finite numbers as `vectors` gives them for this view")
    unit: Floats = unit_rows((given.reshape(1, rank) / (np.abs(given).max() or 1)).astype(np.float32))[0]
    return unit


def as_limit(limit: int | None, name: str) -> int | None:
    """None stands for no limit."""
    return None if limit is None else whole_number(limit, name, 0)


def as_granularities(clusters: int | Iterable[int]) -> list[int]:
    return [whole_number(size, "clusters", 1) for size in (clusters if isinstance(clusters, Iterable) else [clusters])]


def check_length(length: int) -> None:
    if length > MAX_QUERY:
        raise LimitError(
            f"a query of {length:,} characters passes the limit of {MAX_QUERY:,}; use annotate for long texts"
        )
