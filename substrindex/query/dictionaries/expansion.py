"""Grows a list from a few seeds."""

import numpy as np

from substrindex.arrays import unit_rows
from substrindex.errors import OptionError
from substrindex.query.records import Neighbor
from substrindex.query.stored_view import StoredView, search_strings
from substrindex.query.strings.neighbors import nearest_among, nearest_phrases

_UNLIKE_WEIGHT = 0.5


def expand(view: StoredView, seeds: list[str], unlike: list[str], k: int, among: list[str] | None) -> list[Neighbor]:
    """The phrases nearest to the seeds' mean, pushed away from the mean of those that are `unlike`."""
    given = seeds + unlike
    batch = search_strings(view.text, given)
    vectors = view.vectors_of(batch)
    if not vectors[: len(seeds)].any():
        cause = "no piece of any seed is in the corpus" if seeds else "there are no seeds"
        raise OptionError(f"{cause}; give a few strings of one kind")
    wanted, unwanted = unit_rows(np.stack([vectors[: len(seeds)].sum(axis=0), vectors[len(seeds) :].sum(axis=0)]))
    direction = unit_rows((wanted - _UNLIKE_WEIGHT * unwanted)[None])[0]
    if among is not None:
        return nearest_among(view, direction, k, among, given)
    return nearest_phrases(view, direction, k, given, batch.groups.tolist(), exact=False)
