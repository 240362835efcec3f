"""Ranks a view's stored vectors by their cosine with one vector, reading the nearest clusters first."""

from collections.abc import Iterator

import numpy as np

from substrindex.arrays import Floats, Ints, largest, positions_within
from substrindex.query.checks import finite
from substrindex.query.stored_view import StoredView
from substrindex.words.wholeness import LOOSE_TIER, TIERS, WHOLE_TIER

_ROWS_SCANNED = {WHOLE_TIER: 7000, LOOSE_TIER: 14000, TIERS - 1: 26000}
"""By the last tier that is wanted."""


def ranked(view: StoredView, vector: Floats, last_tier: int, k: int, exact: bool) -> Iterator[tuple[Ints, Floats]]:
    """The nearest k groups with their cosines, then ever more of them, until all have been given."""
    order = np.argsort(-(view.centroids @ vector))
    starts, ends = view.tier_bounds[order * TIERS], view.tier_bounds[order * TIERS + last_tier + 1]
    totals = np.cumsum(ends - starts)
    if totals[-1] > len(view.groups):
        raise IndexError("the clusters have more rows than the view")
    rows, cosines, scanned = np.zeros(0, np.int64), np.zeros(0, np.float32), 0
    while True:
        wanted = len(order) if exact else int(np.searchsorted(totals, max(_ROWS_SCANNED[last_tier], 50 * k))) + 1
        new = positions_within(starts[scanned:wanted], ends[scanned:wanted])[0]
        rows, cosines = np.append(rows, new), np.append(cosines, finite(view.vectors.products(new, vector)))
        scanned = wanted
        best = largest(cosines, k)
        yield view.groups[rows[best]], np.minimum(cosines[best], 1)
        if k >= totals[-1]:
            return
        k *= 4
