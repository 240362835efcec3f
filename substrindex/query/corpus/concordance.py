"""Stretches of the text in their contexts."""

from typing import NamedTuple

import numpy as np

from substrindex.arguments import one_of, whole_number
from substrindex.arrays import Array, Ints
from substrindex.corpus.alphabet import BORDER
from substrindex.errors import OptionError
from substrindex.query.checks import as_limit
from substrindex.query.corpus.attributes import attributes_at
from substrindex.query.corpus.documents import documents_of, offsets_of, sources_of
from substrindex.query.corpus.memos import remembered
from substrindex.query.corpus.records import Listing
from substrindex.query.records import Occurrence
from substrindex.query.stored_text import StoredText

SORTS = ("left", "right")
SORTED_SYMBOLS = 32
"""Lines whose contexts agree in so many symbols stay in corpus order."""

_ENOUGH_A_LINE, _ENOUGH_IN_ALL = 200, 5000
"""Putting occurrences in corpus order means sorting them, so a range of several times as many is thinned first."""
_SORTED_AT_ONCE = 2000
_NEAR = {"char": 20, "word": 8}


class Layout(NamedTuple):
    """Which lines are wanted, in what order and how wide."""

    limit: int | None
    width: int
    sort: str | None
    start: int | None
    near: str | None
    within: int | None

    def checked(self) -> "Layout":
        if self.sort is not None:
            one_of(self.sort, "--sort", SORTS)
        if self.within is not None and self.near is None:
            raise OptionError("--within says how near a second string stands; name that with --near")
        return self._replace(
            limit=as_limit(self.limit, "limit"),
            width=whole_number(self.width, "width", 0),
            start=as_limit(self.start, "--start"),
            within=as_limit(self.within, "--within"),
        )


def string_lines(text: StoredText, positions: Ints, length: int, layout: Layout) -> Listing[Occurrence]:
    total = len(positions)
    if layout.limit is not None and (layout.sort, layout.start, layout.near) == (None, None, None):
        positions = positions[:: max(total // max(_ENOUGH_A_LINE * layout.limit, _ENOUGH_IN_ALL), 1)]
    starts = np.sort(positions)
    lines = lines_of(text, starts, starts + length, layout)
    return lines if layout.near is not None else Listing(lines, total, total)


def lines_of(text: StoredText, starts: Ints, ends: Ints, layout: Layout) -> Listing[Occurrence]:
    """For stretches in corpus order. With no `sort` or `start`, a limit takes an even sample."""
    if layout.near is not None:
        is_near = _is_near(text, starts, ends, layout.near, layout.within)
        starts, ends = starts[is_near], ends[is_near]
    total, low = len(starts), min(layout.start or 0, len(starts))
    high = total if layout.limit is None else min(low + layout.limit, total)
    if layout.sort:
        edges, step = (starts - 1, -1) if layout.sort == "left" else (ends, 1)
        rows = _page(text, edges, step, np.arange(total), low, high, 0)
    else:
        rows = np.arange(high) * total // max(high, 1) if layout.start is None else np.arange(low, high)
    return Listing(_occurrences(text, starts[rows], ends[rows], layout.width), total, total)


def _is_near(text: StoredText, starts: Ints, ends: Ints, string: str, within: int | None) -> Array:
    """Whether the string stands beside each stretch in its document, with at most `within` symbols between them."""
    match, within = text.find(string), _NEAR[text.settings.unit] if within is None else within
    if not match.size:
        return np.zeros(len(starts), bool)
    others = np.sort(text.positions(match.first, match.size))
    starts, ends, documents = starts.astype(others.dtype), ends.astype(others.dtype), documents_of(text, starts)
    before = others.take(others.searchsorted(starts - match.length, "right") - 1, mode="clip")
    after = others.take(others.searchsorted(ends), mode="clip")
    gaps_before, gaps_after = starts - before - match.length, after - ends
    is_before = (gaps_before >= 0) & (gaps_before <= within) & (before >= text.documents[documents])
    is_near: Array = is_before | (gaps_after >= 0) & (gaps_after <= within) & (after < text.documents[documents + 1])
    return is_near


def _page(text: StoredText, edges: Ints, step: int, rows: Ints, low: int, high: int, depth: int) -> Ints:
    """Items `low:high` of the rows in the order of their contexts, which agree in `depth` symbols.

    Only the rows that share a symbol with the page's first or last are looked at further, so a page costs no sort.
    """
    if low >= high or depth == SORTED_SYMBOLS:
        return rows[low:high]
    if len(rows) <= max(_SORTED_AT_ONCE, high - low):
        return _sorted(text, edges, step, rows, depth)[low:high]
    ranks = _spelling_ranks(text).take(text.tree.text.take(edges.take(rows) + step * depth))
    ends = np.cumsum(np.bincount(ranks))
    first, last = ends.searchsorted([low, high - 1], "right").tolist()
    pages = []
    for lowest, highest in [(first, first), (first + 1, last - 1), (last, last)][: 1 if first == last else 3]:
        if lowest <= highest:
            some, before = rows[(lowest <= ranks) & (ranks <= highest)], int(ends[lowest - 1]) if lowest else 0
            deeper = SORTED_SYMBOLS if highest == BORDER else depth + (lowest == highest)
            pages.append(_page(text, edges, step, some, max(low - before, 0), min(high - before, len(some)), deeper))
    return np.concatenate(pages)


def _sorted(text: StoredText, edges: Ints, step: int, rows: Ints, depth: int) -> Ints:
    at, keys = edges.take(rows) + step * depth, []
    for _ in range(depth, SORTED_SYMBOLS):
        keys.append(_spelling_ranks(text).take(text.tree.text.take(at)))
        at += step * (keys[-1] != BORDER)
    ordered: Ints = rows[np.lexsort(keys[::-1])]
    return ordered


@remembered
def _spelling_ranks(text: StoredText) -> Ints:
    """Each symbol's place in the order of code points, in which BORDER stays first."""
    order = np.array([symbol for _, symbol in text.sorted_spellings])
    return order.argsort().astype(np.min_scalar_type(len(order)))


def _occurrences(text: StoredText, starts: Ints, ends: Ints, width: int) -> list[Occurrence]:
    if not len(starts):
        return []
    starts, ends = np.array(list(map(text.originals.widened, starts.tolist(), ends.tolist())), np.int64).T
    documents, lows, highs = text.windows(starts, ends, width)
    numbers = documents.tolist()
    return list(
        map(
            Occurrence,
            text.shown_all(lows, starts),
            text.shown_all(starts, ends),
            text.shown_all(ends, highs),
            numbers,
            map(text.titles.__getitem__, numbers),
            map(text.ids.__getitem__, numbers),
            offsets_of(text, documents, starts).tolist(),
            *sources_of(text, documents, starts),
            attributes_at(text, documents),
        )
    )
