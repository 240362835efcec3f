"""The context matrix X: what stands around the occurrences of strings, counted and then weighted."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from substrindex.arrays import Floats, Ints, bounds_of, frozen
from substrindex.corpus.alphabet import BORDER
from substrindex.embedding.recipes import Context
from substrindex.embedding.sparse import Rows
from substrindex.runtime.kernels import fastest, kernel, prefetch, unsigned
from substrindex.suffixes.groups import Ranges
from substrindex.suffixes.tree import spread
from substrindex.words.sequence import RARE_WORD, WordSequence, words_before

SOURCE, LEFT, RIGHT, NEAREST, FARTHEST, START, WIDTH, EXPLAINS = range(8)
"""The columns of a layout, which has one row for each block of X. Symbols past WIDTH share its last column, and
words that of RARE_WORD."""
SYMBOLS, WORDS, PARTS = _SOURCES = range(3)
PART_STRIDE = 256


class Surroundings(NamedTuple):
    text: Ints
    suffixes: Ints
    words: WordSequence
    parts: Ints
    """Where each sentence, passage or document starts, then the length of the text."""
    part_at: Ints
    """The part that holds every PART_STRIDE-th position."""


def column_layout(contexts: Sequence[Context], symbols: int, words: int, parts: int) -> Ints:
    sources = [{"symbols": SYMBOLS, "words": WORDS}.get(context.source, PARTS) for context in contexts]
    widths = np.array([symbols, words, parts])[sources]
    rows = zip(sources, contexts, bounds_of(widths), widths, strict=False)
    return frozen(
        np.array([(s, c.left, c.right, c.nearest, c.farthest, at, n, c.explains) for s, c, at, n in rows], np.int64)
    )


def width_of(layout: Ints) -> int:
    return int(layout[-1, START] + layout[-1, WIDTH])


@lru_cache(64)
def _checked_sizes(layout: bytes) -> tuple[int, int]:
    """The most that one occurrence adds to a row, and the width of a row.

    The tallying loops check no index, and a layout may come from a file.
    """
    each = start = 0
    for _, left, right, nearest, farthest, first, width, _ in np.frombuffer(layout, np.int64).reshape(-1, 8).tolist():
        if not ({left, right} <= {0, 1} and 1 <= nearest <= farthest <= 64 and first == start and 0 < width < 2**31):
            raise IndexError("the layout of the contexts is broken")
        each += max(left + right, 1) * (farthest - nearest + 1)
        start += width
    return each, start


def count_contexts(around: Surroundings, layout: Ints, strings: Ranges, occurrences: int) -> Rows:
    """Count over at most so many evenly spread occurrences of each string.

    With b blocks in the layout, block j of string i is row `i * b + j`.
    """
    if layout.shape[1:] != (8,) or not len(layout):
        raise IndexError("the layout of the contexts is broken")
    each, width = _checked_sizes(layout.astype(np.int64, copy=False).tobytes())
    taken = np.empty(len(strings.counts), np.int64)
    total, most, room = fastest(_take, 3 * len(taken))(strings.counts, occurrences, each, width, taken)
    counted = Rows(np.zeros(len(taken) * len(layout) + 1, np.int64), np.empty(room, np.int32), np.empty(room, np.int32))
    places, tally = np.empty((2 * len(_SOURCES), most), np.int64), np.zeros(width, np.int32)
    used = fastest(_count, 2 * each * total)(around, layout, strings, taken, places, places.ravel(), tally, counted)
    return Rows(counted.bounds, counted.columns[:used], counted.values[:used])


@kernel()
def _take(counts: Ints, occurrences: int, each: int, width: int, taken: Ints) -> tuple[int, int, int]:
    """Note how many occurrences of each string to read. Returns their sum, their maximum, and room for the rows."""
    total, most, room = 0, 0, 1
    for row in range(len(counts)):
        taken[row] = count = min(max(counts[row], 0), occurrences)
        total, most, room = total + count, max(most, count), room + min(count * each, width)
    return total, most, room


@kernel()
def _count(
    around: Surroundings, layout: Ints, strings: Ranges, taken: Ints, places: Ints, flat: Ints, tally: Ints, out: Rows
) -> int:
    """`flat` is `places` in one dimension: a memoryview, which stands for it when interpreted, has no rows."""
    used = sources = 0
    for block in range(len(layout)):
        sources |= 1 << layout[block, SOURCE]
    for row in range(len(taken)):
        _locate(around, sources, strings, row, taken[row], places)
        for block in range(len(layout)):
            source = layout[block, SOURCE]
            for side in range(2):
                sample = flat[(2 * source + side) * places.shape[1] :][: taken[row] if source != PARTS else 0]
                if layout[block, LEFT + side] and source == SYMBOLS:
                    used = _tally(around.text, sample, 2 * side - 1, layout, block, tally, out.columns, used)
                elif layout[block, LEFT + side]:
                    used = _tally(around.words.numbers, sample, 2 * side - 1, layout, block, tally, out.columns, used)
            for i in range(taken[row] if source == PARTS else 0):
                part = min(max(places[2 * PARTS, i], 0), layout[block, WIDTH] - 1)
                used = _note(layout[block, START] + part, tally, out.columns, used)
            _flush(tally, out, out.bounds[row * len(layout) + block], used)
            out.bounds[row * len(layout) + block + 1] = used
    return used


@kernel(inline=True, checked=False)
def _flush(tally: Ints, out: Rows, start: int, end: int) -> None:
    for i in range(start, end):
        column = unsigned(out.columns[unsigned(i)])
        out.values[unsigned(i)], tally[column] = tally[column], 0


@kernel(inline=True)
def _locate(around: Surroundings, sources: int, strings: Ranges, row: int, taken: int, places: Ints) -> None:
    """For each occurrence: the symbol and the word just left and right of it, and its part.

    Each loop fetches what the next needs, so that the cache misses of all the occurrences overlap.
    """
    length = strings.lengths[row]
    for i in range(taken):
        position = spread(around.suffixes, strings.firsts[row], strings.counts[row], taken, i)
        places[2 * SYMBOLS, i], places[2 * SYMBOLS + 1, i] = position - 1, position + length
        prefetch(around.text, position - 2)
        prefetch(around.text, position + length + 2)
        if sources >> WORDS & 1:
            prefetch(around.words.ranks, position)
    for i in range(taken if sources >> WORDS & 1 else 0):
        start, end = places[2 * SYMBOLS, i] + 1, places[2 * SYMBOLS + 1, i]
        places[2 * WORDS, i] = words_before(around.words, start) - 1
        places[2 * WORDS + 1, i] = words_before(around.words, end)
        prefetch(around.words.numbers, places[2 * WORDS, i])
    for i in range(taken if sources >> PARTS & 1 else 0):
        part = around.part_at[(places[2 * SYMBOLS, i] + 1) // PART_STRIDE]
        while around.parts[part + 1] <= places[2 * SYMBOLS, i] + 1:
            part += 1
        places[2 * PARTS, i] = part


@kernel(inline=True, checked=False)
def _tally(
    sequence: Ints, sample: Ints, direction: int, layout: Ints, block: int, tally: Ints, columns: Ints, used: int
) -> int:
    start, last = layout[block, START], layout[block, WIDTH] - 1
    rare = RARE_WORD if layout[block, SOURCE] == WORDS else last
    nearest, farthest = layout[block, NEAREST], layout[block, FARTHEST]
    for place in sample:
        for distance in range(farthest):
            number = sequence[unsigned(min(max(place + distance * direction, 0), len(sequence) - 1))]
            if distance + 1 >= nearest:
                used = _note(start + (number if 0 <= number <= last else min(rare, last)), tally, columns, used)
            if number == BORDER:
                break
    return used


@kernel(inline=True, checked=False)
def _note(column: int, tally: Ints, columns: Ints, used: int) -> int:
    """Count a column, and list it if it is new. A branch here would be mispredicted."""
    before = tally[unsigned(column)]
    columns[unsigned(used)], tally[unsigned(column)] = column, before + 1
    return used + int(before == 0)


def raw_rows(counted: Rows, layout: Ints) -> Rows:
    """The paper's X: counts of symbols, and 0 or 1 for sentences and documents."""
    binary = layout[0, SOURCE] == PARTS
    values = np.ones(len(counted.values), np.float32) if binary else counted.values.astype(np.float32)
    return Rows(counted.bounds[:: len(layout)].copy(), counted.columns, values)


