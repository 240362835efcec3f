"""A string's rate, and the classes that stand out, in each part of the corpus."""

from collections.abc import Iterable

import numpy as np

from substrindex.arrays import Ints, largest
from substrindex.query.batches import over_blocks
from substrindex.query.corpus.documents import documents_of
from substrindex.query.corpus.keyness import key_rows, log_likelihood
from substrindex.query.corpus.records import KeyCluster, Rate
from substrindex.query.corpus.selection import BLOCK, SELECTED, Parts, Where, selection_of
from substrindex.query.corpus.tallies import tally_ranges, tally_words
from substrindex.query.corpus.vocabulary import spell_words, word_clusters
from substrindex.query.stored_text import Match, StoredText
from substrindex.query.stored_view import StoredView
from substrindex.runtime.workers import slices


def selected_counts(text: StoredText, firsts: Ints, counts: Ints, selection: Parts | None) -> Ints:
    """How much of each suffix range lies in the selected documents."""
    return counts if selection is None else tally_ranges(text, firsts, counts, selection).column(SELECTED, len(firsts))


def count_selected(text: StoredText, strings: Iterable[str], where: Where) -> Ints:
    selection = selection_of(text, where)
    ranges = over_blocks(text, strings, lambda batch: np.column_stack(batch.ranges[:2]), np.zeros((0, 2), np.int64))
    return selected_counts(text, ranges[:, 0], ranges[:, 1], selection)


def rates_of(text: StoredText, match: Match, parts: Parts) -> list[Rate]:
    positions, width = text.positions(match.first, match.size), len(parts.values) + 1
    counts, has_it = np.zeros(width, np.int64), np.zeros(len(parts.labels), bool)
    for block in slices(match.size, BLOCK):
        documents = documents_of(text, positions[block])
        counts += np.bincount(parts.labels.take(documents), minlength=width)
        has_it[documents] = True
    counts, holding = counts[:-1], np.bincount(parts.labels[has_it], minlength=width)[:-1]
    keyness = log_likelihood(counts, parts.sizes, counts.sum(), parts.sizes.sum())
    rates = 1e6 * counts / np.maximum(parts.sizes, 1)
    columns = counts, rates.round(3), holding, parts.documents, parts.sizes, keyness.round(2)
    return list(map(Rate, parts.values[: parts.listed], *(column.tolist() for column in columns)))


def key_clusters(view: StoredView, parts: Parts, k: int | None, members: int) -> list[KeyCluster]:
    text, clusters = view.text, word_clusters(view)
    words = tally_words(text, parts)
    keys = key_rows(words.merged(clusters), parts, k)
    totals = np.bincount(words.rows, words.counts)[words.rows]
    scores = log_likelihood(words.counts, parts.sizes[words.parts], totals, parts.sizes.sum())
    # The cells of one part and cluster lie together.
    cells = np.flatnonzero((scores > 0) & (clusters[words.rows] >= 0))
    places = words.parts[cells] * view.unknown_cluster + clusters[words.rows[cells]]
    order = places.argsort(kind="stable")
    cells, places = cells[order], places[order]
    part_of = {value: part for part, value in enumerate(parts.values)}
    found = []
    for cluster, value, count, elsewhere, keyness, ratio in keys:
        place = part_of[value] * view.unknown_cluster + cluster
        own = cells[places.searchsorted(place) : places.searchsorted(place, "right")]
        strings = spell_words(text, words.rows[own[largest(scores[own], members)]])
        found.append(KeyCluster(value, cluster, count, elsewhere, keyness, ratio, strings))
    return found
