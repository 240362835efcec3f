"""What marks one part of the corpus against the others."""

from typing import Any, NamedTuple

import numpy as np

from substrindex.arrays import Array
from substrindex.corpus.values import Value
from substrindex.errors import OptionError
from substrindex.query.corpus.selection import Parts
from substrindex.query.corpus.tallies import Tally


class Key(NamedTuple):
    row: int
    value: Value | None
    count: int  # type: ignore[assignment]
    elsewhere: int
    keyness: float
    """G². Above 10.83, chance would give the difference once in a thousand, if occurrences were independent."""
    log_ratio: float
    """log2 of the rate here over the rate elsewhere, with a count of 0 taken as 0.5."""


def log_likelihood(count: Any, size: Any, total: Any, total_size: Any) -> Array:
    """Dunning's G² = 2 Σ O ln(O / E) for `count` in `size`, of `total` in `total_size`. Negative where O < E."""
    count, size, total, total_size = (np.asarray(each, np.float64) for each in (count, size, total, total_size))
    share, rest = total / np.maximum(total_size, 1), total_size - size
    cells = (
        (count, size * share),
        (total - count, rest * share),
        (size - count, size * (1 - share)),
        (rest - (total - count), rest * (1 - share)),
    )
    with np.errstate(all="ignore"):
        terms = [np.where((seen > 0) & (due > 0), seen * np.log(seen / due), 0) for seen, due in cells]
    signed: Array = 2 * np.abs(np.sum(terms, axis=0)) * np.where(count * total_size < size * total, -1, 1)
    return signed


def check_comparable(parts: Parts) -> None:
    if np.count_nonzero(parts.sizes) < 2:
        has_some = bool(parts.sizes[: parts.listed].any())
        cause = f"all the text has {parts.values[int(parts.sizes.argmax())]}" if has_some else "no text is selected"
        raise OptionError(f"there is nothing to compare, since {cause}; change --where or --by")


def key_rows(tally: Tally, parts: Parts, k: int | None, min_count: int = 1) -> list[Key]:
    """For each value in turn, the k rows that are most surely more frequent there than in the other parts."""
    check_comparable(parts)
    totals = np.bincount(tally.rows, tally.counts).astype(np.int64)[tally.rows]
    sizes, total_size = parts.sizes[tally.parts], int(parts.sizes.sum())
    scores = log_likelihood(tally.counts, sizes, totals, total_size)
    cells = np.flatnonzero((scores > 0) & (tally.counts >= min_count) & (tally.parts < parts.listed))
    cells = cells[np.lexsort((-scores[cells], tally.parts[cells]))]
    if k is not None:
        cells = cells[np.arange(len(cells)) - tally.parts[cells].searchsorted(tally.parts[cells]) < k]
    counts, elsewhere = tally.counts[cells], (totals - tally.counts)[cells]
    ratios = np.log2(counts / sizes[cells] * (total_size - sizes[cells]) / np.maximum(elsewhere, 0.5))
    values = [parts.values[part] for part in tally.parts[cells].tolist()]
    columns = counts, elsewhere, scores[cells].round(2), ratios.round(2)
    return list(map(Key, tally.rows[cells].tolist(), values, *(column.tolist() for column in columns)))
