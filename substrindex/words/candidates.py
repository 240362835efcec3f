"""The strings of a sample that may become words, and a first split of it by their autonomy."""

from typing import Any, NamedTuple

import numpy as np

from substrindex.arrays import Array, Ints
from substrindex.runtime.kernels import compiled, kernel
from substrindex.words.atoms import END, Atoms
from substrindex.words.constants import CUT_GAINS, DISCOUNT, FIRST_CUT_COSTS, LONGEST
from substrindex.words.hashes import distinct, mix
from substrindex.words.lattice import PLACES
from substrindex.words.sample import Sample


class Candidates(NamedTuple):
    """The strings that occur more than DISCOUNT times, shortest first. Entry 0 stands for all others."""

    words: Ints
    """As in a lattice. The rest have a row for each entry."""
    hashes: Ints
    ends: Ints
    """The last atom of one occurrence."""
    lengths: Ints
    counts: Array
    """Each distinct run counts once."""

    def parts(self, entries: Ints, cut: Any) -> tuple[Ints, Ints]:
        """The entries of all but the last `cut` atoms of each, and of those."""
        ends, lengths = self.ends[entries], self.lengths[entries]
        return self.words[ends - cut, lengths - cut - 1], self.words[ends, cut - 1]


def list_candidates(sample: Sample) -> Candidates:
    atoms = sample.atoms
    words = np.zeros((len(atoms.hashes), LONGEST), np.int32)
    columns = [(np.zeros(1, np.int64),) * 4]
    ends, hashes, used = np.arange(len(words)), np.zeros(len(words), np.int64), 1
    for n in range(LONGEST):
        hashes = mix(hashes, atoms.hashes.take(ends - n))
        numbers, firsts = distinct(hashes)
        kept = np.flatnonzero(np.bincount(numbers, sample.repeats.take(ends)) > DISCOUNT)
        entry_of = np.zeros(len(firsts), np.int32)
        entry_of[kept] = used + np.arange(len(kept))
        words[ends, n] = entries = entry_of.take(numbers)
        columns.append(
            (hashes[firsts[kept]], ends[firsts[kept]], np.full(len(kept), n + 1), np.bincount(numbers)[kept])
        )
        used += len(kept)
        # A longer string can be frequent only where two frequent ones overlap.
        rows = np.flatnonzero((entries[1:] > 0) & (entries[:-1] > 0) & (np.diff(ends) == 1)) + 1
        rows = rows[atoms.gaps.take(ends.take(rows) - 1) != END]
        ends, hashes = ends.take(rows), hashes.take(rows)
    return Candidates(words, *map(np.concatenate, zip(*columns, strict=True)))


def first_counts(sample: Sample, candidates: Candidates) -> Array:
    """How often each entry stands at each place in the split with the most autonomy."""
    atoms, counts = sample.atoms, np.zeros((len(candidates.hashes), PLACES))
    gains = np.append(CUT_GAINS, 0).take(atoms.gaps)
    for size, cost in FIRST_CUT_COSTS.items():
        gains -= cost * (atoms.sizes == size)
    scratch = np.zeros(len(gains) + 1), np.empty(len(gains), np.uint8)
    compiled(_count_best_split)(atoms, sample.repeats, candidates.words, _autonomy(candidates), gains, *scratch, counts)
    return counts


def _autonomy(candidates: Candidates) -> Array:
    """How much the entropy of the next atom rises at each entry's two edges, less the mean for its length.

    A rare neighbor, and the end of a run, count as unlike all others.
    """
    lengths, counts = candidates.lengths, np.maximum(candidates.counts, 1)
    longer = np.flatnonzero(lengths > 1)
    rises = np.zeros(len(lengths))
    for shorter in (candidates.parts(longer, 1)[0], candidates.parts(longer, lengths[longer] - 1)[1]):
        entropies = np.log(counts) - np.bincount(shorter, (counts * np.log(counts))[longer], len(counts)) / counts
        rises += entropies
        rises[longer] -= entropies[shorter]
    autonomy: Array = rises - (np.bincount(lengths, rises) / np.bincount(lengths))[lengths]
    return autonomy


@kernel(checked=False)
def _count_best_split(
    atoms: Atoms, repeats: Array, words: Ints, autonomy: Array, gains: Array, best: Array, chosen: Ints, counts: Array
) -> None:
    for end in range(len(words)):
        best[end + 1] = -np.inf
        for n in range(LONGEST):
            if n and not words[end, n]:
                break
            score = best[end - n] + (n + 1) * autonomy[words[end, n]] + gains[end]
            if score > best[end + 1]:
                best[end + 1], chosen[end] = score, n
    end = len(words) - 1
    while end >= 0:
        before = end - chosen[end] - 1
        place = 2 * int(before >= 0 and atoms.gaps[before] != END) + int(atoms.gaps[end] != END)
        counts[words[end, chosen[end]], place] += repeats[end]
        end = before
