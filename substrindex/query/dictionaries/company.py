"""The words that stand around each string, counted exactly.

A stored vector is coarse, and a rare string's is mostly its spelling. りんご and 林檎 share no character, but they
share rare company such as 青森の, which only the counts show.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from substrindex.arrays import Floats, Ints, bounds_of
from substrindex.query.batches import side_by_side
from substrindex.query.dictionaries.candidates import Candidates
from substrindex.query.dictionaries.occurrences import are_whole
from substrindex.query.stored_text import StoredText
from substrindex.runtime.kernels import fastest, kernel, unsigned
from substrindex.runtime.workers import slices
from substrindex.words.sequence import words_before

_OCCURRENCES = 256
_ALL_OCCURRENCES = 1_000_000
_ALL_MEETINGS = 120_000_000
"""With the last, this bounds the time on a corpus of any size."""
_BITS = 21
_MOST_SHARING = 400
"""A context of more strings than this says little."""
_BLOCK = 2048


class Sparse(NamedTuple):
    bounds: Ints
    columns: Ints
    values: Floats


class Company(NamedTuple):
    by_string: Sparse
    """Unit rows of positive mutual information."""
    by_context: Sparse
    whole: Floats
    """The share of each string's occurrences that are not inside other words."""


def company_of(text: StoredText, found: Candidates) -> Company:
    reaching = np.bincount(np.minimum(found.counts, _OCCURRENCES))[::-1].cumsum()[-2::-1]
    most = max(int(np.searchsorted(reaching.cumsum(), _ALL_OCCURRENCES)), 1) + 1
    parts = side_by_side(lambda block: _counted(text, found.select(block), most), slices(len(found.counts), _BLOCK))
    lengths, contexts, counts, whole = map(np.concatenate, zip(*parts, strict=True))
    rows = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
    shares = np.bincount(contexts, counts, 1 << _BITS).astype(np.float32) ** 0.75
    totals = (np.bincount(rows, counts, len(lengths)) / shares.sum()).astype(np.float32)
    sharing = np.bincount(contexts, minlength=1 << _BITS)
    sizes = np.bincount(sharing)[: _MOST_SHARING + 1]
    widest = np.searchsorted((sizes * np.arange(len(sizes)) ** 2).cumsum(), _ALL_MEETINGS)
    kept = np.flatnonzero(((sharing > 1) & (sharing < widest))[contexts])
    rows, contexts, counts = rows[kept], contexts[kept], counts[kept]
    values = np.maximum(np.log(counts / (totals[rows] * shares[contexts])), 0) * np.log1p(counts)
    values /= np.sqrt(np.bincount(rows, values**2, len(lengths)) + 1e-9).astype(np.float32)[rows]
    bounds = bounds_of(np.bincount(rows, minlength=len(lengths)))
    turned = csr_array((values, contexts, bounds.astype(np.int32)), (len(lengths), 1 << _BITS)).tocsc()
    return Company(Sparse(bounds, contexts, values), Sparse(turned.indptr, turned.indices, turned.data), whole)


