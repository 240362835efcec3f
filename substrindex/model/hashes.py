"""Takes the hashes of rare strings out of the word model and the spelling model. A guess can be tested against one."""

from dataclasses import replace

import numpy as np

from substrindex.arrays import Array, Ints, frozen
from substrindex.embedding.pieces import known_pieces, pieces_of
from substrindex.embedding.projection import SpellingModel
from substrindex.embedding.spelling import Speller
from substrindex.query.stored_text import StoredText
from substrindex.runtime.kernels import compiled, kernel
from substrindex.runtime.workers import slices
from substrindex.words.atoms import END, NOTHING_RESERVED, Atoms, atoms_of
from substrindex.words.blocks import blocks_of, points_of_symbols
from substrindex.words.hashes import hash_table, mix, probe
from substrindex.words.model import WordModel
from substrindex.words.sequence import RARE_WORD
from substrindex.words.wholeness import WHOLE

_BLOCK = 1 << 14


def frequent_words(model: WordModel, text: StoredText, min_count: int) -> WordModel:
    """The model, less the words and the reserved words that the text has fewer times than this."""
    of_table, of_reserved = np.zeros(len(model.table), np.int64), np.zeros(len(model.reserved), np.int64)
    point_of = points_of_symbols(text.alphabet)
    for block in blocks_of(text.tree.text, text.kinds):
        points = point_of.take(text.tree.text[block])
        compiled(_count_runs)(model.table, atoms_of(points, model.reserved), -1, of_table)
        compiled(_count_runs)(model.reserved, atoms_of(points, NOTHING_RESERVED), 1, of_reserved)
    table, reserved = model.table[of_table >= min_count], model.reserved[of_reserved >= min_count]
    is_kept = np.zeros((len(model.weights.entries), 1), bool)
    is_kept[0] = is_kept[table[:, 1]] = True
    entries, spelling = model.weights.entries, model.weights.spelling
    weights = model.weights._replace(entries=entries * is_kept, spelling=spelling * is_kept[: len(spelling)])
    return WordModel(hash_table(*table.T), weights, hash_table(*reserved.T))


@kernel()
def _count_runs(table: Ints, atoms: Atoms, direction: int, counts: Ints) -> None:
    """How often each row's atoms occur. Its hash takes them in this direction, and all its beginnings are rows too."""
    for first in range(len(atoms.hashes)):
        at, value = first, 0
        while 0 <= at < len(atoms.hashes):
            value = mix(value, atoms.hashes[at])
            row = probe(table, value)
            if not table[row, 1]:
                break
            counts[row] += 1
            at += direction
            if direction < 0 and atoms.gaps[at] == END:
                break


def piece_counts(spelling: SpellingModel, text: StoredText) -> Array:
    """For each piece a count that the text has it at least: in its words together, or in one phrase."""
    speller, words = Speller(text.tree.text, text.alphabet), text.words
    numbers = np.flatnonzero((np.arange(len(words.counts)) > RARE_WORD) & (words.examples[:, 1] > 0))
    groups = np.flatnonzero(text.phrases.wholeness > WHOLE / 2)

    def tally(gather: np.ufunc, starts: Ints, lengths: Ints, counts: Ints) -> Ints:
        totals = np.zeros(len(spelling.vectors), np.int64)
        for block in slices(len(starts), _BLOCK):
            pieces = pieces_of(speller(starts[block], lengths[block]), spelling.longest_inner)
            bounds, columns, _ = known_pieces(pieces, spelling.table)
            gather.at(totals, columns, counts[block].astype(np.int64).repeat(np.diff(bounds)))
        return totals

    least: Array = np.maximum(
        tally(np.add, words.examples[numbers, 0], words.examples[numbers, 1], words.counts[numbers]),
        tally(np.maximum, text.phrase_starts(groups), text.phrases.lengths[groups], text.groups.counts[groups]),
    )
    return least


def only_pieces(spelling: SpellingModel, kept: Ints) -> SpellingModel:
    hashes = np.zeros(len(spelling.vectors) + 1, np.int64)
    hashes[spelling.table[:, 1]] = spelling.table[:, 0]
    return replace(spelling, table=hash_table(hashes[1:][kept]), vectors=frozen(spelling.vectors[kept]))
