"""The file, and the line or row, that each document came from."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from substrindex.arrays import Array, Ints, bounds_of
from substrindex.corpus.columns import appended, join_strings
from substrindex.corpus.documents import Document
from substrindex.store.strings import Strings, pack_strings

if TYPE_CHECKING:
    from substrindex.runtime.space import Space

FIRST_LINE, KEPT_LINES, ROW = range(3)
"""What a document's number is: the line of its record; the line where its text starts, which runs on; or its row."""


class Places(NamedTuple):
    """All but the last have a row for each run of documents from one file. Those before the first run have no place."""

    firsts: Ints
    kinds: Ints
    files: Strings
    numbers: Ints


class PlaceColumns:
    """Makes columns of the places of documents that come in batches."""

    def __init__(self) -> None:
        self._documents = 0
        self._run = ("", FIRST_LINE)

    def of(self, documents: Sequence[Document]) -> tuple[Array, ...]:
        firsts, runs = [], []
        for number, document in enumerate(documents, self._documents):
            if (run := (document.file, ROW if document.row else int(document.keeps_lines))) != self._run or not number:
                self._run = run
                firsts.append(number)
                runs.append(run)
        self._documents += len(documents)
        files = pack_strings(file for file, _ in runs)
        kinds = np.array([kind for _, kind in runs], np.uint8)
        numbers = np.array([document.row or document.line for document in documents], np.int64)
        return np.array(firsts, np.int64), kinds, files.data, np.diff(files.bounds), numbers

    @staticmethod
    def places(columns: Sequence[Array], space: "Space") -> Places:
        firsts, kinds, data, lengths, numbers = columns
        return Places(firsts, kinds, Strings(data, space.bounds_of(lengths)), numbers)


def join_places(old: Places, added: Places, documents: int, space: "Space") -> Places:
    """Those of so many documents, and of the next."""
    numbers = space.zeros(documents + len(added.numbers), np.int64)
    numbers[: len(old.numbers)], numbers[documents:] = old.numbers, added.numbers
    firsts, kinds = appended(old.firsts, added.firsts, documents, space), np.concatenate([old.kinds, added.kinds])
    return Places(firsts, kinds, join_strings(old.files, added.files, space), numbers)


def keep_places(places: Places, kept: Array) -> Places:
    """A run that loses all its documents stays, and is empty."""
    return places._replace(firsts=bounds_of(kept)[places.firsts], numbers=places.numbers[kept])
