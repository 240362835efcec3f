"""The files of vectors that word2vec's readers and the TensorBoard projector load."""

from functools import cache
from typing import BinaryIO

import numpy as np

from substrindex.arrays import Array, Floats
from substrindex.exports.class_files import write_lines
from substrindex.exports.listing import Listing

PROJECTOR_VECTORS, PROJECTOR_METADATA = "vectors.tsv", "metadata.tsv"


def write_word2vec(listing: Listing, out: BinaryIO) -> None:
    out.write(_header(listing))
    for words, vectors in listing.vectors():
        rows = zip(words, decimal_rows(vectors, " "), strict=True)
        out.writelines(b"%s %s\n" % (word.encode(), row) for word, row in rows)


def write_word2vec_binary(listing: Listing, out: BinaryIO) -> None:
    out.write(_header(listing))
    for words, vectors in listing.vectors():
        rows = zip(words, vectors.astype("<f4"), strict=True)
        out.writelines(b"%s %s\n" % (word.encode(), row.tobytes()) for word, row in rows)


def write_projector_vectors(listing: Listing, out: BinaryIO) -> None:
    for _, vectors in listing.vectors():
        out.writelines(row + b"\n" for row in decimal_rows(vectors, "\t"))


def write_projector_metadata(listing: Listing, out: BinaryIO) -> None:
    """The projector takes the first line for a header when it has several columns."""
    columns = listing.columns() | {"string": listing.escaped}
    del columns["path"]  # The projector would read it as a number.
    write_lines(out, ["\t".join(columns)])
    write_lines(out, ("\t".join(map(str, row)) for row in zip(*columns.values(), strict=True)))


def write_projector_config(_: Listing, out: BinaryIO) -> None:
    """TensorBoard finds the other two files through this one. Their paths are relative, so the folder may move."""
    fields = {"tensor_name": "substrindex", "tensor_path": PROJECTOR_VECTORS, "metadata_path": PROJECTOR_METADATA}
    write_lines(out, ["embeddings {", *(f'  {name}: "{value}"' for name, value in fields.items()), "}"])


def decimal_rows(vectors: Floats, separator: str) -> list[bytes]:
    """Values from -1 to 1 with six decimals. Two table lookups a value are much faster than formatting it."""
    heads, tails = _digit_tables(separator)
    thousandths, rest = np.divmod(np.rint(np.minimum(np.abs(vectors), 1, dtype=float) * 1e6).astype(np.int32), 1000)
    cells = np.empty(vectors.shape, [("head", heads.dtype), ("tail", tails.dtype)])
    cells["head"], cells["tail"] = heads.take(thousandths + 1001 * (vectors < 0)), tails.take(rest)
    return [row.tobytes().translate(None, b"\0")[1:] for row in cells.view(np.uint8)]


@cache
def _digit_tables(separator: str) -> tuple[Array, Array]:
    """A value's text up to its third decimal, for positive and then negative values; and its last three decimals."""
    heads = [f"{separator}{sign}{number / 1000:.3f}" for sign in ("", "-") for number in range(1001)]
    return np.array(heads, "S7"), np.array([f"{number:03}" for number in range(1000)], "S3")


def _header(listing: Listing) -> bytes:
    return b"%d %d\n" % (len(listing.strings), listing.index.stored_view(listing.view).vectors.shape[1])
