"""Every way to split atoms into words, and the chance of each word: one forward pass, and two that read it backwards.

`words[e, n]` is the entry of the n + 1 atoms that end with atom e, or 0 if they have none. A word's place is 2 if it
does not begin its run, plus 1 if it does not end it.
"""

from typing import NamedTuple

from substrindex.arrays import Array, Ints
from substrindex.runtime.kernels import kernel, unsigned
from substrindex.words.atoms import END, IN_KATAKANA, Atoms
from substrindex.words.constants import LONGEST

PLACES = 4
ALONE, FIRST, MIDDLE, LAST = range(4)
"""The columns of the spelling table."""


class Weights(NamedTuple):
    """A word weighs (its entry + its spelling) * its size * its gap. All are float64."""

    entries: Array
    """For each entry and place."""
    spelling: Array
    """For each atom, which are the first entries, and each of its parts in a rare word. Row 0 is for all rare atoms."""
    lengths: Array
    """For each place, the mass of the rare words of n + 1 atoms."""
    sizes: Array
    gaps: Array


class Lattice(NamedTuple):
    words: Ints
    chances: Array
    """`chances[e, n]`: if a word ends with atom e, the chance that it has n + 1 atoms."""
    spans: Ints
    """How many words can end with each atom."""
    mass: Array
    """Scratch, with two numbers for each gap."""


class Tallies(NamedTuple):
    """Expected counts, shaped as the first three `Weights`."""

    entries: Array
    spelling: Array
    lengths: Array


@kernel(checked=False, inline=True)
def _place(atoms: Atoms, first: int, last: int) -> int:
    return 2 * int(first > 0 and atoms.gaps[unsigned(first - 1)] != END) + int(atoms.gaps[unsigned(last)] != END)


@kernel(checked=False)
def weigh(weights: Weights, atoms: Atoms, size: int, lattice: Lattice) -> None:
    """The forward pass. It keeps the ratio of each forward sum to the next, so that no run is too long for a float."""
    words, chances, spelling = lattice.words, lattice.chances, weights.spelling
    for end in range(size):
        e = unsigned(end)
        if atoms.gaps[e] == END and (end == 0 or atoms.gaps[unsigned(end - 1)] == END):
            lattice.spans[e], chances[e, 0] = 1, 1.0
            continue
        atom, bulk = unsigned(words[e, 0]), int(atoms.sizes[e])
        spelled, tail, scale = spelling[atom, ALONE], spelling[atom, LAST], 1.0
        total, spans = 0.0, 0
        while True:
            n, place = unsigned(spans), unsigned(_place(atoms, end - spans, end))
            chance = weights.entries[unsigned(words[e, n]), place] + spelled * weights.lengths[place, n]
            chances[e, n] = chance = chance * weights.sizes[unsigned(bulk)] * scale
            total, spans = total + chance, spans + 1
            if place < 2 or spans == LONGEST:
                break
            first = unsigned(end - spans)
            bulk += 0 if atoms.gaps[first] == IN_KATAKANA else atoms.sizes[first]
            if bulk >= len(weights.sizes):
                break
            atom, scale = unsigned(words[first, 0]), scale * lattice.mass[first, 0]
            spelled, tail = tail * spelling[atom, FIRST], tail * spelling[atom, MIDDLE]
        share = 1 / total
        for i in range(spans):
            chances[e, unsigned(i)] *= share
        lattice.spans[e] = spans
        # The gap's weight is paid by a word that ends here, so one that goes on over it is spared that.
        lattice.mass[e, 0] = share / weights.gaps[unsigned(atoms.gaps[e])]


@kernel(checked=False)
def add_counts(atoms: Atoms, lattice: Lattice, repeats: Array, discounted: Array, tallies: Tallies) -> None:
    """`repeats` counts each atom's run. The spelling learns from the `discounted` share of each entry's count."""
    words, mass = lattice.words, lattice.mass
    for end in range(len(repeats)):
        mass[end, 0] = repeats[end] if atoms.gaps[end] == END else 0.0
    for end in range(len(repeats) - 1, -1, -1):
        e, longer, last = unsigned(end), 0.0, 0.0
        for n in range(int(lattice.spans[e]) - 1, -1, -1):
            count, place = mass[e, 0] * lattice.chances[e, unsigned(n)], unsigned(_place(atoms, end - n, end))
            if place >= 2:
                mass[unsigned(end - n - 1), 0] += count
            entry, atom = unsigned(words[e, unsigned(n)]), unsigned(words[unsigned(end - n), 0])
            tallies.entries[entry, place] += count
            last = count * discounted[entry]
            tallies.lengths[place, unsigned(n)] += last
            if n:
                tallies.spelling[atom, FIRST] += last
                tallies.spelling[atom, MIDDLE] += longer
                longer += last
        tallies.spelling[unsigned(words[e, 0]), ALONE] += last
        tallies.spelling[unsigned(words[e, 0]), LAST] += longer


@kernel(checked=False)
def best_split(atoms: Atoms, size: int, lattice: Lattice) -> int:
    """The split with the most expected right words. Their ends replace the atoms', and their number is returned."""
    mass, chosen = lattice.mass, lattice.words
    for end in range(size):
        mass[end, 0], mass[end, 1] = (1.0, 0.0) if atoms.gaps[end] == END else (0.0, -1.0)
    best_from_start = -1.0
    for end in range(size - 1, -1, -1):
        e = unsigned(end)
        best_from_start = -1.0 if atoms.gaps[e] == END else best_from_start
        for n in range(lattice.spans[e]):
            chance, first = mass[e, 0] * lattice.chances[e, unsigned(n)], end - n
            score = mass[e, 1] + chance
            if first and atoms.gaps[unsigned(first - 1)] != END:
                mass[unsigned(first - 1), 0] += chance
                if not score <= mass[unsigned(first - 1), 1]:
                    mass[unsigned(first - 1), 1], chosen[unsigned(first), 0] = score, n
            elif not score <= best_from_start:
                best_from_start, chosen[unsigned(first), 0] = score, n
    used = first = 0
    while first < size:
        first += chosen[unsigned(first), 0] + 1
        atoms.ends[unsigned(used)] = atoms.ends[unsigned(first - 1)]
        used += 1
    return used