def column_shares(counted: Iterable[Rows], layout: Ints) -> Floats:
    """Each column's share of its block's counts."""
    totals = np.ones(width_of(layout))
    for part in counted:
        np.add.at(totals, part.columns, part.values.astype(np.float64))
    shares: Floats = (totals / np.repeat(np.add.reduceat(totals, layout[:, START]), layout[:, WIDTH])).astype(
        np.float32
    )
    return frozen(shares)


def weighted_rows(counted: Rows, rarities: Floats, block_weights: Floats) -> Rows:
    """sqrt(count * rarity), with each block scaled to the length of its weight."""
    squares = rarities.take(counted.columns)
    np.multiply(squares, counted.values, out=squares, dtype=np.float32, casting="unsafe")
    fastest(_scale_blocks, 2 * len(squares))(counted.bounds, block_weights, squares)
    return Rows(counted.bounds[:: len(block_weights)].copy(), counted.columns, np.sqrt(squares, out=squares))


@kernel(checked=False)
def _scale_blocks(bounds: Ints, block_weights: Floats, squares: Floats) -> None:
    for run in range(len(bounds) - 1):
        block, weight = squares[bounds[run] : bounds[run + 1]], block_weights[run % len(block_weights)]
        total = np.float32(1e-30)
        for square in block:
            total += square
        for i in range(len(block)):
            block[i] *= weight * weight / total
