import numpy as np
import pytest
from stages import running

from substrindex.arrays import unit_rows
from substrindex.embedding.quantization import (
    MixedRows,
    column_spreads,
    to_bytes,
    to_nibbles,
    to_unit_bytes,
    to_unit_nibbles,
)
from substrindex.embedding.sparse import Rows, multiply


def rows_of(rank):
    rows = (
        np.random.default_rng(rank).standard_normal((1200, rank), np.float32) / np.arange(1, rank + 1, dtype="f") ** 0.5
    )
    rows[[3, 4]] = 0
    return unit_rows(rows)


@pytest.mark.parametrize("rank", [1, 33, 96])
def test_rounded_rows_keep_their_length_and_direction_and_are_scanned_as_they_are_read(rank):
    rows = rows_of(rank)
    places = np.where(np.arange(len(rows)) % 2, ~(np.arange(len(rows)) // 2), np.arange(len(rows)) // 2)
    table = MixedRows(to_unit_bytes(rows[::2]), to_unit_nibbles(rows[1::2], column_spreads(rows)), places)
    read = np.asarray(table)
    np.testing.assert_allclose(np.linalg.norm(read, axis=1), np.linalg.norm(rows, axis=1), atol=1e-5)
    cosines = (read * rows).sum(axis=1)[6:]
    assert cosines[::2].min() > 0.999
    assert cosines[1::2].mean() > 0.99
    for some in (np.arange(len(rows))[::-1], np.arange(0, 9, 2), np.arange(1, 9, 2), np.arange(0)):
        np.testing.assert_array_equal(table[some], read[some])
        np.testing.assert_allclose(table.products(some, rows[0]), read[some] @ rows[0], atol=1e-5)


def test_rounding_again_changes_no_code():
    once = to_bytes(7 * rows_of(40))
    np.testing.assert_array_equal(to_bytes(once[:]).codes, once.codes)


def test_a_product_with_a_rounded_table_is_the_same_compiled_or_not():
    floats = 3 * rows_of(33)
    rows = Rows(np.array([0, 0, 5]), np.array([9, 3, 7, 9, 1], np.int32), np.arange(1, 6, dtype=np.float32))
    for table in (to_bytes(floats), to_nibbles(floats, column_spreads(floats))):
        with running("interpreted"):
            interpreted = multiply(rows, table)
        with running("compiled"):
            np.testing.assert_array_equal(multiply(rows, table), interpreted)
        np.testing.assert_allclose(interpreted[1], rows.values @ table[rows.columns], atol=1e-4)
