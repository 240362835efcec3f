"""Sparse rows times a dense table. scipy's product holds one row at a time, and its import outlasts a query."""

from typing import Any, NamedTuple

import numpy as np

from substrindex.arrays import Array, Floats, Ints, frozen
from substrindex.embedding.quantization import ByteRows, NibbleRows
from substrindex.runtime.kernels import compiled, fastest, kernel, prefetch, unsigned

_NO_SCALES = np.zeros(0, np.float32)


class Rows(NamedTuple):
    """Compressed sparse rows: row i has `values[bounds[i]:bounds[i + 1]]` at those `columns`.

    The products below take float32 values and int32 columns.
    """

    bounds: Ints
    columns: Ints
    values: Array


def select_rows(rows: Rows, block: slice) -> Rows:
    """A view of some rows."""
    bounds, columns, values = rows
    entries = slice(bounds[block.start], bounds[block.stop])
    return Rows(bounds[block.start : block.stop + 1] - entries.start, columns[entries], values[entries])


def multiply(rows: Rows, table: Floats | ByteRows | NibbleRows) -> Floats:
    """rows @ table, the same to the last bit whether it is compiled or not."""
    if isinstance(table, NibbleRows):
        if len(rows.columns) and rows.columns.min() < 0:
            raise IndexError("a column is outside the table")
        distinct, columns = np.unique(rows.columns, return_inverse=True)
        rows, table = rows._replace(columns=columns.astype(np.int32)), table.take(distinct)
    codes, scales = codes_and_scales(table)
    product = np.zeros((len(rows.bounds) - 1, codes.shape[1]), np.float32)
    scaled = np.empty(len(rows.values), np.float32)
    fastest(add_product, 4 * len(rows.columns))(rows, codes, scales, scaled, product)
    return product


def codes_and_scales(table: Floats | ByteRows) -> tuple[Array, Floats]:
    """A table as `add_product` takes it."""
    codes, scales = (table.codes, table.scales) if isinstance(table, ByteRows) else (table, _NO_SCALES)
    return frozen(np.ascontiguousarray(codes).view()), frozen(scales.view())


@kernel()
def add_product(rows: Rows, codes: Array, scales: Floats, scaled: Floats, product: Floats) -> None:
    """product += rows @ table. `scaled` is room for the values times their scales, and may be the values."""
    for i in range(rows.bounds[0], rows.bounds[len(product)]):
        column = rows.columns[i]
        if not 0 <= column < len(codes):  # Columns may come from a file.
            raise IndexError("a column is outside the table")
        scaled[i] = rows.values[i] * scales[column] if len(scales) else rows.values[i]
    _multiply(Rows(rows.bounds, rows.columns, scaled), codes, product)


def multiply_transposed(rows: Rows, table: Floats, width: int) -> Floats:
    """rows.T @ table, for rows that are `width` wide."""
    product = np.zeros((width, table.shape[1]), np.float32)
    add_transposed(rows, table, product)
    return product


def add_transposed(rows: Rows, table: Floats, product: Floats) -> None:
    """product += rows.T @ table. Adding blocks of rows in their order gives the same bits as adding all at once."""
    compiled(_multiply_transposed)(rows, np.ascontiguousarray(table), product)


def _add_four_at_once(
    total: Floats, a: Floats, b: Floats, c: Floats, d: Floats, p: Any, q: Any, r: Any, s: Any
) -> None:
    total += (p * a + q * b) + (r * c + s * d)


@kernel(checked=False, inline=True, interpreted=_add_four_at_once)
def _add_four(total: Floats, a: Floats, b: Floats, c: Floats, d: Floats, p: Any, q: Any, r: Any, s: Any) -> None:
    for i in range(len(total)):
        total[i] += (p * a[i] + q * b[i]) + (r * c[i] + s * d[i])


@kernel(checked=False)
def _multiply(rows: Rows, table: Floats, product: Floats) -> None:
    """Four rows of the table at a time, so that their cache misses overlap. The last ones are padded with zeros."""
    columns, values, zero = rows.columns, rows.values, np.float32(0)
    for row in range(len(product)):
        last = rows.bounds[row + 1] - 1
        for i in range(rows.bounds[row], last + 1, 4):
            for ahead in range(i + 8, min(i + 12, len(columns))):
                prefetch(table, columns[ahead])
            _add_four(
                product[row],
                table[columns[i]],
                table[columns[min(i + 1, last)]],
                table[columns[min(i + 2, last)]],
                table[columns[min(i + 3, last)]],
                values[i],
                values[i + 1] if i + 1 <= last else zero,
                values[i + 2] if i + 2 <= last else zero,
                values[i + 3] if i + 3 <= last else zero,
            )


@kernel(checked=False)
def _multiply_transposed(rows: Rows, table: Floats, product: Floats) -> None:
    last = len(rows.columns) - 1
    for row in range(len(table)):
        source = table[row]
        for i in range(rows.bounds[row], rows.bounds[row + 1]):
            upcoming = product[unsigned(rows.columns[min(i + 8, last)])]
            for line in range(0, len(upcoming), 16):
                prefetch(upcoming, line)
            target, value = product[unsigned(rows.columns[i])], rows.values[i]
            for j in range(len(source)):
                target[j] += value * source[j]
