"""Features for a sequence tagger: the classes of the phrases around each position of a text."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from substrindex.arrays import Array, Ints, positions_within
from substrindex.corpus.kinds import HIRAGANA, LINKS, PUNCTUATION, SCRIPT, point_kinds
from substrindex.corpus.normalization import normalize_many
from substrindex.embedding.hierarchy import coarsen
from substrindex.query.stored_text import StoredText
from substrindex.query.stored_view import StoredView
from substrindex.query.text.annotation import Reading, Wholes, is_whole, read, wholes_of
from substrindex.runtime.kernels import fastest, kernel
from substrindex.suffixes.groups import NO_GROUP
from substrindex.suffixes.tree import GROUP, ROOT, Tree, step, walk

_PLACES = np.array(list("IBES"), object)
_BARE = len(_PLACES)

_Features = dict[str, str]


class _Cover(NamedTuple):
    """The positions within some spans. For each: its span's number, and its place there as an index of _PLACES."""

    positions: Ints
    spans: Ints
    places: Ints


def granularities_in(view: StoredView, granularities: list[int]) -> list[int]:
    """The numbers of clusters to use. One that is finer than the view's own gives way to that."""
    return list(dict.fromkeys(min(size, view.unknown_cluster) for size in granularities))


def class_features(views: Sequence[StoredView], text: str, granularities: list[int]) -> list[_Features]:
    """A dictionary for each character of the text, or for each token under a word index."""
    stored = views[0].text
    reading, spaced = read(stored, text), stored.is_spaced
    firsts = np.arange(len(reading.symbols)) if spaced else reading.starts.astype(np.int64)
    ends = firsts + 1 if spaced else reading.ends.astype(np.int64)
    # One more, which takes what falls off either end.
    features = np.array([{} for _ in range(1 + (len(firsts) if spaced else len(text)))], object)

    phrases = _cover(firsts[reading.spans[0]], ends[reading.spans[1] - 1])
    if not spaced:
        places = _PLACES[phrases.places].tolist()
        for name, shift in {"place": 0, "place-1": 1, "place+1": -1}.items():
            _put(features[phrases.positions + shift].tolist(), name, places)
    starting, ending = np.full((2, len(reading.symbols)), NO_GROUP, np.int64)
    fastest(_longest_phrases, 20 * len(starting))(stored.tree, wholes_of(stored), reading.symbols, starting, ending)
    opening, closing = np.flatnonzero(starting != NO_GROUP), np.flatnonzero(ending != NO_GROUP)
    spans, heads = _compounds(stored, reading, "" if spaced else text)
    compounds = _cover(firsts[spans[0]], ends[spans[1] - 1])

    for view in views:
        of_starting, of_ending = view.labels[starting[opening]], view.labels[ending[closing]]
        of_heads = np.where(heads == NO_GROUP, view.unknown_cluster, view.labels[heads])
        kinds: dict[str, tuple[list[_Features], Ints | int, Ints]] = {
            "phrase": (features[phrases.positions].tolist(), _BARE, view.clusters_of(reading.batch)[phrases.spans]),
            "starts": (features[firsts[opening]].tolist(), _BARE, of_starting),
            "next": (features[firsts[opening] - 1].tolist(), _BARE, of_starting),
            "ends": (features[ends[closing] - 1].tolist(), _BARE, of_ending),
            "previous": (features[ends[closing]].tolist(), _BARE, of_ending),
            "head": (features[compounds.positions].tolist(), compounds.places, of_heads[compounds.spans]),
        }
        sizes = tuple(granularities_in(view, granularities))
        values = _values(view.splits.astype(np.int32, copy=False).tobytes(), sizes)
        for kind, (dictionaries, place, clusters) in kinds.items():
            for size, texts in zip(sizes, values[:, place, clusters].tolist(), strict=True):
                _put(dictionaries, f"{view.name}/{size}/{kind}", texts)
    listed: list[_Features] = features[:-1].tolist()
    return listed


def _put(dictionaries: list[_Features], name: str, values: list[str]) -> None:
    for features, value in zip(dictionaries, values, strict=True):
        features[name] = value


@lru_cache(16)
def _values(splits: bytes, sizes: tuple[int, ...]) -> Array:
    """For each size, each cluster's class as text: a row after each of _PLACES, and then a bare one."""
    classes = [coarsen(np.frombuffer(splits, np.int32), size).tolist() for size in sizes]
    return np.array([[[f"{place}{each}" for each in row] for place in [*_PLACES, ""]] for row in classes], object)


def _cover(starts: Ints, ends: Ints) -> _Cover:
    positions, spans = positions_within(starts, ends)[0], np.arange(len(starts)).repeat(ends - starts)
    return _Cover(positions, spans, (positions == starts[spans]) + 2 * (positions == ends[spans] - 1))


def _compounds(stored: StoredText, reading: Reading, text: str) -> tuple[Ints, Ints]:
    """The runs of symbols between hiragana, spaces and punctuation, and the group of the longest stored end of each.

    A name that the corpus lacks is still told by its last word, as 〜大学 and 〜スキー are.
    """
    kinds = point_kinds(normalize_many([text], stored.alphabet.normalization)[0])
    inside = np.zeros(len(kinds) + 2, bool)
    inside[1:-1] = (kinds & SCRIPT > PUNCTUATION) & (kinds & SCRIPT != HIRAGANA)
    inside[1:-1] |= (kinds & LINKS > 0) & inside[:-2] & inside[2:]
    spans = np.flatnonzero(np.diff(inside)).reshape(-1, 2).T.copy()
    heads = np.full(spans.shape[1], NO_GROUP, np.int64)
    fastest(_longest_ends, 20 * len(kinds))(stored.tree, reading.symbols, spans, heads)
    return spans, heads


@kernel()
def _longest_ends(tree: Tree, symbols: Ints, spans: Ints, groups: Ints) -> None:
    for row in range(len(groups)):
        end = spans[1, row]
        for start in range(max(spans[0, row], end - tree.max_length), end):
            slot, length = walk(tree, symbols, start, end)
            if length == end - start and tree.slots[slot, GROUP] != NO_GROUP:
                groups[row] = tree.slots[slot, GROUP]
                break


@kernel()
def _longest_phrases(tree: Tree, wholes: Wholes, symbols: Ints, starting: Ints, ending: Ints) -> None:
    """The group of the longest whole phrase that starts, and that ends, at each symbol."""
    for start in range(len(symbols) - 1, -1, -1):
        slot = ROOT
        for length in range(1, min(len(symbols) - start, tree.max_length) + 1):
            slot = step(tree, slot, length - 1, symbols[start + length - 1])
            if slot == ROOT:
                break
            if is_whole(wholes, tree.slots[slot, GROUP], length):
                starting[start] = ending[start + length - 1] = tree.slots[slot, GROUP]
