"""The phrases of a running text, and their classes."""

import re
from itertools import repeat
from typing import NamedTuple

import numpy as np

from substrindex.arrays import Floats, Ints, frozen, positions_within
from substrindex.corpus.kinds import BLANK, SCRIPT, point_kinds
from substrindex.embedding.pieces import Spellings
from substrindex.query.records import Phrase
from substrindex.query.stored_text import StoredText
from substrindex.query.stored_view import Batch, StoredView, search_strings
from substrindex.query.text.segmentation import split_text
from substrindex.runtime.kernels import fastest, kernel
from substrindex.suffixes.groups import NO_GROUP, Ranges
from substrindex.suffixes.tree import GROUP, ROOT, Tree, search_all, step
from substrindex.words.model import WordModel
from substrindex.words.wholeness import LOOSE_LEFT, LOOSE_RIGHT, WHOLE

_TOKEN = re.compile(r"\S+")


class Wholes(NamedTuple):
    lengths: Ints
    edges: Ints
    wholeness: Floats


class Reading(NamedTuple):
    """A text as symbols. Symbol i came from `text[starts[i]:ends[i]]`."""

    symbols: Ints
    starts: Ints
    ends: Ints
    spans: Ints
    """The first symbol of each phrase (row 0), and the one after its last (row 1)."""
    batch: Batch
    """The phrases. Only those without a group have their suffix range filled in."""

    def offsets(self) -> tuple[Ints, Ints]:
        """Where each phrase starts and ends in the text."""
        return self.starts.take(self.spans[0]), self.ends.take(self.spans[1] - 1)


def read(stored: StoredText, text: str) -> Reading:
    model = stored.word_model
    return _read_words(stored, text) if model is None else _read_characters(stored, model, text)


def annotate(view: StoredView, text: str, clusters: int | None) -> list[Phrase]:
    reading = read(view.text, text)
    return phrases_at(text, *reading.offsets(), view.coarsened(view.clusters_of(reading.batch), clusters))


def phrases_at(text: str, starts: Ints, ends: Ints, clusters: Ints) -> list[Phrase]:
    spans = starts.tolist(), ends.tolist()
    strings = [text[start:end] for start, end in zip(*spans, strict=True)]
    # Phrase's own constructor is Python code, and would take as long as everything else together.
    return list(map(tuple.__new__, repeat(Phrase), zip(*spans, strings, clusters.tolist(), strict=True)))


def _read_words(stored: StoredText, text: str) -> Reading:
    offsets = np.array([token.span() for token in _TOKEN.finditer(text)], np.int64).reshape(-1, 2)
    batch = search_strings(stored, text.split())
    return Reading(batch.symbols, offsets[:, 0], offsets[:, 1], np.arange(len(offsets)) + np.arange(2)[:, None], batch)


def _read_characters(stored: StoredText, model: WordModel, text: str) -> Reading:
    points, word_ends, origins = split_text(model, stored.alphabet.normalization, text)
    if origins is None:
        gaps = np.arange(len(text) + 1)
        starts, ends = gaps[:-1], gaps[1:]
    else:
        starts, ends = origins[:-1], origins[np.searchsorted(origins, origins[:-1], "right")]
    symbols, kinds = frozen(stored.alphabet.symbols_of_points(points)), point_kinds(points).astype(np.uint8)
    table = np.empty((3, len(word_ends)), np.int64)
    size = fastest(_join_words, 20 * len(points))(stored.tree, wholes_of(stored), symbols, kinds, word_ends, table)
    spans, groups = table[:2, :size], table[2, :size]
    # Only the phrases without a group are searched for.
    ranges = Ranges(np.zeros(size, np.int64), np.zeros(size, np.int64), spans[1] - spans[0])
    (rare,) = (groups == NO_GROUP).nonzero()
    if len(rare):
        searched, groups[rare] = search_all(stored.tree, symbols, spans[0][rare], spans[1][rare])
        ranges.firsts[rare], ranges.counts[rare] = searched.firsts, searched.counts

    def spell(rows: Ints) -> Spellings:
        positions, bounds = positions_within(*spans[:, rows])
        return Spellings(points[positions], bounds)

    return Reading(symbols, starts, ends, spans, Batch(symbols, spans[0], ranges, groups, spell))


def wholes_of(stored: StoredText) -> Wholes:
    return Wholes(stored.phrases.lengths, stored.phrases.edges, stored.phrases.wholeness)


@kernel(inline=True)
def is_whole(wholes: Wholes, group: int, length: int) -> bool:
    if group == NO_GROUP or wholes.lengths[group] != length:
        return False
    return bool(wholes.wholeness[group] >= np.float32(WHOLE) and not wholes.edges[group] & (LOOSE_LEFT | LOOSE_RIGHT))


@kernel()
def _join_words(tree: Tree, wholes: Wholes, symbols: Ints, kinds: Ints, ends: Ints, out: Ints) -> int:
    """From left to right, the longest run of words that is a whole phrase, or else one word.

    `out` gets the start, end and group of each that is not blank.
    """
    word = size = 0
    while word < len(ends):
        start = ends[word - 1] if word else 0
        last, group, later, slot = word, NO_GROUP, word, ROOT
        is_blank = kinds[start] & SCRIPT == BLANK and ends[word] == start + 1
        for position in range(start, start if is_blank else min(len(symbols), start + tree.max_length)):
            slot = step(tree, slot, position - start, symbols[position])
            if slot == ROOT:
                break
            if position + 1 == ends[later]:
                if later == word or is_whole(wholes, tree.slots[slot, GROUP], position + 1 - start):
                    last, group = later, tree.slots[slot, GROUP]
                later += 1
        if not is_blank:
            out[0, size], out[1, size], out[2, size] = start, ends[last], group
            size += 1
        word = last + 1
    return size
