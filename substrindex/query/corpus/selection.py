"""Divides the documents into the parts that `--where` and `--by` name."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from substrindex.arrays import Array, Ints
from substrindex.corpus.values import Value
from substrindex.errors import OptionError
from substrindex.query.batches import side_by_side
from substrindex.query.corpus.attributes import distinct_values, grouping_field, shown_value, stored_attributes
from substrindex.query.corpus.conditions import documents_meeting
from substrindex.query.corpus.documents import documents_of
from substrindex.query.corpus.memos import remembered
from substrindex.query.stored_text import Match, StoredText
from substrindex.runtime.workers import slices

Where = str | Iterable[str] | None

SELECTED, REST = range(2)
BLOCK = 1 << 16
"""So many occurrences are worked on at once, which keeps what they touch in the cache."""


@dataclass(frozen=True, eq=False)
class Parts:
    labels: Ints
    """Each document's part, or `len(values)` if it is in none."""
    values: list[Value | None]
    """None names the documents that lack the attribute."""
    sizes: Ints
    """The symbols of each part."""
    documents: Ints
    listed: int
    """How many of the first parts were asked about. The rest is only compared with."""


def conditions_in(where: Where) -> tuple[str, ...]:
    if where is None:
        return ()
    conditions = tuple(where) if isinstance(where, Iterable) and not isinstance(where, str) else (where,)
    if isinstance(where, dict) or not all(isinstance(each, str) for each in conditions):
        raise OptionError(f"where is {where!r:.60}; give a condition such as 'year>=2020', or a list of them")
    return conditions


def parts_of(text: StoredText, by: str | None, where: Where) -> Parts:
    """The selected documents by their values; or with no `by`, the SELECTED and the REST."""
    if by is not None:
        grouping_field(text, by)
    return _parts(text, by, conditions_in(where))


def selection_of(text: StoredText, where: Where) -> Parts | None:
    """None for the whole corpus."""
    conditions = conditions_in(where)
    return _parts(text, None, conditions) if conditions else None


@remembered
def _parts(text: StoredText, by: str | None, conditions: tuple[str, ...]) -> Parts:
    is_selected = np.ones(len(text.ids), bool)
    for condition in conditions:
        is_selected &= documents_meeting(text, condition)
    if by is None:
        return _sized(text, ~is_selected, [" and ".join(conditions) or "all", "the rest"], 1)
    field, period = grouping_field(text, by)
    places, rows = distinct_values(text, field, period)
    place_of_code = np.full(len(stored_attributes(text).values) + 1, len(rows))
    place_of_code[field.codes] = places
    labels = place_of_code.take(field.of_documents)
    is_used = np.bincount(labels[is_selected], minlength=len(rows) + 1) > 0
    values: list[Value | None] = [shown_value(text, field, row, period) for row in rows[is_used[:-1]].tolist()]
    values += [None] * int(is_used[-1])
    return _sized(text, np.where(is_selected, (np.cumsum(is_used) - 1)[labels], len(values)), values, len(values))


def _sized(text: StoredText, labels: Array, values: list[Value | None], listed: int) -> Parts:
    text.store.check(text.documents)
    labels = labels.astype(np.min_scalar_type(len(values)))
    sizes = np.bincount(labels, np.diff(text.documents) - 1, len(values) + 1)[:-1].astype(np.int64)
    return Parts(labels, values, sizes, np.bincount(labels, minlength=len(values) + 1)[:-1], listed)


def is_selected(text: StoredText, positions: Ints, selection: Parts) -> Array:
    chosen: Array = selection.labels.take(documents_of(text, positions)) == SELECTED
    return chosen


def selected_positions(text: StoredText, match: Match, selection: Parts | None) -> Ints:
    """A string's occurrences in the selected documents, in the order of its suffix range."""
    positions = text.positions(match.first, match.size)
    if selection is None or not match.size:
        return positions
    blocks = [positions[block] for block in slices(match.size, BLOCK)]
    return np.concatenate(side_by_side(lambda some: some.compress(is_selected(text, some, selection)), blocks))
