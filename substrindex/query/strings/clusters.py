"""A view's clusters and their members, most typical first."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from substrindex.embedding.hierarchy import bit_paths
from substrindex.query.checks import finite
from substrindex.query.records import Cluster, Member
from substrindex.query.stored_view import StoredView
from substrindex.query.strings.repeats import Distinct
from substrindex.words.wholeness import FRAGMENT_TIER, LOOSE_TIER, TIERS, WHOLE_TIER

_FEW = 5
_COUNT_WEIGHT = 0.04
"""Readers know frequent strings, so the log of the count adds this much to the similarity."""
_AT_ONCE = 32

_MemberRow = tuple[str, int, float, int]
"""The fields of a `Member`, which takes longer to make than to find."""


def all_clusters(view: StoredView, k: int, raw: bool) -> list[Cluster]:
    view.text.store.check(view.groups, view.tier_bounds, *view.text.groups, *view.text.phrases)
    sizes = np.diff(view.tier_bounds).reshape(-1, TIERS).tolist()
    return [
        Cluster(number, path, sum(size), size[WHOLE_TIER], typical_strings(view, number, k, raw))
        for number, (path, size) in enumerate(zip(bit_paths(view.splits), sizes, strict=True))
    ]


def cluster_members(view: StoredView, cluster: int, k: int | None, raw: bool) -> list[Member]:
    return [Member(*row) for row in _member_rows(view, cluster, k, raw)]


def typical_strings(view: StoredView, cluster: int, k: int, raw: bool) -> list[str]:
    return [row[0] for row in _member_rows(view, cluster, k, raw)]


def _member_rows(view: StoredView, cluster: int, k: int | None, raw: bool) -> list[_MemberRow]:
    """Whole phrases, followed in a cluster that has few by those with a function word at an edge."""
    if cluster == view.unknown_cluster:
        return []
    bounds = view.tier_bounds[cluster * TIERS : (cluster + 1) * TIERS + 1].tolist()
    if raw:
        return list(islice(_by_typicality(view, cluster, slice(bounds[0], bounds[-1]), raw), k))
    members = list(islice(_by_typicality(view, cluster, slice(bounds[WHOLE_TIER], bounds[LOOSE_TIER]), raw), k))
    if len(members) < _FEW:
        distinct = Distinct(row[0] for row in members)
        loose = _by_typicality(view, cluster, slice(bounds[LOOSE_TIER], bounds[FRAGMENT_TIER]), raw)
        members += islice((row for row in loose if distinct.admits(row[0])), k)
    return members[:k]


def _by_typicality(view: StoredView, cluster: int, rows: slice, raw: bool) -> Iterator[_MemberRow]:
    text, groups = view.text, view.groups[rows]
    counts = text.groups.counts.take(groups)
    similarities = np.minimum(finite(view.vectors[rows] @ view.centroids[cluster]), 1)
    order = (-(similarities + _COUNT_WEIGHT * np.log(np.maximum(counts, 1)))).argsort(kind="stable")
    for start in range(0, len(order), _AT_ONCE):
        some = order[start : start + _AT_ONCE]
        listed = groups.take(some).tolist()
        strings = map(text.representative if raw else text.phrase, listed)
        yield from zip(strings, counts.take(some).tolist(), similarities.take(some).tolist(), listed, strict=True)
