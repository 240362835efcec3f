"""How often each document has each term, or a word of each class."""

import numpy as np
from scipy.sparse import csr_array

from substrindex.arrays import Ints, largest
from substrindex.query.corpus.records import DocumentTable
from substrindex.query.corpus.selection import SELECTED, Parts
from substrindex.query.corpus.tallies import Tally, count_words, tally_ranges
from substrindex.query.corpus.vocabulary import NO_CLUSTER, spell_words, vocabulary_of, word_clusters
from substrindex.query.stored_text import StoredText
from substrindex.query.stored_view import StoredView, search_strings

_NAMING_WORDS = 3


def string_table(text: StoredText, strings: list[str], selection: Parts) -> DocumentTable:
    """Occurrences, also inside longer words."""
    documents, parts = _each_document(text, selection)
    ranges = search_strings(text, strings).ranges
    return _table(tally_ranges(text, ranges.firsts, ranges.counts, parts), documents, strings)


def word_table(text: StoredText, k: int | None, selection: Parts) -> DocumentTable:
    """The k most frequent words that are no function words, where they stand as words."""
    documents, tally, totals = _words_by_document(text, selection)
    totals *= vocabulary_of(text).is_listed & (text.words.is_function_word == 0)
    numbers = largest(totals, int(np.count_nonzero(totals)))[:k]
    column_of = np.full(len(totals), -1)
    column_of[numbers] = np.arange(len(numbers))
    return _table(tally.merged(column_of), documents, spell_words(text, numbers))


def class_table(view: StoredView, cut: int | None, selection: Parts) -> DocumentTable:
    """A column is named by its cluster's number and most frequent words."""
    text, clusters = view.text, word_clusters(view)
    clusters = np.where(clusters == NO_CLUSTER, NO_CLUSTER, view.coarsened(np.maximum(clusters, 0), cut))
    documents, tally, totals = _words_by_document(text, selection)
    numbers = np.flatnonzero(totals)
    numbers = numbers[np.lexsort((-totals[numbers], clusters[numbers]))]
    bounds = clusters[numbers].searchsorted(np.arange(view.checked_cut(cut) + 1))
    names = [
        " ".join([f"c{cluster}", *spell_words(text, numbers[bounds[cluster] : bounds[cluster + 1]][:_NAMING_WORDS])])
        for cluster in range(len(bounds) - 1)
    ]
    return _table(tally.merged(clusters), documents, names)


def _words_by_document(text: StoredText, selection: Parts) -> tuple[Ints, Tally, Ints]:
    documents, parts = _each_document(text, selection)
    tally = count_words(text, parts)
    return documents, tally, np.bincount(tally.rows, tally.counts, len(text.words.counts)).astype(np.int64)


def _each_document(text: StoredText, selection: Parts) -> tuple[Ints, Parts]:
    documents = np.flatnonzero(selection.labels == SELECTED)
    labels = np.full(len(selection.labels), len(documents))
    labels[documents] = np.arange(len(documents))
    sizes = np.diff(text.documents)[documents] - 1
    return documents, Parts(labels, [*documents.tolist()], sizes, np.ones_like(sizes), len(documents))


def _table(tally: Tally, documents: Ints, columns: list[str]) -> DocumentTable:
    counts = csr_array((tally.counts, (tally.parts, tally.rows)), shape=(len(documents), len(columns)))
    return DocumentTable(counts, documents, columns)
