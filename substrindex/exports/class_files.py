"""The files of word classes that language-model toolkits and taggers read, and the table for spreadsheets."""

import codecs
from collections.abc import Iterable
from typing import BinaryIO, TextIO, cast

import numpy as np

from substrindex.arrays import Ints
from substrindex.exports.escapes import escape
from substrindex.exports.listing import Listing
from substrindex.spreadsheet import write_csv

_COUNT_OF_UNSEEN = 0.5
"""What a count of 0 is taken for, so that no word is impossible."""


def write_lines(out: BinaryIO, lines: Iterable[str]) -> None:
    out.writelines(f"{line}\n".encode() for line in lines)


def write_mkcls(listing: Listing, out: BinaryIO) -> None:
    write_lines(out, map("{}\t{}".format, listing.escaped, listing.classes.tolist()))


def write_brown(listing: Listing, out: BinaryIO) -> None:
    paths, words, classes, counts = listing.paths, listing.escaped, listing.classes.tolist(), _counts(listing).tolist()
    write_lines(out, (f"{paths[classes[row]]}\t{words[row]}\t{counts[row]}" for row in _by_class(listing)))


def write_srilm(listing: Listing, out: BinaryIO) -> None:
    weights = np.maximum(_counts(listing), _COUNT_OF_UNSEEN)
    shares = (weights / np.bincount(listing.classes, weights)[listing.classes]).tolist()
    spaced = listing.index.stored_view().text.is_spaced
    expansions = list(map(_as_words, listing.strings)) if spaced else listing.escaped
    prefix, classes, everything = "CLASS-", listing.classes.tolist(), " ".join(expansions)
    while prefix in everything:
        prefix += "-"
    write_lines(out, (f"{prefix}{classes[row]:05} {shares[row]:.12g} {expansions[row]}" for row in _by_class(listing)))


def write_table(listing: Listing, out: BinaryIO) -> None:
    columns = listing.columns()
    write_csv(cast(TextIO, codecs.getwriter("utf-8")(out)), list(columns), zip(*columns.values(), strict=True))


def _counts(listing: Listing) -> Ints:
    assert listing.counts is not None, "a format that writes counts says `needs_counts`"
    return listing.counts


def _by_class(listing: Listing) -> list[int]:
    rows: list[int] = np.lexsort((-_counts(listing), listing.classes)).tolist()
    return rows


def _as_words(phrase: str) -> str:
    """A class of SRILM's may expand to several words, so the spaces between them stay spaces."""
    words = phrase.split(" ")
    return " ".join(map(escape, words)) if all(words) else escape(phrase)
