"""Nearest verbs and clusters from PLSI, by skew divergence averaged over the runs.

`classes` is P(z | v) as (verbs, runs, classes). The classes of one run mean nothing in another, so only
divergences are averaged.
"""

import numpy as np

from substrindex.arrays import Array, Floats, Ints
from substrindex.runtime.kernels import compiled
from substrindex.runtime.workers import Workers, slices
from substrindex.verbs.blocks import Block, ranked
from substrindex.verbs.matrix import Matrix, shared_nouns
from substrindex.verbs.similarity import NEIGHBORS, keep_largest

ALPHA = 0.99
_SHORTLIST = 150


def skew_divergences(verb: Floats, others: Floats) -> Floats:
    """KL(p || alpha q + (1 - alpha) p) from one verb's classes p to each other verb's q."""
    mixed = ALPHA * others + (1 - ALPHA) * verb
    return np.asarray(np.maximum(np.einsum("rz,vrz->v", verb, np.log(verb / mixed)) / len(verb), 0))


def nearest_by_divergence(classes: Floats, compared: Ints, workers: Workers) -> tuple[Ints, Floats]:
    """For each `compared` verb the nearest of the others, and their divergences. Unused places hold verb -1."""
    verbs = np.full((len(classes), NEIGHBORS), -1, np.int32)
    divergences = np.zeros(verbs.shape, np.float32)
    # A logarithm for each class of each pair would take hours. Hellinger's affinity is one product, and agrees
    # well enough to draw up a shortlist.
    roots = np.sqrt(classes[compared]).reshape(len(compared), -1)
    length = min(_SHORTLIST, len(compared) - 1)

    def fill(rows: slice) -> None:
        shortlisting = compiled(keep_largest)
        for row, affinities in enumerate(roots[rows] @ roots.T, rows.start):
            affinities[row] = -1
            places = np.zeros(length, np.int32)
            shortlisting(affinities, places, np.full(length, -1, np.float32))
            verb, shortlist = compared[row], compared[places]
            exact = skew_divergences(classes[verb], classes[shortlist])
            best = np.argsort(exact, kind="stable")[:NEIGHBORS]
            verbs[verb, : len(best)], divergences[verb, : len(best)] = shortlist[best], exact[best]

    list(workers.map("Nearest verbs by PLSI", fill, slices(len(compared), 256)))
    return verbs, divergences


def closeness(divergences: Array | list[float]) -> float:
    """A score from 0 to 1 that falls as the divergences grow."""
    return float(np.exp(-np.mean(divergences)))


def plsi_clusters(nearest: Ints, divergences: Floats, profiles: Matrix, limit: int) -> list[Block]:
    """Complete linkage: from the closest pair on, join two clusters if all their verbs are mutual neighbors."""
    # In a small table every verb is on every list, so a neighbor must also hold the greater part of a verb's mass.
    near = [
        {other: divergence for other, divergence in zip(others, row, strict=True) if other >= 0 and divergence < 1}
        for others, row in zip(nearest.tolist(), divergences.tolist(), strict=True)
    ]
    mutual = {
        (verb, other): (divergence + near[other][verb]) / 2
        for verb, others in enumerate(near)
        for other, divergence in others.items()
        if verb in near[other]
    }
    cluster_of = [[verb] for verb in range(len(near))]
    for verb, other in sorted(mutual, key=mutual.__getitem__):
        ours, theirs = cluster_of[verb], cluster_of[other]
        if len(ours) + len(theirs) <= limit and all((one, two) in mutual for one in ours for two in theirs):
            ours += theirs
            for moved in theirs:
                cluster_of[moved] = ours
    return ranked(
        Block(
            members,
            shared_nouns(profiles, members, limit).tolist(),
            closeness([mutual[one, two] for one in members for two in members if one < two]),
        )
        for verb, members in enumerate(cluster_of)
        if len(members) > 1 and members[0] == verb
    )
