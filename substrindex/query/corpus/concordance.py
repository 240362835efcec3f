"""A string's occurrences in their contexts."""

import numpy as np

from substrindex.arrays import Ints
from substrindex.query.records import Occurrence
from substrindex.query.stored_text import Match, StoredText

_ENOUGH_A_LINE, _ENOUGH_IN_ALL = 200, 5000
"""Putting occurrences in corpus order means sorting them, so a range of several times as many is thinned first."""


def concordance_of(text: StoredText, match: Match, limit: int | None, width: int) -> list[Occurrence]:
    if not match.size:
        return []
    starts = _even_sample(text.positions(match.first, match.size), limit).astype(np.int64)
    ends = starts + match.length
    documents, lows, highs = text.windows(starts, ends, width)
    string = text.decode(int(starts[0]), int(ends[0])) if len(starts) else ""
    offsets = starts - text.documents[documents]
    lines = text.decode_all(lows, starts), text.decode_all(ends, highs), documents.tolist(), offsets.tolist()
    return [
        Occurrence(before, string, after, document, text.titles[document], text.ids[document], offset)
        for before, after, document, offset in zip(*lines, strict=True)
    ]


def _even_sample(positions: Ints, limit: int | None) -> Ints:
    if limit is None or limit >= len(positions):
        return np.sort(positions)
    enough = max(_ENOUGH_A_LINE * limit, _ENOUGH_IN_ALL)
    ordered = np.sort(positions[:: max(len(positions) // enough, 1)])
    sample: Ints = ordered[np.arange(limit) * len(ordered) // max(limit, 1)]
    return sample
