"""The lattice's kernels, against listing every split."""

from itertools import pairwise, product

import numpy as np
import pytest

from substrindex.runtime.kernels import compiled
from substrindex.words import lattice
from substrindex.words.atoms import END, IN_KATAKANA, Atoms
from substrindex.words.constants import LONGEST
from substrindex.words.model import room_for_lattice

ATOMS, ENTRIES = 4, 9


def random_case(seed, size=9):
    random = np.random.default_rng(seed)
    gaps = np.append(random.choice(5, size - 1, p=[0.4, 0.2, 0.1, 0.1, 0.2]), END).astype(np.uint8)
    atoms = Atoms(np.arange(1, size + 1), np.zeros(size, np.int64), random.choice([4, 10], size).astype(np.uint8), gaps)
    shapes = (ENTRIES, 4), (ATOMS, 4), (4, LONGEST), 41, 5
    weights = lattice.Weights(*(random.random(shape) + 0.01 for shape in shapes))
    room = room_for_lattice(size)
    room.words[:] = random.integers(ENTRIES, size=room.words.shape)
    room.words[:, 0] %= ATOMS
    compiled(lattice.weigh)(weights, atoms, size, room)
    return weights, atoms, room


def place(atoms, start, end):
    return 2 * bool(start and atoms.gaps[start - 1] != END) + bool(atoms.gaps[end - 1] != END)


def parts(start, end):
    return [lattice.ALONE] if end - start == 1 else [lattice.FIRST, *[lattice.MIDDLE] * (end - start - 2), lattice.LAST]


def weight(weights, atoms, words, start, end):
    inner = range(start, end - 1)
    size = int(atoms.sizes[end - 1]) + sum(int(atoms.sizes[i]) for i in inner if atoms.gaps[i] != IN_KATAKANA)
    if size >= len(weights.sizes) or END in atoms.gaps[start : end - 1]:
        return 0
    where = place(atoms, start, end)
    spelled = weights.spelling[words[start:end, 0], parts(start, end)].prod() * weights.lengths[where, len(inner)]
    return (
        (weights.entries[words[end - 1, len(inner)], where] + spelled)
        * weights.sizes[size]
        * weights.gaps[atoms.gaps[end - 1]]
    )


def splits_and_chances(weights, atoms, words):
    size, splits = len(words), {}
    for cuts in product([False, True], repeat=size - 1):
        spans = tuple(pairwise([0, *(np.flatnonzero(cuts) + 1).tolist(), size]))
        if chance := np.prod([weight(weights, atoms, words, *span) for span in spans]):
            splits[spans] = chance
    total, chances = sum(splits.values()), {}
    for spans, chance in splits.items():
        for span in spans:
            chances[span] = chances.get(span, 0) + chance / total
    return splits, chances


@pytest.mark.parametrize("seed", range(12))
def test_expected_counts(seed):
    weights, atoms, room = random_case(seed)
    discounted, tallies, expected = (
        np.linspace(1, 0.2, ENTRIES),
        *(lattice.Tallies(*(np.zeros(table.shape) for table in weights[:3])) for _ in range(2)),
    )
    compiled(lattice.add_counts)(atoms, room, np.full(len(atoms.gaps), 3.0), discounted, tallies)
    for (start, end), chance in splits_and_chances(weights, atoms, room.words)[1].items():
        entry, where = room.words[end - 1, end - start - 1], place(atoms, start, end)
        expected.entries[entry, where] += 3 * chance
        expected.lengths[where, end - start - 1] += 3 * chance * discounted[entry]
        np.add.at(expected.spelling, (room.words[start:end, 0], parts(start, end)), 3 * chance * discounted[entry])
    for table, twin in zip(tallies, expected, strict=True):
        np.testing.assert_allclose(table, twin, atol=1e-9)


@pytest.mark.parametrize("seed", range(12))
def test_the_split_has_the_most_expected_right_words(seed):
    weights, atoms, room = random_case(seed)
    splits, chances = splits_and_chances(weights, atoms, room.words)
    size = compiled(lattice.best_split)(atoms, len(atoms.gaps), room)
    best = max(splits, key=lambda spans: sum(map(chances.get, spans)))
    assert atoms.ends[:size].tolist() == [end for _, end in best]