def _counted(text: StoredText, found: Candidates, most: int) -> tuple[Ints, Ints, Floats, Floats]:
    """How many contexts each string has, which they are, their counts, and each string's share of whole occurrences."""
    counts = found.counts.astype(np.int64)
    taken = np.minimum(counts, most)
    rows = np.repeat(np.arange(len(taken)), taken)
    steps = 2 * (np.arange(len(rows)) - bounds_of(taken)[rows]) + 1
    starts = text.tree.suffixes[found.firsts[rows] + steps * counts[rows] // (2 * taken[rows])].astype(np.int64)
    is_whole = are_whole(text, starts, found.lengths[rows])
    rows, starts, sequence = rows[is_whole], starts[is_whole], text.words.sequence
    first, end = (words_before(sequence, at) for at in (starts, starts + found.lengths[rows]))
    before = [sequence.numbers.take(first - step, mode="clip").astype(np.uint32) for step in range(1, 5)]
    after = [sequence.numbers.take(end + step, mode="clip").astype(np.uint32) for step in range(4)]
    contexts = [
        _hashed(1, before[0]),
        _hashed(2, after[0]),
        _hashed(3, before[0], before[1]),
        _hashed(4, after[0], after[1]),
        _hashed(5, before[0], after[0]),
        *(_hashed(6, word) for word in before[1:] + after[1:]),
    ]
    cells, times = np.unique(np.stack(contexts) | rows.astype(np.uint32) << _BITS, return_counts=True)
    whole = (np.bincount(rows, minlength=len(taken)) / taken).astype(np.float32)
    columns = (cells & (1 << _BITS) - 1).astype(np.int32)
    return np.bincount(cells >> _BITS, minlength=len(taken)), columns, times.astype(np.float32), whole


def _hashed(kind: int, *words: Ints) -> Ints:
    value: Ints = np.full(1, kind * 0x3C6EF372 % 2**32, np.uint32)
    for word in words:
        value = ((value ^ value >> 15) + word) * np.uint32(0x9E3779B1)
    return value >> 32 - _BITS


class Nearest(NamedTuple):
    """A row a string, nearest first. A short row ends in -1 with the cosine 0."""

    rows: Ints
    cosines: Floats

    @staticmethod
    def empty(height: int, width: int) -> "Nearest":
        return Nearest(np.full((height, width), -1, np.int64), np.zeros((height, width), np.float32))


@kernel(inline=True)
def admit(nearest: Nearest, row: int, other: int, cosine: float) -> None:
    at = nearest.rows.shape[1] - 1
    if cosine > nearest.cosines[row, at]:
        while at and nearest.cosines[row, at - 1] < cosine:
            nearest.cosines[row, at], nearest.rows[row, at] = nearest.cosines[row, at - 1], nearest.rows[row, at - 1]
            at -= 1
        nearest.cosines[row, at], nearest.rows[row, at] = cosine, other


FIRST, LAST, SHORTEST, LONGEST, IS_KANA = range(5)
"""The shape of a string's reading: its first and last kana, or 0 where those are unknown, and its length."""


def nearest_by_company(company: Company, shapes: Ints, width: int) -> tuple[Nearest, Nearest]:
    """Each string's nearest, and its nearest among those that could be it in kana, or it in kanji."""
    height = len(shapes)
    overall, alike = Nearest.empty(height, width), Nearest.empty(height, width)
    scan = fastest(_scan, 20 * len(company.by_string.columns))

    is_kana = shapes[:, IS_KANA].astype(np.uint8)  # Small enough to stay in the cache, and it rules out most pairs.

    def run(block: slice) -> None:
        scratch = np.zeros(height, np.float32), np.zeros(height + 1, np.int32)
        scan(block.start, block.stop, company.by_string, company.by_context, shapes, is_kana, *scratch, overall, alike)

    side_by_side(run, slices(height, _BLOCK))
    return overall, alike


@kernel(checked=False)
def _scan(
    start: int, end: int, by_string: Sparse, by_context: Sparse, shapes: Ints, is_kana: Ints, sums: Floats, met: Ints,
    overall: Nearest, alike: Nearest,
) -> None:  # fmt: skip
    for row in range(start, end):
        used = 0
        for cell in range(by_string.bounds[row], by_string.bounds[row + 1]):
            context, value = by_string.columns[cell], by_string.values[cell]
            for link in range(by_context.bounds[context], by_context.bounds[context + 1]):
                other = unsigned(by_context.columns[unsigned(link)])
                before = sums[other]
                met[unsigned(used)] = other
                used += int(before == 0)
                sums[other] = before + (value * by_context.values[unsigned(link)] + np.float32(1e-12))
        least, least_alike, script = overall.cosines[row, -1], alike.cosines[row, -1], is_kana[row]
        for i in range(used):
            each = met[i]
            cosine, sums[unsigned(each)] = sums[unsigned(each)], 0
            if cosine > least and each != row:
                admit(overall, row, each, cosine)
                least = overall.cosines[row, -1]
            if is_kana[unsigned(each)] != script and cosine > least_alike and _may_read_alike(shapes, row, each):
                admit(alike, row, each, cosine)
                least_alike = alike.cosines[row, -1]


@kernel(inline=True)
def _may_read_alike(shapes: Ints, one: int, other: int) -> bool:
    """Of two strings, just one of which is in kana."""
    kana, kanji = (one, other) if shapes[one, IS_KANA] else (other, one)
    fits: bool = (
        shapes[kanji, SHORTEST] <= shapes[kana, SHORTEST] <= shapes[kanji, LONGEST]
        and (shapes[kanji, FIRST] == 0 or shapes[kanji, FIRST] == shapes[kana, FIRST])
        and (shapes[kanji, LAST] == 0 or shapes[kanji, LAST] == shapes[kana, LAST])
    )
    return fits


def company_cosines(company: Company, ones: Ints, others: Ints) -> Floats:
    cosines = np.zeros(len(ones), np.float32)
    fastest(_products, 200 * len(ones))(company.by_string, ones, others, cosines)
    return cosines


@kernel(checked=False)
def _products(rows: Sparse, ones: Ints, others: Ints, products: Floats) -> None:
    for pair in range(len(ones)):
        mine, theirs = rows.bounds[ones[pair]], rows.bounds[others[pair]]
        while mine < rows.bounds[ones[pair] + 1] and theirs < rows.bounds[others[pair] + 1]:
            difference = rows.columns[mine] - rows.columns[theirs]
            if difference == 0:
                products[pair] += rows.values[mine] * rows.values[theirs]
            mine += int(difference <= 0)
            theirs += int(difference >= 0)
