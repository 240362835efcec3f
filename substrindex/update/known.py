"""Leaves out of an addition what the index surely has already. Equal texts alone are not that: people agree."""

from collections.abc import Callable, Iterable, Iterator
from copy import copy
from functools import cached_property
from itertools import pairwise
from pathlib import Path

import numpy as np
from xxhash import xxh3_128_intdigest as digest

from substrindex.arrays import Array, Ints, bounds_of, frozen
from substrindex.corpus.alphabet import BORDER, Alphabet
from substrindex.corpus.documents import Document
from substrindex.corpus.edits import keep_edits
from substrindex.corpus.originals import Originals
from substrindex.corpus.places import keep_places
from substrindex.corpus.readers.corpus import Corpus
from substrindex.corpus.text import Text
from substrindex.runtime.space import Space
from substrindex.runtime.workers import slices
from substrindex.store import Strings
from substrindex.store.sources import SHORT

_ENTRY_BYTES = 128
"""Of a digest in a set."""


class KnownDocuments:
    """The documents of an index, and a count of those that were left out because of them."""

    def __init__(self, symbols: Ints, starts: Ints, ids: Strings, alphabet: Alphabet, space: Space) -> None:
        self.skipped = 0
        self._symbols, self._starts, self._ids, self._alphabet, self._space = symbols, starts, ids, alphabet, space

    def has_text(self, document: Document) -> bool:
        """Whether the index has a document with the same symbols."""
        return digest(self._alphabet.encode_many([document.text])[0].data) in self._texts

    def skips(self, document: Document) -> bool:
        """`has_text`, for a caller who then leaves the document out."""
        found = self.has_text(document)
        self.skipped += found
        return found

    def without_files(self, corpus: Corpus, was_read: Callable[[Path], bool]) -> Corpus:
        """A file that was read before stays if it now gives other texts, as it does under another --text-field."""
        suspects = list(filter(was_read, corpus.files))
        if self._skips_all(corpus, suspects):
            stored = set(suspects)
        else:
            stored = {path for path in suspects if self._skips_all(corpus, [path])}
        return _part(corpus, [path for path in corpus.files if path not in stored]) if stored else corpus

    def without_documents(self, added: Text, from_files: bool) -> Text:
        """Less those with the id and the text of a stored one; or less all, if files gave them all before.

        That rule finds what has no digest: a pipe, a file that was saved again, the files of an older index.
        """
        starts = self._space.gather(
            np.flatnonzero(added.symbols[block] == BORDER) + (block.start + 1)
            for block in slices(len(added.symbols), 1 << 20)
        )
        kept = np.ones(len(added.ids), bool)
        if from_files and len(added.symbols) > SHORT and self._has_run(added):
            kept[:] = False
        elif len(added.ids.data) and len(self._ids.data):
            self._space.require(_ENTRY_BYTES * len(self._ids), "the ids of the stored documents")
            stored = set(filter(None, _identities(self._symbols, self._starts, self._ids)))
            kept[:] = [each not in stored for each in _identities(added.symbols, starts, added.ids)]
        self.skipped += len(kept) - int(kept.sum())
        return added if kept.all() else _keeping(added, starts, kept, self._space)

    @cached_property
    def _texts(self) -> set[int]:
        self._space.reserve(_ENTRY_BYTES * len(self._starts), "finding repeated documents")
        return {digest(_wide(self._symbols[start : end - 1])) for start, end in pairwise(self._starts.tolist())}

    def _skips_all(self, corpus: Corpus, files: list[Path]) -> bool:
        documents = 0
        for document in _part(corpus, files) if files else ():
            if not self.has_text(document):
                return False
            documents += 1
        self.skipped += documents
        return True

    def _has_run(self, added: Text) -> bool:
        """Whether consecutive stored documents have all these texts and ids."""
        count, symbols = len(added.ids), added.symbols[1:]
        for first in np.flatnonzero(self._starts[count:] - self._starts[:-count] == len(symbols)).tolist():
            ids = self._ids.data[self._ids.bounds[first] : self._ids.bounds[first + count]]
            stored = self._symbols[self._starts[first] : self._starts[first + count]]
            if _equal(ids, added.ids.data) and _equal(stored, symbols):
                return True
        return False


def _part(corpus: Corpus, files: list[Path]) -> Corpus:
    part = copy(corpus)
    part.files = files
    return part


def _wide(symbols: Ints) -> memoryview:
    """An index may store narrower symbols than an addition has."""
    return symbols.astype(np.int32, copy=False).data


def _equal(a: Array, b: Array) -> bool:
    return len(a) == len(b) and all(np.array_equal(a[block], b[block]) for block in slices(len(a), 1 << 12))


def _identities(symbols: Ints, starts: Ints, ids: Strings) -> Iterator[int]:
    """For each document a digest of its id and its text, or 0 if it has no id."""
    names = ids.data.data
    for (start, end), (first, last) in zip(pairwise(starts.data), pairwise(ids.bounds.data), strict=True):
        yield digest(_wide(symbols[start:end]), seed=digest(names[first:last]) >> 64) if last > first else 0


def _keeping(text: Text, starts: Ints, kept: Array, space: Space) -> Text:
    """The others have only symbols that the index knows, so the alphabet stays."""
    lengths = np.fromiter(map(len, text.alphabet.spellings), np.int64)
    symbols = space.gather([text.symbols[:1], *_runs(text.symbols, starts, kept)])
    counts = np.zeros_like(text.counts)
    for block in slices(len(symbols), max(1 << 18, 8 * len(counts))):
        counts += np.bincount(symbols[block], minlength=len(counts))
    titles, ids = (
        Strings(space.gather([old.data[:0], *_runs(old.data, old.bounds, kept)]), bounds_of(np.diff(old.bounds)[kept]))
        for old in (text.titles, text.ids)
    )
    return Text(
        frozen(symbols),
        text.alphabet,
        counts,
        titles,
        ids,
        int(counts @ lengths),
        Originals._make(keep_edits(edits, starts, kept, space) for edits in text.originals),
        keep_places(text.places, kept),
        text.attributes._replace(codes=text.attributes.codes[:, kept]),
    )


def _runs(items: Array, bounds: Ints, kept: Array) -> Iterable[Array]:
    """The items of each run of kept documents."""
    edges = bounds[np.flatnonzero(np.diff(kept, prepend=False, append=False))]
    return (items[start:end] for start, end in edges.reshape(-1, 2).tolist())
