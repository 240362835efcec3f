"""The words and phrases that mark each part of the corpus."""

from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from typing import NamedTuple

import numpy as np

from substrindex.arrays import Ints
from substrindex.query.corpus.documents import documents_of
from substrindex.query.corpus.keyness import Key, check_comparable, key_rows
from substrindex.query.corpus.memos import remembered
from substrindex.query.corpus.records import KeyTerm
from substrindex.query.corpus.selection import Parts
from substrindex.query.corpus.tallies import Tally, tally_ranges
from substrindex.query.corpus.vocabulary import is_word_edge, vocabulary_of
from substrindex.query.stored_text import StoredText
from substrindex.query.stored_view import StoredView, search_strings
from substrindex.suffixes.tree import search_all
from substrindex.words.wholeness import WHOLE

_LEAST_SHARE_AS_A_WORD = 0.25
"""Counts take in every occurrence, so a word that is mostly a part of others would show their keyness as its own."""
_SAME_PLACES = 0.8
"""A string that stands this often within an earlier one, or the reverse, tells nothing new."""
_EXAMPLE_WIDTH = {"char": 16, "word": 8}
_EXAMPLES_TRIED = 16
_LONGEST_PIECE = 32


class Narrowing(NamedTuple):
    exclude: list[str]
    cluster: int | None
    min_count: int
    min_length: int


class _Strings(NamedTuple):
    """Each with one of its occurrences, and its suffix range."""

    starts: Ints
    lengths: Ints
    firsts: Ints
    counts: Ints


def key_terms(view: StoredView, parts: Parts, k: int | None, narrowing: Narrowing) -> list[KeyTerm]:
    check_comparable(parts)
    text, excluded = view.text, set(map(view.text.as_stored, narrowing.exclude))
    strings, part_of = _candidates(text), {value: part for part, value in enumerate(parts.values)}
    is_wanted = strings.lengths >= narrowing.min_length
    if narrowing.cluster is not None:
        spelled = text.decode_all(strings.starts, strings.starts + strings.lengths)
        is_wanted &= view.clusters_of(search_strings(text, spelled)) == narrowing.cluster
    tally = _tally(text, parts)
    tally = Tally(*(column[is_wanted[tally.rows]] for column in tally))
    keys = key_rows(tally, parts, None if k is None else 10 * k + len(excluded), narrowing.min_count)
    keys = [
        key
        for _, own in groupby(keys, lambda key: key.value)
        for key in islice(_distinct(text, strings, own, excluded), k)
    ]
    rows = np.array([key.row for key in keys], np.int64)
    spelled = text.usual_all(strings.starts[rows], strings.starts[rows] + strings.lengths[rows])
    clusters = view.clusters_of(search_strings(text, spelled)).tolist() if keys else []
    seen: dict[tuple[int, int], tuple[int, str]] = {}
    for row, own in groupby(sorted(keys, key=lambda key: key.row), lambda key: key.row):
        wanted = [part_of[key.value] for key in own]
        seen |= zip([(row, part) for part in wanted], _seen_in(text, strings, row, parts.labels, wanted), strict=True)
    found = []
    for key, string, cluster in zip(keys, spelled, clusters, strict=True):
        documents, example = seen[key.row, part_of[key.value]]
        found.append(KeyTerm(string, *key[1:], documents, cluster, example))
    return found


@remembered
def _candidates(text: StoredText) -> _Strings:
    """The words that are no function words, and the whole phrases."""
    words, phrases = text.words, text.phrases
    text.store.check(*phrases, *text.groups)
    numbers = np.flatnonzero(vocabulary_of(text).is_listed & (words.is_function_word == 0) & (words.counts > 1))
    groups = np.flatnonzero((phrases.wholeness >= WHOLE) & (phrases.edges == 0))
    starts = np.append(words.examples[numbers, 0], text.phrase_starts(groups)).astype(np.int64)
    lengths = np.append(words.examples[numbers, 1], phrases.lengths[groups]).astype(np.int64)
    ranges = search_all(text.tree, text.tree.text, starts, starts + lengths)[0]
    rows = np.unique(ranges.firsts * (lengths.max(initial=0) + 1) + lengths, return_index=True)[1]
    is_kept = np.append(words.counts[numbers], ranges.counts[len(numbers) :]) >= _LEAST_SHARE_AS_A_WORD * ranges.counts
    return _Strings(*(column[rows[is_kept[rows]]] for column in (starts, lengths, ranges.firsts, ranges.counts)))


@remembered
def _tally(text: StoredText, parts: Parts) -> Tally:
    strings = _candidates(text)
    return tally_ranges(text, strings.firsts, strings.counts, parts)


def _distinct(text: StoredText, strings: _Strings, keys: Iterable[Key], excluded: set[str]) -> Iterator[Key]:
    """Less those that only repeat an earlier one with a bit added or cut."""
    count_of: dict[str, int] = {}
    longer: dict[str, list[int]] = {}
    for key in keys:
        start = int(strings.starts[key.row])
        string = text.decode(start, start + int(strings.lengths[key.row]))
        pieces = {
            string[a:b] for a in range(len(string)) for b in range(a + 1, min(a + _LONGEST_PIECE, len(string)) + 1)
        }
        related = [*longer.get(string, ()), *(count_of[piece] for piece in pieces & count_of.keys())]
        if string in excluded or any(_SAME_PLACES * max(key.count, n) <= min(key.count, n) for n in related):
            continue
        count_of[string] = key.count
        for piece in pieces:
            longer.setdefault(piece, []).append(key.count)
        yield key


def _seen_in(
    text: StoredText, strings: _Strings, row: int, labels: Ints, parts: list[int]
) -> Iterator[tuple[int, str]]:
    """For each part: in how many of its documents a string stands, and a line of one of them."""
    positions = text.positions(int(strings.firsts[row]), int(strings.counts[row]))
    documents = documents_of(text, positions)
    own = labels.take(documents)
    order = own.argsort(kind="stable")
    for low, high in zip(*(own.searchsorted(parts, side, order) for side in ("left", "right")), strict=True):
        rows = order[low:high]
        holding = 1 + np.count_nonzero(np.diff(np.sort(documents[rows])))
        yield int(holding), _example(text, positions[rows], int(strings.lengths[row]))


def _example(text: StoredText, positions: Ints, length: int) -> str:
    """From the middle of the suffix range, where the continuation is a usual one; if possible, where no word is cut."""
    tried = positions[:: len(positions) // _EXAMPLES_TRIED + 1].astype(np.int64)
    tried = np.roll(tried, len(tried) // 2)
    start = tried[[np.argmax(is_word_edge(text, tried) & is_word_edge(text, tried + length))]]
    _, low, high = text.windows(start, start + length, _EXAMPLE_WIDTH[text.settings.unit])
    string, passage = text.shown(start.item(), start.item() + length), text.shown(low.item(), high.item())
    return next((line for line in passage.split("\n") if string in line), passage).strip()
