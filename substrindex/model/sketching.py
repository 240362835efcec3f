"""Chooses the strings that a model sketches, and sketches them."""

from typing import NamedTuple

import numpy as np

from substrindex.arrays import Ints
from substrindex.embedding.sketches import Sketches, hashes_of, sketch
from substrindex.embedding.spelling import Speller
from substrindex.model.vocabulary import Vocabulary
from substrindex.query.stored_text import StoredText
from substrindex.query.stored_view import StoredView
from substrindex.runtime.workers import Workers, slices
from substrindex.suffixes.groups import NO_GROUP
from substrindex.suffixes.tree import search_all
from substrindex.words.wholeness import LOOSE_LEFT

_BLOCK = 1 << 13
_UNLIKELY_WORTH = 0.1
"""What an occurrence counts of a fragment, or of a phrase that begins with a function word."""


class Chosen(NamedTuple):
    """In the order of the hashes."""

    hashes: Ints
    groups: Ints
    starts: Ints
    lengths: Ints


def choose_sketched(text: StoredText, vocabulary: Vocabulary, min_count: int, room: int) -> Chosen:
    """The phrases that a user is likeliest to ask for, each with its group's representative."""
    phrases = text.phrases
    worth = np.where((phrases.edges & LOOSE_LEFT > 0) | (phrases.wholeness == 0), _UNLIKELY_WORTH, 1)
    groups = np.argsort(-worth * text.groups.counts, kind="stable")[: room + len(vocabulary.groups)]
    groups = groups[text.groups.counts[groups] >= min_count]
    starts, lengths = text.phrase_starts(groups).astype(np.int64), phrases.lengths[groups].astype(np.int64)
    longest = text.groups.lengths[groups]
    is_wanted = np.column_stack([np.ones(len(groups), bool), longest > lengths]).ravel()
    starts = np.column_stack([starts, starts - phrases.offsets[groups]]).ravel()[is_wanted]
    lengths = np.column_stack([lengths, np.minimum(longest, text.tree.max_length)]).ravel()[is_wanted]

    groups = search_all(text.tree, text.tree.text, starts, starts + lengths)[1]
    hashes = hashes_of(Speller(text.tree.text, text.alphabet)(starts, lengths))
    is_held = np.isin(hashes, hashes_of(text.spellings_of(vocabulary.strings)))
    rows = np.flatnonzero((groups != NO_GROUP) & ~is_held)[:room]
    distinct, firsts = np.unique(hashes[rows], return_index=True)
    return Chosen(distinct, groups[rows[firsts]], starts[rows[firsts]], lengths[rows[firsts]])


def sketch_view(view: StoredView, chosen: Chosen, workers: Workers) -> Sketches:
    """Against what the spelling predicts, which is nearly all of a composed vector."""
    speller, spelling = Speller(view.text.tree.text, view.text.alphabet), view.embedding.spelling

    def of_block(block: slice) -> Sketches:
        groups = chosen.groups[block]
        vectors = view.stored_vectors(groups)
        spelled = speller(chosen.starts[block], chosen.lengths[block])
        composed = spelling.predict(spelled, 1) if spelling and len(groups) else vectors
        return sketch(vectors, composed, view.labels[groups])

    blocks = workers.map(None, of_block, slices(len(chosen.groups), _BLOCK) or [slice(0, 0)])
    return Sketches._make(map(np.concatenate, zip(*blocks, strict=True)))
