"""A condition of `--where`, such as `year>=2020`, and the documents that meet it."""

import re

import numpy as np

from substrindex.arrays import Array
from substrindex.corpus.attributes import MISSING
from substrindex.corpus.values import DATE, NUMBER, TEXT, folded_value, number_in, period_in
from substrindex.errors import OptionError
from substrindex.query.corpus.attributes import (
    Field,
    find_field,
    folded_texts,
    no_such_attribute,
    shown_value,
    stored_attributes,
)
from substrindex.query.stored_text import StoredText

_SPELLED = {
    "==": "=",
    "<>": "!=",
    "≠": "!=",
    "≤": "<=",
    "≦": "<=",
    "=<": "<=",
    "≥": ">=",
    "≧": ">=",
    "=>": ">=",
    "〜": "~",
}
_OPERATOR = re.compile("|".join([*_SPELLED, "!=", "<=", ">=", "[=<>~]"]))
_QUOTED = re.compile(r"""(["'])(.*)\1|[“‘”’「](.*)[”’」]""")


def documents_meeting(text: StoredText, condition: str) -> Array:
    """A document that lacks the attribute meets only `FIELD=`."""
    try:
        field, operator, value = _parsed(text, folded_value(condition))
        is_met = np.zeros(len(stored_attributes(text).values) + 1, bool)
        if value:
            is_met[field.codes] = _values_meeting(text, field, operator, value)
        elif operator in ("=", "!="):
            is_met[:], is_met[MISSING] = operator == "!=", operator == "="
        else:
            raise OptionError(f"nothing follows {operator}; add a value")
    except OptionError as error:
        raise OptionError(f"--where {condition!r:.200}: {error}") from None
    met: Array = is_met.take(field.of_documents)
    return met


def _parsed(text: StoredText, condition: str) -> tuple[Field, str, str]:
    operators = list(_OPERATOR.finditer(condition))
    if not operators:
        raise OptionError("it compares nothing; write FIELD=VALUE, or use != < <= > >= ~, and quote it for the shell")
    for operator in operators:  # A name may hold one.
        if field := find_field(text, _unquoted(condition[: operator.start()])):
            return field, _SPELLED.get(operator[0], operator[0]), condition[operator.end() :].strip()
    if len(operators) > 1 and find_field(text, condition[operators[0].end() : operators[1].start()]):
        raise OptionError("a range takes two conditions, each with the field first; repeat --where")
    raise OptionError(no_such_attribute(text, condition[: operators[0].start()].strip()))


def _unquoted(value: str) -> str:
    quoted = _QUOTED.fullmatch(value.strip())
    return value.strip() if not quoted else quoted[2] or quoted[3] or ""


def _values_meeting(text: StoredText, field: Field, operator: str, value: str) -> Array:
    if operator not in ("=", "!=", "~"):
        return _ordered(text, field, operator, _unquoted(value))
    test = _holding if operator == "~" else _equal
    # A value may itself have quotes or a bar.
    if not (is_met := test(text, field, value)).any():
        choices = list(map(_unquoted, value.split("|")))
        if not all(choices):
            raise OptionError("one of its values is empty; write FIELD=A|B, or FIELD= for documents that lack it")
        is_met = np.logical_or.reduce([test(text, field, choice) for choice in [_unquoted(value), *choices]])
        if operator != "~" and not is_met.any():
            _check_unmatched(field, choices)
    return ~is_met if operator == "!=" else is_met


def _check_unmatched(field: Field, choices: list[str]) -> None:
    """No document need have a value, but one that none could have is a mistake."""
    for choice in choices:
        if again := _OPERATOR.search(choice):
            raise OptionError(f"a second {again[0]} follows; repeat --where for each condition, or write FIELD=A|B")
        if len(field.kinds) and TEXT not in field.kinds and not _bounds(choice):
            raise OptionError(f"{choice!r} is no number or date, as all of {field.name} are; for several write A|B")


def _bounds(value: str) -> dict[int, tuple[float, float]]:
    """For each kind that the value may be of, the least key that equals it and the least above. 2020 is of both."""
    bounds: dict[int, tuple[float, float]] = {}
    if (number := number_in(value)) is not None:
        bounds[NUMBER] = number, float(np.nextafter(number, np.inf))
    if period := period_in(value) or period_in(value + "年"):
        bounds[DATE] = period
    return bounds


def _equal(text: StoredText, field: Field, value: str) -> Array:
    is_met = np.zeros(len(field.codes), bool)
    for kind, (low, high) in _bounds(value).items():
        is_met |= (field.kinds == kind) & (low <= field.keys) & (field.keys < high)
    if TEXT in field.kinds:
        texts, lower = folded_texts(text, field.name), value.casefold()
        is_met |= [each == value for each in texts] if value in texts else [each.casefold() == lower for each in texts]
    return is_met


def _holding(text: StoredText, field: Field, value: str) -> Array:
    lower = value.casefold()
    return np.array([lower in each.casefold() for each in folded_texts(text, field.name)], bool)


def _ordered(text: StoredText, field: Field, operator: str, value: str) -> Array:
    if not (bounds := _bounds(value)):
        remedy = "repeat --where for each condition" if _OPERATOR.search(value) else "give one, as 3.5 or 2020-04-01"
        raise OptionError(f"{value!r} after {operator} is no number or date; {remedy}")
    if len(field.kinds) and not np.isin(field.kinds, list(bounds)).any():
        raise OptionError(
            f"{field.name} holds values such as {shown_value(text, field, 0)!r:.40}, which {value} cannot be ordered"
            " with; compare by = or ~, or write its dates with the year first"
        )
    is_met = np.zeros(len(field.codes), bool)
    for kind, (low, high) in bounds.items():
        bound = high if operator in ("<=", ">") else low
        is_met |= (field.kinds == kind) & (field.keys < bound if operator[0] == "<" else field.keys >= bound)
    return is_met
