"""Fits the word model by EM: a unigram model of words by their places, with a spelling model beneath it."""

import numpy as np

from substrindex.arrays import Array, Ints, frozen
from substrindex.corpus.alphabet import Alphabet
from substrindex.runtime.kernels import compiled
from substrindex.runtime.workers import Workers
from substrindex.words import constants as chosen
from substrindex.words.atoms import END, Atoms, reserved_table
from substrindex.words.blocks import blocks_of, points_of_symbols
from substrindex.words.candidates import Candidates, first_counts, list_candidates
from substrindex.words.hashes import hash_table
from substrindex.words.lattice import PLACES, Tallies, Weights, add_counts, weigh
from substrindex.words.model import WordModel, room_for_lattice
from substrindex.words.sample import Sample, draw_sample

_STAGE = "Learning words"
_PARTS = 4
"""The sample's counts are summed in so many parts, however many threads there are."""
_WINDOW = 1 << 13
_ATOM_BYTES = 130


def fit_word_model(
    text: Ints,
    alphabet: Alphabet,
    kinds: Ints,
    reserved_words: list[str],
    workers: Workers,
    size: int = chosen.SAMPLE_ATOMS,
) -> WordModel:
    """On a sample of `size` atoms. `reserved_words` are normalised."""
    workers.progress(_STAGE, 0, chosen.ROUNDS)
    workers.space.require(_ATOM_BYTES * min(len(text), size), "learning words")
    reserved, blocks = reserved_table(reserved_words), blocks_of(text, kinds)
    sample = draw_sample(text, points_of_symbols(alphabet), blocks, reserved, size, workers)
    candidates = list_candidates(sample)
    frequencies = np.bincount(candidates.words[:, 0], minlength=np.count_nonzero(candidates.lengths <= 1)) + 0.5
    frequencies /= frequencies.sum()

    counts = first_counts(sample, candidates)
    tallies = Tallies(counts, np.zeros((len(frequencies), 4)), np.zeros((PLACES, chosen.LONGEST)))
    windows = _windows(sample.atoms)
    for done in range(chosen.ROUNDS):
        workers.progress(_STAGE, done, chosen.ROUNDS)
        weights, discounted = _maximise(tallies, candidates, frequencies)
        parts = [windows[part::_PARTS] for part in range(_PARTS)]
        expected = workers.map(None, _expect, parts, sample, candidates.words, weights, discounted)
        tallies = Tallies(*(np.sum(column, axis=0) for column in zip(*expected, strict=True)))
    return _pruned(_maximise(tallies, candidates, frequencies)[0], candidates, reserved)


def _windows(atoms: Atoms) -> list[slice]:
    ends = np.flatnonzero(atoms.gaps == END) + 1
    cuts = np.unique(
        [0, *ends[np.searchsorted(ends, np.arange(0, len(atoms.gaps), _WINDOW))], len(atoms.gaps)]
    ).tolist()
    return list(map(slice, cuts[:-1], cuts[1:]))


def _expect(windows: list[slice], sample: Sample, words: Ints, weights: Weights, discounted: Array) -> Tallies:
    tallies = Tallies(*(np.zeros(table.shape) for table in weights[:3]))
    room = room_for_lattice(max((window.stop - window.start for window in windows), default=0))
    for window in windows:
        atoms, lattice = Atoms(*(column[window] for column in sample.atoms)), room._replace(words=words[window])
        compiled(weigh)(weights, atoms, len(atoms.gaps), lattice)
        compiled(add_counts)(atoms, lattice, sample.repeats[window], discounted, tallies)
    return tallies


def _maximise(tallies: Tallies, candidates: Candidates, frequencies: Array) -> tuple[Weights, Array]:
    """The weights that these counts give, and the share of each entry's count that goes to the spelling model."""
    counts = tallies.entries @ np.ones(PLACES)
    words = np.flatnonzero(counts[1:] > chosen.DISCOUNT) + 1
    discounted = np.ones(len(counts))
    discounted[words] = chosen.DISCOUNT / counts[words]

    at_places = np.ones(len(counts)) @ tallies.entries + 1
    total = at_places.sum()
    # A word's chance is conditional on whether it begins its run, and includes whether it ends it.
    given = np.repeat(at_places.reshape(2, 2).sum(axis=1), 2)
    kept = counts[words] - chosen.DISCOUNT
    favour = (1 + kept / total / chosen.FREQUENT_RATE) ** chosen.FREQUENT_POWER
    favour *= np.exp(-_collocation_costs(words, counts, candidates))
    places = tallies.entries[words] + chosen.PLACE_DOUBT * at_places / total
    entries = np.zeros(tallies.entries.shape)
    entries[words] = (kept * favour / (counts[words] + chosen.PLACE_DOUBT))[:, None] * places / given

    spelling = tallies.spelling + chosen.SPELLING_DOUBT * frequencies[:, None]
    lengths = tallies.lengths + 0.4 ** np.arange(chosen.LONGEST)
    lengths *= ((discounted @ tallies.entries + 1) / given / lengths.sum(axis=1))[:, None]
    gaps = np.exp(np.append(np.subtract(chosen.CUT_GAINS, chosen.WORD_COST), 0))
    weights = Weights(entries, spelling / spelling.sum(axis=0), lengths, _size_weights(), gaps)
    return Weights(*map(frozen, weights)), discounted


def _size_weights() -> Array:
    sizes = np.arange(chosen.LARGEST + 1)
    excess = np.maximum(sizes - chosen.SYLLABLE, 0) * np.maximum(sizes - chosen.FREE_SIZE, 0) / chosen.SYLLABLE**2
    weights: Array = np.exp(-np.minimum(chosen.SIZE_COST * excess, chosen.MOST_SIZE_COST))
    return weights


def _collocation_costs(words: Ints, counts: Array, candidates: Candidates) -> Array:
    total, own = counts.sum(), counts[words]
    information = np.full(len(words), np.inf)
    for cut in range(1, chosen.LONGEST):
        rows = slice(np.searchsorted(candidates.lengths[words], cut, "right"), None)
        left, right = (counts[part] + own[rows] for part in candidates.parts(words[rows], cut))
        information[rows] = np.minimum(information[rows], np.log(own[rows] * total / (left * right)))
    looseness = np.clip(chosen.LOOSE_INFORMATION - information, 0, chosen.MOST_LOOSENESS)
    costs: Array = chosen.LOOSE_COST * looseness * own / (own + chosen.LOOSE_RATE * total)
    return costs


def _pruned(weights: Weights, candidates: Candidates, reserved: Ints) -> WordModel:
    """Only the atoms, the words, and the endings by which words are found."""
    is_kept = (candidates.lengths <= 1) | (weights.entries[:, 0] > 0)
    words = np.flatnonzero(is_kept)[1:]
    endings = candidates.words[candidates.ends[words]]
    is_kept[endings[np.arange(chosen.LONGEST) < candidates.lengths[words, None]]] = True
    entries = frozen(weights.entries[is_kept])
    return WordModel(hash_table(candidates.hashes[is_kept][1:]), weights._replace(entries=entries), reserved)
