"""The words and whole phrases that may have variants, and each one's nearest among them."""

import re
from itertools import compress
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from substrindex.arrays import Array, Floats, Ints, largest, positions_within
from substrindex.corpus.alphabet import UNSEEN
from substrindex.query.batches import side_by_side
from substrindex.query.dictionaries.candidates import Candidates, candidates_named
from substrindex.query.dictionaries.company import Nearest, admit
from substrindex.query.dictionaries.spellings import twins_of
from substrindex.query.stored_text import StoredText
from substrindex.query.stored_view import StoredView
from substrindex.runtime.kernels import fastest, kernel
from substrindex.words.wholeness import WHOLE

_LEAST_COUNT = 2
_MOST_STRINGS = 50_000
_MOST_PRODUCTS = 50_000_000
_FIT = re.compile(r"(?=.*[^\W\d_])\w.{0,31}(?<![っ\s])")
"""It has a letter, and is no Japanese stem such as 分かっ."""


class Vocabulary(NamedTuple):
    """The most frequent first."""

    strings: list[str]
    found: Candidates
    is_word: Array
    is_twin: Array
    """Neither a word nor a phrase of the index, but another spelling of a word, which may occur by chance."""
    function_words: set[str]


def vocabulary_of(text: StoredText) -> Vocabulary:
    words = text.words
    text.store.check(*text.phrases, *text.groups, *words[1:], *words.sequence)
    numbers = largest(words.counts, 3 * _MOST_STRINGS // 4)
    numbers = numbers[words.counts[numbers] >= _LEAST_COUNT]
    spelled = _spelled(text, numbers)
    function_words = set(compress(spelled, words.is_function_word[numbers]))
    if not text.is_spaced:
        spelled += _dictionary_forms(text)
    twins = [] if text.is_spaced else [twin for word in spelled for twin in twins_of(word)]
    groups = np.flatnonzero((text.phrases.wholeness >= WHOLE) & (text.phrases.edges == 0))
    groups = groups[largest(text.groups.counts[groups], _MOST_STRINGS // 4)]
    starts = text.phrase_starts(groups).astype(np.int64)
    phrases = text.decode_all(starts, starts + text.phrases.lengths[groups])
    strings = list(filter(_FIT.fullmatch, dict.fromkeys(spelled + phrases + twins)))
    found = candidates_named(text, strings)
    rows = largest(found.counts, int(np.count_nonzero(found.counts >= _LEAST_COUNT)))
    strings, single, listed = [strings[row] for row in rows.tolist()], set(spelled), {*spelled, *phrases}
    is_word, is_listed = (np.array([string in some for string in strings], bool) for some in (single, listed))
    return Vocabulary(strings, found.select(rows), is_word, ~is_listed, function_words)


def _spelled(text: StoredText, numbers: Ints) -> list[str]:
    starts, lengths = text.words.examples[numbers].T
    return text.decode_all(starts, starts + lengths)


def _dictionary_forms(text: StoredText) -> list[str]:
    """Of the Japanese verbs and adjectives that the word model cuts in two, as it may 敗れ|る."""
    words = text.words

    def before(kana: str) -> tuple[Ints, Ints]:
        """Each word that stands before one of these, and that one."""
        symbols = text.alphabet.encode(kana)
        is_one = (words.examples[:, 1] == 1) & np.isin(text.tree.text[words.examples[:, 0]], symbols)
        (places,) = is_one[words.sequence.numbers[1:]].nonzero()
        return words.sequence.numbers[places], words.sequence.numbers[places + 1]

    if text.alphabet.encode("る") == [UNSEEN]:
        return []
    stems, endings = before("うくぐすつぬぶむるい")
    inflected, governed = (np.bincount(each, minlength=len(words.counts)) for each in (stems, before("がのはを")[0]))
    is_stem = ((inflected > governed) & (words.is_function_word == 0))[stems]
    codes, counts = np.unique(stems[is_stem].astype(np.int64) << 32 | endings[is_stem], return_counts=True)
    forms = map(str.__add__, *(_spelled(text, part) for part in divmod(codes[counts >= _LEAST_COUNT], 1 << 32)))
    return [form for form in forms if form[-2:-1] >= "ぁ"]


def nearest_by_vector(view: StoredView, vectors: Floats, clusters: Ints, width: int) -> Nearest:
    """From a scan of the clusters nearest to each row's own."""
    order = np.argsort(clusters, kind="stable")
    bounds = np.searchsorted(clusters[order], np.arange(view.unknown_cluster + 1))
    sizes, ordered = np.diff(bounds), vectors[order]
    scanned = _MOST_PRODUCTS // len(vectors)
    nearest = Nearest.empty(len(vectors), width)
    keep = fastest(_keep_nearest, len(vectors) * min(scanned, len(vectors)))

    def scan(cluster: int) -> None:
        own = slice(bounds[cluster], bounds[cluster + 1])
        near = np.argsort(-(view.centroids @ ordered[own].sum(axis=0)), kind="stable")
        near = near[: np.searchsorted(np.cumsum(sizes[near]), scanned) + 1]
        others = positions_within(bounds[near], bounds[near + 1])[0]
        keep(ordered[own] @ ordered[others].T, order[own], order[others], nearest)

    with threadpool_limits(1, "blas"):
        side_by_side(scan, np.flatnonzero(sizes).tolist())
    return nearest


@kernel(checked=False)
def _keep_nearest(products: Floats, rows: Ints, others: Ints, nearest: Nearest) -> None:
    for i in range(len(rows)):
        row = rows[i]
        least = nearest.cosines[row, -1]
        for j in range(len(others)):
            if products[i, j] > least and others[j] != row:
                admit(nearest, row, others[j], products[i, j])
                least = nearest.cosines[row, -1]
