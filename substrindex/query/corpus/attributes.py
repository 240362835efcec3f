"""An index's attributes: a document's values, and the distinct values of each."""

from typing import NamedTuple

import numpy as np

from substrindex.arrays import Array, Ints
from substrindex.corpus.attributes import MISSING, Attributes
from substrindex.corpus.readers.fields import folded, listed
from substrindex.corpus.values import DATE, NUMBER, TEXT, Value, as_value, folded_value
from substrindex.errors import OptionError
from substrindex.index.attributes import load_attributes
from substrindex.query.corpus.memos import remembered
from substrindex.query.corpus.records import Attribute
from substrindex.query.stored_text import StoredText

PERIODS = {"year": 4, "month": 6, "day": 8}
"""How many digits of a date's key each keeps."""
_KEY_DIGITS = 14
_EXAMPLES = 5


class Field(NamedTuple):
    """One attribute. All but the first two have a row for each of its values that a document has."""

    name: str
    of_documents: Ints
    """Each document's code."""
    codes: Ints
    kinds: Ints
    keys: Array


@remembered
def stored_attributes(text: StoredText) -> Attributes:
    stored = load_attributes(text.store)
    text.store.check(stored.keys)
    return stored


def value_of(stored: Attributes, code: int) -> Value:
    return as_value(stored.values[code - 1], stored.kinds.item(code - 1), stored.keys.item(code - 1))


def attributes_at(text: StoredText, documents: Ints) -> list[dict[str, Value]]:
    stored = stored_attributes(text)
    if not (names := stored.names.tolist()):
        return [{} for _ in range(len(documents))]
    rows = stored.codes[:, documents].T.tolist()
    values = {code: value_of(stored, code) for code in {code for row in rows for code in row} - {MISSING}}
    return [{name: values[code] for name, code in zip(names, row, strict=True) if code != MISSING} for row in rows]


def find_field(text: StoredText, name: str) -> Field | None:
    names = list(map(folded, stored_attributes(text).names.tolist()))
    return _field(text, names.index(folded(name))) if folded(name) in names else None


def no_such_attribute(text: StoredText, name: str) -> str:
    names = stored_attributes(text).names.tolist()
    choice = f"choose from {listed(names)}, or build" if names else "build"
    return f"the index has no attribute {name!r:.80}; {choice} it again with --attribute"


@remembered
def _field(text: StoredText, row: int) -> Field:
    stored = stored_attributes(text)
    text.store.check(stored.codes, stored.kinds, stored.values.data, stored.values.bounds)
    is_used = np.zeros(len(stored.values) + 1, bool)
    is_used[stored.codes[row]] = True
    values = np.flatnonzero(is_used[1:])
    return Field(stored.names[row], stored.codes[row], values + 1, stored.kinds[values], stored.keys[values])


@remembered
def folded_texts(text: StoredText, name: str) -> list[str]:
    """Each value of a field."""
    field, values = find_field(text, name), stored_attributes(text).values.tolist()
    assert field
    return [folded_value(values[code - 1]) for code in field.codes.tolist()]


def distinct_values(text: StoredText, field: Field, period: str | None = None) -> tuple[Ints, Ints]:
    """The place of each of the field's values among the distinct ones, and one row for each of those.

    Numbers come first, then dates, then text, each in rising order.
    """
    keys, is_text = field.keys.copy(), field.kinds == TEXT
    if period:
        keys[field.kinds == DATE] //= 10 ** (_KEY_DIGITS - PERIODS[period])
    if is_text.any():
        texts = np.array(folded_texts(text, field.name), object)[is_text]
        keys[is_text] = np.unique(texts, return_inverse=True)[1]
    order = np.lexsort((keys, field.kinds))
    is_new = np.ones(len(order), bool)
    is_new[1:] = (np.diff(keys[order]) != 0) | (np.diff(field.kinds[order]) != 0)
    places = np.empty(len(order), np.int64)
    places[order] = np.cumsum(is_new) - 1
    return places, order[is_new]


def shown_value(text: StoredText, field: Field, row: int, period: str | None = None) -> Value:
    if period and field.kinds[row] == DATE:
        digits = f"{int(field.keys[row]):0{_KEY_DIGITS}}"[: PERIODS[period]]
        return int(digits) if period == "year" else "-".join(filter(None, (digits[:4], digits[4:6], digits[6:])))
    return value_of(stored_attributes(text), field.codes.item(row))


def grouping_field(text: StoredText, by: str) -> tuple[Field, str | None]:
    """With the period of `date:month`."""
    if not isinstance(by, str):
        raise OptionError(f"--by is {by!r}; give the name of one attribute")
    if field := find_field(text, by):
        return field, None
    name, _, period = folded(by).rpartition(":")
    if not (field := find_field(text, name)):
        raise OptionError(f"--by: {no_such_attribute(text, name if period in PERIODS and name else by)}")
    if period not in PERIODS or DATE not in field.kinds:
        raise OptionError(f"--by {by!r}: only dates have periods, which are {', '.join(PERIODS)}; give --by {name}")
    return field, period


def describe_attributes(text: StoredText) -> list[Attribute]:
    described = []
    for row in range(len(stored_attributes(text).names)):
        field = _field(text, row)
        documents = np.bincount(field.of_documents)[field.codes]
        kinds = [int(documents[field.kinds == kind].sum()) for kind in (NUMBER, DATE, TEXT)]
        distinct = distinct_values(text, field)[1].tolist()
        examples = [shown_value(text, field, each) for each in distinct[:-1][: _EXAMPLES - 1] + distinct[-1:]]
        missing = len(field.of_documents) - sum(kinds)
        described.append(Attribute(field.name, kinds[0], kinds[1], kinds[2], missing, len(distinct), examples))
    return described
