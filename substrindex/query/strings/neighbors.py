"""The groups nearest to a vector, from a scan of the nearest clusters."""

from collections.abc import Sequence

import numpy as np

from substrindex.arrays import Floats, largest
from substrindex.query.batches import over_blocks
from substrindex.query.records import Neighbor
from substrindex.query.stored_view import StoredView
from substrindex.query.strings.loose_edges import LooseEdges
from substrindex.query.strings.repeats import Distinct
from substrindex.query.strings.scan import ranked
from substrindex.suffixes.groups import NO_GROUP
from substrindex.words.wholeness import FUNCTION_WORD, LOOSE_LEFT, LOOSE_RIGHT, LOOSE_TIER, TIERS, WHOLE_TIER


def nearest_groups(view: StoredView, vector: Floats, k: int, left_out: int, exact: bool) -> list[Neighbor]:
    """Representatives, fragments and all."""
    if not k or not vector.any():
        return []
    groups, similarities = next(ranked(view, vector, TIERS - 1, k + 1, exact))
    kept = np.flatnonzero(groups != left_out)[:k]
    return list(map(Neighbor, map(view.text.representative, groups[kept].tolist()), similarities[kept].tolist()))


def nearest_among(
    view: StoredView, vector: Floats, k: int, strings: list[str], left_out: Sequence[str]
) -> list[Neighbor]:
    """The caller's own strings, as given, apart from unknown ones."""
    if not k or not vector.any():
        return []
    unwanted = set(left_out)
    distinct = [string for string in dict.fromkeys(strings) if string not in unwanted]
    similarities = over_blocks(view.text, distinct, lambda batch: _cosines(view.vectors_of(batch), vector), vector[:0])
    best = [i for i in largest(similarities, k).tolist() if similarities[i] > -np.inf]
    return [Neighbor(distinct[i], float(similarities[i])) for i in best]


def _cosines(vectors: Floats, vector: Floats) -> Floats:
    return np.where(vectors.any(axis=1), np.minimum(vectors @ vector, 1), -np.inf)


def nearest_phrases(
    view: StoredView, vector: Floats, k: int, queries: Sequence[str], left_out: Sequence[int], exact: bool
) -> list[Neighbor]:
    """Whole phrases but the queries. A loose one must fit a query, and be no earlier string with a bit added or cut."""
    if not k or not vector.any():
        return []
    queries = list(map(view.text.as_shown, queries))
    loose = LooseEdges(view.text, queries)
    # Only a function word has function words as neighbors.
    asked = view.text.phrases.edges[[group for group in left_out if group != NO_GROUP]]
    banned = 0 if (asked & FUNCTION_WORD).any() else FUNCTION_WORD
    unwanted = set(left_out)
    for groups, similarities in ranked(view, vector, LOOSE_TIER if loose.are_allowed else WHOLE_TIER, 2 * k + 4, exact):
        distinct, neighbors = Distinct(queries), []
        edges = view.text.phrases.edges[groups]
        kept = (edges & banned == 0) & loose.may_fit(groups, edges)
        columns = groups[kept].tolist(), edges[kept].tolist(), similarities[kept].tolist()
        for group, flags, similarity in zip(*columns, strict=True):
            phrase = view.text.phrase(group)
            if group in unwanted or phrase in queries:
                continue
            if flags & (LOOSE_LEFT | LOOSE_RIGHT):
                if not (loose.fits(phrase, flags) and distinct.admits(phrase)):
                    continue
            elif loose.are_allowed:
                distinct.keep(phrase)
            neighbors.append(Neighbor(phrase, similarity))
            if len(neighbors) == k:
                return neighbors
    return neighbors
