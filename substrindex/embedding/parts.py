"""Divides the text into the parts that serve as contexts: sentences, passages or documents."""

import numpy as np

from substrindex.arrays import Ints, frozen
from substrindex.corpus.kinds import sentence_ends
from substrindex.embedding.contexts import PART_STRIDE
from substrindex.embedding.recipes import Recipe
from substrindex.runtime.workers import slices

_SHORTEST_PASSAGE, _LONGEST_PASSAGE = 256, 4096
_BLOCK = 1 << 22


def divide(recipe: Recipe, text: Ints, kinds: Ints, documents: Ints) -> Ints:
    """Where each of the recipe's parts starts, then the length of the text."""
    sources = {context.source for context in recipe.contexts}
    if "sentences" in sources:
        return frozen(_sentence_starts(text, kinds))
    if "passages" in sources:
        return frozen(_passage_starts(documents))
    return frozen(documents if "documents" in sources else documents[[0, -1]])


def index_parts(parts: Ints) -> Ints:
    """The part that holds every PART_STRIDE-th position."""
    return frozen(np.maximum(np.searchsorted(parts, np.arange(0, parts[-1], PART_STRIDE), "right") - 1, 0))


def _sentence_starts(text: Ints, kinds: Ints) -> Ints:
    starts = []
    for block in slices(len(text) - 1, _BLOCK):
        earlier = min(block.start, 1)
        ends = sentence_ends(kinds.take(text[block.start - earlier : block.stop + 1]))[earlier:]
        starts.append(np.flatnonzero(ends) + block.start + 1)
    return np.concatenate([*starts, [len(text)]])


def _passage_starts(documents: Ints) -> Ints:
    """Documents, with short ones joined and long ones cut, so that one big file and a file of titles both work."""
    starts = documents[:-1][np.diff(documents[:-1] // _SHORTEST_PASSAGE, prepend=-1) > 0]
    lengths = np.diff(starts, append=documents[-1])
    pieces = -(-lengths // _LONGEST_PASSAGE)
    owner = np.repeat(np.arange(len(starts)), pieces)
    place = np.arange(len(owner)) - (np.cumsum(pieces) - pieces)[owner]
    return np.append(starts[owner] + place * lengths[owner] // pieces[owner], documents[-1])
