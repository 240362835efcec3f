"""The documents' attributes, as a code for each document and a table of the values."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from substrindex.arrays import Array, Ints
from substrindex.corpus.columns import join_strings
from substrindex.corpus.documents import Document
from substrindex.corpus.readers.fields import folded
from substrindex.corpus.values import as_typed, kind_and_key
from substrindex.runtime.workers import slices
from substrindex.store.strings import Strings, pack_strings

if TYPE_CHECKING:
    from substrindex.runtime.space import Space

MISSING = 0

_BLOCK = 1 << 18
_ENTRY_BYTES = 400


class Attributes(NamedTuple):
    names: Strings
    codes: Ints
    """A row for each attribute and a column for each document: MISSING, or the number of its value plus 1."""
    values: Strings
    """As they were typed. Equal values may have several numbers."""
    fields: Ints
    kinds: Ints
    keys: Array
    """For each value: the row of its attribute, and what `values.kind_and_key` gives."""


class AttributeColumns:
    """Makes columns of the attributes of documents that come in batches."""

    def __init__(self, names: Iterable[str], space: "Space") -> None:
        self._space, self._documents, self._bytes = space, 0, 0
        self._rows: dict[str, tuple[int, str]] = {}
        """By folded name: the row, and the name as first met."""
        self._codes: dict[tuple[int, str], int] = {}
        self._row_of: dict[str, int] = {}
        for name in names:
            self._row(name)

    def of(self, documents: Sequence[Document]) -> tuple[Ints, Ints]:
        """The document and the code of each value."""
        owners, codes = [], []
        for number, document in enumerate(documents, self._documents):
            for name, value in document.attributes.items():
                if text := as_typed(value):
                    owners.append(number)
                    codes.append(self._codes.get(entry := (self._row(name), text)) or self._new_code(entry))
        self._documents += len(documents)
        self._space.require(self._bytes, "the attributes' distinct values", "fewer of --attribute")
        return np.array(owners, np.int64), np.array(codes, np.int32)

    def attributes(self, owners: Ints, codes: Ints) -> Attributes:
        fields = np.array([row for row, _ in self._codes], np.int32)
        table = self._space.zeros((len(self._rows), self._documents), np.min_scalar_type(len(fields)))
        for block in slices(len(codes), _BLOCK):
            table[fields[codes[block] - 1], owners[block]] = codes[block]
        texts = [text.encode(errors="backslashreplace").decode() for _, text in self._codes]
        kinds, keys = np.array(list(map(kind_and_key, texts)), np.float64).reshape(-1, 2).T
        names = pack_strings(name for _, name in self._rows.values())
        return Attributes(names, table, pack_strings(texts), fields, kinds.astype(np.uint8), keys.copy())

    def _row(self, name: str) -> int:
        if name not in self._row_of:
            self._row_of[name] = self._rows.setdefault(folded(name), (len(self._rows), name))[0]
        return self._row_of[name]

    def _new_code(self, entry: tuple[int, str]) -> int:
        self._bytes += _ENTRY_BYTES + 8 * len(entry[1])
        self._codes[entry] = len(self._codes) + 1
        return len(self._codes)


def join_attributes(old: Attributes, added: Attributes, documents: int, space: "Space") -> Attributes:
    """Those of so many documents, and of the next, whose attributes begin with the old ones."""
    shape = len(added.names), documents + added.codes.shape[1]
    codes = space.zeros(shape, np.min_scalar_type(len(old.values) + len(added.values)))
    codes[: len(old.codes), : old.codes.shape[1]], codes[:, documents:] = old.codes, added.codes
    for row in codes[:, documents:]:
        np.add(row, len(old.values), out=row, where=row != MISSING)
    fields, kinds, keys = map(np.concatenate, zip(old[3:], added[3:], strict=True))
    return Attributes(added.names, codes, join_strings(old.values, added.values, space), fields, kinds, keys)
