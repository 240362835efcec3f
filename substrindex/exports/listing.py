"""What an export lists: the strings, and the class, count and origin of each."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from substrindex.arrays import Floats, Ints
from substrindex.errors import OptionError
from substrindex.exports.escapes import escape
from substrindex.exports.vocabulary import Vocabulary
from substrindex.query.batches import over_blocks
from substrindex.query.checks import finite
from substrindex.query.handle import guarded
from substrindex.query.index import Index
from substrindex.query.records import ORIGINS, Record
from substrindex.query.stored_text import StoredText
from substrindex.query.stored_view import Batch, StoredView
from substrindex.runtime.workers import slices
from substrindex.suffixes.groups import NO_GROUP
from substrindex.suffixes.tree import GROUP, PARENT, ROOT, SYMBOL
from substrindex.words.wholeness import WHOLE_TIER

MARKERS = ("<s>", "</s>", "<unk>")
"""A language model's own words. Their classes follow the one for unknown strings, in this order."""

_VECTORS_AT_ONCE = 1 << 12


@dataclass(frozen=True)
class Exported(Record):
    strings: int
    origins: dict[str, int]
    """How many of the strings were stored, projected, composed and unknown."""
    view: str
    classes: int
    """How many have a member."""
    files: list[str]


@dataclass(frozen=True)
class ExportedModel(Exported):
    bytes: int
    least_spelled: int
    least_hashed: int
    """The model holds no string that the corpus has fewer times than these: as text, and as a hash."""


def summary_of_model(model: Index, files: list[str]) -> ExportedModel:
    view = model.stored_view()
    assert view.text.settings.model
    unknown = int(np.count_nonzero(view.labels == view.unknown_cluster))
    origins = dict.fromkeys(map(str, ORIGINS), 0) | {"stored": len(view.labels) - unknown, "unknown": unknown}
    classes = len(np.unique(view.labels))
    return ExportedModel(
        len(view.labels), origins, view.name, classes, files, model.store.size, *view.text.settings.model
    )


@dataclass(frozen=True)
class Listing:
    """Row i of each array is about `strings[i]`."""

    index: Index
    view: str
    strings: list[str]
    groups: Ints
    classes: Ints
    origins: Ints
    occurrences: Ints
    """In the index, as a substring."""
    counts: Ints | None
    """As a token, where that is known."""
    paths: list[str]
    """The bit path of each class."""

    @cached_property
    def escaped(self) -> list[str]:
        return list(map(escape, self.strings))

    def columns(self) -> dict[str, list[Any]]:
        classes = self.classes.tolist()
        return {
            "string": self.strings,
            **({"occurrences": self.occurrences.tolist()} if self.counts is None else {"count": self.counts.tolist()}),
            "origin": [ORIGINS[origin] for origin in self.origins.tolist()],
            "cluster": classes,
            "path": [self.paths[number] for number in classes],
        }

    def vectors(self) -> Iterator[tuple[list[str], Floats]]:
        """Escaped strings and their vectors, a block at a time."""
        for block in slices(len(self.strings), _VECTORS_AT_ONCE):
            yield self.escaped[block], _vectors(self.index, self.view, self.strings[block], self.groups[block])

    def records(self, with_vectors: bool) -> Iterator[dict[str, Any]]:
        columns = self.columns()
        records = (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))
        if not with_vectors:
            return records
        vectors = (row for _, block in self.vectors() for row in block.astype(float).round(6).tolist())
        return (record | {"vector": vector} for record, vector in zip(records, vectors, strict=True))

    def summary(self, files: list[str]) -> Exported:
        origins: dict[str, int] = dict(
            zip(ORIGINS, np.bincount(self.origins, minlength=len(ORIGINS)).tolist(), strict=True)
        )
        return Exported(len(self.strings), origins, self.view, len(np.unique(self.classes)), files)


class _Entries(NamedTuple):
    strings: list[str]
    groups: Ints
    clusters: Ints
    origins: Ints
    occurrences: Ints


@guarded
def make_listing(
    index: Index, view: str | None, clusters: int | None, vocabulary: Vocabulary | None, with_phrases: bool
) -> Listing:
    """The vocabulary in its own order, or else the index's strings from the most frequent down."""
    index.store.check_all()  # An export reads much of the file, and its mistakes outlive it.
    stored, paths = index.stored_view(view), index.cluster_paths(view=view, clusters=clusters)
    entries = _searched(stored, vocabulary.words) if vocabulary else _own_entries(stored, with_phrases)
    strings, groups, fine, origins, occurrences = entries
    if not strings:
        raise OptionError(f"{index.path.name} stores no whole word or phrase; list the strings with --vocabulary")
    classes = stored.coarsened(fine, len(paths))
    for number, marker in enumerate(MARKERS, len(paths) + 1):
        if marker in strings:
            classes[strings.index(marker)] = number
    if classes.max() >= len(paths):
        paths = _with_reserved_paths(paths)
    counts = occurrences if stored.text.is_spaced else None
    if vocabulary and vocabulary.counts:
        counts = np.array(vocabulary.counts)
    return Listing(index, stored.name, strings, groups, classes, origins, occurrences, counts, paths)


def _searched(view: StoredView, strings: list[str]) -> _Entries:
    def answer(batch: Batch) -> Ints:
        clusters = view.clusters_of(batch)
        return np.column_stack([batch.groups, clusters, view.origins_of(batch, clusters), batch.ranges.counts])

    return _Entries(strings, *over_blocks(view.text, strings, answer, np.zeros((0, 4), np.int64)).T)


def _own_entries(view: StoredView, with_phrases: bool) -> _Entries:
    """Their groups are known, so nothing is searched for and numba is not loaded."""
    text = view.text
    group_of = _stored_words(text) if text.is_spaced else {}
    if with_phrases or not text.is_spaced:
        whole = np.flatnonzero(text.phrases.tiers() == WHOLE_TIER)
        group_of.update(zip(text.spell(whole), whole.tolist(), strict=True))
    strings, groups = list(group_of), np.fromiter(group_of.values(), np.int64)
    order = np.argsort(-text.groups.counts[groups], kind="stable")
    strings, groups = [strings[row] for row in order.tolist()], groups[order]
    labels = view.labels[groups]
    origins = np.where(labels == view.unknown_cluster, ORIGINS.index("unknown"), ORIGINS.index("stored"))
    return _Entries(strings, groups, labels, origins, text.groups.counts[groups])


def _stored_words(text: StoredText) -> dict[str, int]:
    """Each word's group. They are found by symbol, because Hong and Kong have one group between them."""
    slots = text.tree.slots
    children = slots[(slots[:, PARENT] == ROOT) & (slots[:, SYMBOL] > 0) & (slots[:, GROUP] != NO_GROUP)]
    symbols, groups = children[np.argsort(children[:, SYMBOL])][:, [SYMBOL, GROUP]].T.tolist()
    words = map(list(text.alphabet.spellings).__getitem__, symbols)
    return {word: group for word, group in zip(words, groups, strict=True) if word != "\n"}


@guarded
def _vectors(index: Index, view: str, strings: list[str], groups: Ints) -> Floats:
    if (groups == NO_GROUP).any():
        return index.vectors(strings, view=view)
    return finite(index.stored_view(view).stored_vectors(groups))


def _with_reserved_paths(paths: list[str]) -> list[str]:
    """The tree has no free leaf, and readers want no path to be the start of another. So the last leaf forks."""
    return [*paths[:-1], paths[-1] + "0", *(f"{paths[-1]}1{number:02b}" for number in range(1 + len(MARKERS)))]
