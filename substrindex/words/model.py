"""The word model, and the split that it gives to any text. It knows code points, and nothing of an index."""

from typing import NamedTuple

import numpy as np

from substrindex.arrays import Ints
from substrindex.runtime.kernels import fastest, for_interpreter, kernel, unsigned
from substrindex.words.atoms import END, Atoms, find_atoms, room_for_atoms
from substrindex.words.constants import LONGEST
from substrindex.words.hashes import mix, probe
from substrindex.words.lattice import Lattice, Weights, best_split, weigh
from substrindex.words.roles import point_roles

STEPS = 60
"""The interpreter's work for each character."""
_WINDOW = 1 << 10
"""So many atoms, and on to the end of their run, are split at once: their lattice stays in the cache."""
_LONGEST_RUN = 1 << 12
"""A longer one is cut here."""


class WordModel(NamedTuple):
    table: Ints
    """From the hash of a word's atoms, last to first, to its entry. Every ending of an entry is one too."""
    weights: Weights
    reserved: Ints
    """The words that are never cut."""


@kernel(allocates=True)
def room_for_lattice(size: int) -> Lattice:
    return Lattice(
        np.empty((size, LONGEST), np.int32), np.empty((size, LONGEST)), np.empty(size, np.uint8), np.empty((size, 2))
    )


def word_ends(model: WordModel, points: Ints) -> Ints:
    """Where each word of a normalised text ends. Each space is a word here."""
    points = points if points.flags.writeable else points.copy()  # One compiled kernel serves all.
    return np.asarray(fastest(split, STEPS * len(points))(model, points, point_roles(points)))


def _room_when_interpreted(size: int) -> tuple[Atoms, Lattice]:
    return for_interpreter(room_for_atoms(size)), for_interpreter(room_for_lattice(min(size, _WINDOW + _LONGEST_RUN)))


@kernel(allocates=True, interpreted=_room_when_interpreted)
def _room(size: int) -> tuple[Atoms, Lattice]:
    return room_for_atoms(size), room_for_lattice(min(size, _WINDOW + _LONGEST_RUN))


@kernel(allocates=True, checked=False)
def split(model: WordModel, points: Ints, roles: Ints) -> Ints:
    """`word_ends`, for other kernels."""
    atoms, lattice = _room(len(points))
    size, start, used = find_atoms(points, roles, model.reserved, atoms), 0, 0
    while start < size:
        end = min(start + _WINDOW, size)
        while atoms.gaps[end - 1] != END and end - start < len(lattice.spans):
            end += 1
        atoms.gaps[end - 1] = END
        window = Atoms(atoms.ends[start:end], atoms.hashes[start:end], atoms.sizes[start:end], atoms.gaps[start:end])
        _look_up(model, window, lattice.words)
        weigh(model.weights, window, end - start, lattice)
        for word in range(best_split(window, end - start, lattice)):
            atoms.ends[used] = window.ends[word]
            used += 1
        start = end
    return atoms.ends[:used]


@kernel(checked=False)
def _look_up(model: WordModel, atoms: Atoms, words: Ints) -> None:
    """An entry comes from a file, so one that is out of range counts as none."""
    entries, known_atoms = len(model.weights.entries), len(model.weights.spelling)
    for end in range(len(atoms.hashes)):
        e, value = unsigned(end), 0
        for n in range(LONGEST):
            words[e, n] = 0
        for n in range(LONGEST if atoms.sizes[e] else 0):
            value = mix(value, atoms.hashes[unsigned(end - n)])
            entry = model.table[unsigned(probe(model.table, value)), 1]
            if not 0 < entry < (entries if n else known_atoms):
                break
            words[e, unsigned(n)] = entry
            if n == end or atoms.gaps[unsigned(end - n - 1)] == END:
                break
