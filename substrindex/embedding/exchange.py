"""Moves words between classes while that makes a class bigram model of the corpus more likely."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from substrindex.arrays import Array, Ints
from substrindex.embedding.sparse import Rows, multiply
from substrindex.runtime.kernels import compiled, kernel
from substrindex.runtime.workers import Workers, silent, slices

_PASSES = 10
_CANDIDATES = 6
_BLOCK = 1 << 9
_TABLE = 1 << 16
_BIGRAM_BYTES, _CELL_BYTES, _PURPOSE = 64, 72, "refining the classes of words"


class _Bigrams(NamedTuple):
    after: Rows
    """For each word, the words that follow it and how often."""
    before: Rows


def exchange(text: Ints, word_of_symbol: Ints, labels: Ints, clusters: int, workers: Workers) -> Ints:
    """Better `labels` for the words. The two numbers after the last word are line breaks and rare words."""
    words = len(labels)
    after = _count_bigrams(text, word_of_symbol, words + 2, _CELL_BYTES * clusters**2, workers)
    before = after.T.tocsr()
    bigrams = _Bigrams(_rows(after), _rows(before))
    classes = np.append(labels, [clusters, clusters + 1]).astype(np.int32)
    pairs = np.zeros((clusters + 2,) * 2, np.int64)
    np.add.at(pairs, (np.repeat(classes, np.diff(after.indptr)), classes[after.indices]), after.data)
    table = np.arange(_TABLE) * np.log(np.maximum(np.arange(_TABLE), 1))
    for done in range(_PASSES):
        workers.progress("Refining word classes", done, _PASSES)
        # A product of matrices proposes a few classes for every word; the exact gain then picks among them.
        smoothed = pairs + 0.05
        follows = np.log(smoothed / smoothed.sum(axis=1, keepdims=True))[:clusters].T
        precedes = np.log(smoothed / smoothed.sum(axis=0))[:, :clusters]
        logs = np.ascontiguousarray(np.vstack([follows, precedes]), np.float32)
        proposals = np.concatenate(list(workers.map(None, _propose, slices(words, _BLOCK), bigrams, classes, logs)))
        compiled(_move_words)(bigrams, proposals, classes, pairs, pairs.T.copy(), table)
    return classes[:words]


def compile_exchange(workers: Workers) -> None:
    """Run on a toy, so that an index of words need not compile anything later."""
    symbols = np.arange(4, dtype=np.int32)
    exchange(symbols, symbols, symbols[:2], 2, replace(workers, progress=silent))


def _count_bigrams(text: Ints, word_of_symbol: Ints, size: int, others: int, workers: Workers) -> Any:
    """`others` is the memory that will be needed beside them."""
    from scipy.sparse import csr_array

    def count(block: slice) -> Any:
        words = word_of_symbol.take(text[block.start : block.stop + 1])
        keys, counts = np.unique(words[:-1].astype(np.int64) * size + words[1:], return_counts=True)
        return csr_array((counts, np.divmod(keys, size)), shape=(size, size))

    bigrams = csr_array((size, size), dtype=np.int64)
    for part in workers.each_taking(1 << 26, _PURPOSE).map(None, count, slices(len(text) - 1, 1 << 21)):
        bigrams += part
        workers.space.require(
            _BIGRAM_BYTES * bigrams.nnz + others, _PURPOSE, "a higher --min-count or fewer --clusters"
        )
    return bigrams


def _rows(matrix: Any) -> Rows:
    return Rows(matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32), matrix.data.astype(np.int64))


def _propose(block: slice, bigrams: _Bigrams, classes: Ints, logs: Array) -> Ints:
    """The classes under which each word's neighbors are likeliest."""
    size, width = block.stop - block.start, len(logs)
    beside = np.zeros(size * width)
    for side, rows in enumerate(bigrams):
        bounds = rows.bounds[block.start : block.stop + 1]
        cells = np.repeat(np.arange(size) * width, np.diff(bounds)) + classes[rows.columns[bounds[0] : bounds[-1]]]
        beside += np.bincount(cells + side * width // 2, rows.values[bounds[0] : bounds[-1]], len(beside))
    cells = np.flatnonzero(beside > 0)
    bounds = np.searchsorted(cells, np.arange(size + 1) * width)
    scores = multiply(Rows(bounds, (cells % width).astype(np.int32), beside[cells].astype(np.float32)), logs)
    proposals = np.empty((size, _CANDIDATES), np.int64)
    for place in range(_CANDIDATES):
        proposals[:, place] = scores.argmax(axis=1)
        scores[np.arange(size), proposals[:, place]] = -np.inf
    return proposals


@kernel(checked=False, inline=True)
def _growth(count: int, more: int, table: Array) -> float:
    """How much n log n grows from `count` to `count + more`."""
    if count + more < len(table):
        return float(table[count + more] - table[count])
    return float((count + more) * np.log(count + more) - count * np.log(max(count, 1)))


@kernel(allocates=True, checked=False)
def _move_words(bigrams: _Bigrams, proposals: Ints, classes: Ints, pairs: Ints, mirrored: Ints, table: Array) -> None:
    """`pairs` counts class bigrams and `mirrored` is its transpose, so that both sides read along a row."""
    totals = np.zeros(len(pairs), np.int64)
    for word in range(len(classes)):
        for i in range(bigrams.after.bounds[word], bigrams.after.bounds[word + 1]):
            totals[classes[word]] += bigrams.after.values[i]
    tally, seen = np.zeros((2, len(pairs)), np.int64), np.zeros((2, len(pairs) + 1), np.int64)
    for word in range(len(proposals)):
        total, doubled = _tally_neighbors(bigrams, word, classes, tally, seen)
        best, best_gain = classes[word], -np.inf
        _shift(pairs, mirrored, totals, best, tally, seen, doubled, total, -1)
        for place in range(-1, proposals.shape[1] if totals[best] else 0):  # No class is left empty.
            target = classes[word] if place < 0 else proposals[word, place]
            own = pairs[target, target]
            gain = _growth(own, tally[0, target] + tally[1, target] + doubled, table) - 2 * _growth(
                totals[target], total, table
            )
            for side in range(2):
                counts = mirrored[target] if side else pairs[target]
                for i in range(seen[side, -1]):
                    if seen[side, i] != target:
                        gain += _growth(counts[seen[side, i]], tally[side, seen[side, i]], table)
            if gain > best_gain + 1e-9:
                best, best_gain = target, gain
        classes[word] = best
        _shift(pairs, mirrored, totals, best, tally, seen, doubled, total, 1)


@kernel(checked=False)
def _tally_neighbors(bigrams: _Bigrams, word: int, classes: Ints, tally: Ints, seen: Ints) -> tuple[int, int]:
    """Count the classes on each side of a word. Returns its count, and how often it follows itself."""
    total = doubled = 0
    for side in range(2):
        for i in range(seen[side, -1]):
            tally[side, seen[side, i]] = 0
        rows, used, total = bigrams[side], 0, 0
        for i in range(rows.bounds[word], rows.bounds[word + 1]):
            total += rows.values[i]
            if rows.columns[i] == word:
                doubled = rows.values[i]
                continue
            beside = classes[rows.columns[i]]
            seen[side, used] = beside
            used += tally[side, beside] == 0
            tally[side, beside] += rows.values[i]
        seen[side, -1] = used
    return total, doubled


@kernel(checked=False)
def _shift(
    pairs: Ints, mirrored: Ints, totals: Ints, target: int, tally: Ints, seen: Ints, doubled: int, total: int, sign: int
) -> None:
    """Put the tallied word into a class, or with sign -1 take it out."""
    totals[target] += sign * total
    pairs[target, target] += sign * doubled
    mirrored[target, target] += sign * doubled
    for side in range(2):
        near, far = (mirrored, pairs) if side else (pairs, mirrored)
        for i in range(seen[side, -1]):
            near[target, seen[side, i]] += sign * tally[side, seen[side, i]]
            far[seen[side, i], target] += sign * tally[side, seen[side, i]]
