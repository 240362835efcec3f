"""The phrases of many texts, found in one pass over them all. Each text gets the answer that it would get alone."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from substrindex.arrays import Ints, bounds_of
from substrindex.query.batches import side_by_side
from substrindex.query.records import Phrase
from substrindex.query.stored_view import StoredView
from substrindex.query.text.annotation import phrases_at, read
from substrindex.query.text.segmentation import blocks_of as blocks_of


class AnnotatedBlock(NamedTuple):
    """The phrases of consecutive texts. Those of text i are the rows from `bounds[i]` to `bounds[i + 1]`."""

    texts: list[str]
    bounds: Ints
    starts: Ints
    ends: Ints
    """Offsets into the phrase's own text."""
    clusters: list[Ints]
    """In each view."""


def annotate_block(views: Sequence[StoredView], texts: list[str]) -> AnnotatedBlock:
    reading = read(views[0].text, "\n".join(texts))  # No phrase reaches over a line break.
    starts, ends = reading.offsets()
    offsets = bounds_of(np.fromiter(map(len, texts), np.int64, len(texts)) + 1)
    bounds = np.searchsorted(starts, offsets)
    shifts = np.repeat(offsets[:-1], np.diff(bounds))
    return AnnotatedBlock(
        texts, bounds, starts - shifts, ends - shifts, [view.clusters_of(reading.batch) for view in views]
    )


def annotate_many(view: StoredView, texts: list[str], clusters: int | None) -> Iterator[list[Phrase]]:
    """The file is read at once. Each list is made when its turn comes, to spare the garbage collector."""
    view.checked_cut(clusters)
    blocks = side_by_side(partial(annotate_block, [view]), blocks_of(texts))
    classes = [view.coarsened(block.clusters[0], clusters) for block in blocks]
    return (
        phrases_at(text, block.starts[first:last], block.ends[first:last], ids[first:last])
        for block, ids in zip(blocks, classes, strict=True)
        for text, (first, last) in zip(block.texts, pairwise(block.bounds.tolist()), strict=True)
    )
