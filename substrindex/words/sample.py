"""The runs that the word model is fitted on. They are chosen by their hashes, so the documents' order has no say."""

from typing import NamedTuple

import numpy as np

from substrindex.arrays import Array, Ints, positions_within
from substrindex.runtime.kernels import compiled, kernel
from substrindex.runtime.workers import Workers
from substrindex.words.atoms import END, Atoms, atoms_of
from substrindex.words.hashes import distinct, mix

_OVERDRAWN = 5
"""So many times the sample is drawn, because repeats drop out."""


class Sample(NamedTuple):
    atoms: Atoms
    repeats: Array
    """For each atom, how many different runs its run follows. So a copy counts for nothing, and a common word does."""


def draw_sample(text: Ints, points: Ints, blocks: list[slice], reserved: Ints, size: int, workers: Workers) -> Sample:
    """About `size` atoms. `points` gives each symbol's code point."""
    below = int(min(_OVERDRAWN * size / len(text), 1) * (1 << 62))
    drawn = workers.distribute(None, _runs_of, blocks, text, points, reserved, below)
    keys, hashes, starts, ends, lengths = workers.space.gather(drawn).T
    once = distinct(mix(keys, 0))[1]  # The keys are all small, and would crowd one end of the table.
    rows = once[np.argsort(keys[once])]
    runs, firsts = distinct(hashes[rows])
    kept = min(int(np.searchsorted(np.cumsum(lengths[rows[firsts]]), size)) + 1, len(firsts))
    repeats = np.bincount(runs[: firsts[kept] if kept < len(firsts) else None], minlength=kept)

    rows = rows[firsts[:kept]]
    positions, bounds = positions_within(starts[rows], ends[rows] + 1)
    joined = points.take(text.take(positions))
    joined[bounds[1:] - 1] = ord("\n")
    atoms = atoms_of(joined, reserved)
    letters = np.flatnonzero(atoms.sizes)
    owners = np.repeat(np.arange(kept), np.diff(bounds)).take(atoms.ends.take(letters) - 1)
    return Sample(Atoms(*(column.take(letters) for column in atoms)), repeats.take(owners).astype(np.float64))


def _runs_of(block: slice, text: Ints, points: Ints, reserved: Ints, below: int) -> Ints:
    atoms = atoms_of(points.take(text[block]), reserved)
    runs = np.empty((len(atoms.ends), 5), np.int64)
    size = compiled(_list_runs)(atoms, block.start, mix(0, ord("\n")), below, runs)
    return runs[:size].copy()


@kernel(checked=False)
def _list_runs(atoms: Atoms, offset: int, line_break: int, below: int, runs: Ints) -> int:
    """A row for each run whose key is `below`: the key, its hash, its start and end, and its number of atoms."""
    used = value = previous = first = 0
    for i in range(len(atoms.ends)):
        value = mix(value, atoms.hashes[i])
        if atoms.gaps[i] != END:
            continue
        if atoms.sizes[i]:
            key, previous = mix(value, previous), value
            runs[used, 0], runs[used, 1], runs[used, 4] = key, value, i + 1 - first
            runs[used, 2], runs[used, 3] = offset + (atoms.ends[first - 1] if first else 0), offset + atoms.ends[i]
            used += key < below
        elif atoms.hashes[i] == line_break:
            previous = 0
        value, first = 0, i + 1
    return used
