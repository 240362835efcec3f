"""The registry of export formats. A new format is a function that writes a `Listing`, and an entry in `FORMATS`."""

from collections.abc import Callable, Mapping
from typing import BinaryIO, NamedTuple

from substrindex.exports.class_files import write_brown, write_mkcls, write_srilm, write_table
from substrindex.exports.listing import Listing
from substrindex.exports.vector_files import (
    PROJECTOR_METADATA,
    PROJECTOR_VECTORS,
    write_projector_config,
    write_projector_metadata,
    write_projector_vectors,
    write_word2vec,
    write_word2vec_binary,
)

Write = Callable[[Listing, BinaryIO], None]


class Format(NamedTuple):
    write: Write | Mapping[str, Write]
    """For a format of several files, the writer of each by its name."""
    word_classes: bool = False
    """It defaults to the adjacent view, and of a word index it lists the single words alone."""
    needs_counts: bool = False
    shows_counts: bool = False
    """Where token counts are not known, it has the occurrences."""
    has_vectors: bool = False
    binary: bool = False


FORMATS = {
    "brown": Format(write_brown, word_classes=True, needs_counts=True),
    "mkcls": Format(write_mkcls, word_classes=True),
    "srilm": Format(write_srilm, word_classes=True, needs_counts=True),
    "word2vec": Format(write_word2vec, has_vectors=True),
    "word2vec-binary": Format(write_word2vec_binary, has_vectors=True, binary=True),
    "projector": Format(
        {
            PROJECTOR_VECTORS: write_projector_vectors,
            PROJECTOR_METADATA: write_projector_metadata,
            "projector_config.pbtxt": write_projector_config,
        },
        shows_counts=True,
        has_vectors=True,
    ),
    "csv": Format(write_table, shows_counts=True),
}
