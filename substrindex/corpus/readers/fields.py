"""Makes a document of a record: a JSON object, a row of a table, or a mapping."""

from collections.abc import Iterable, Mapping, Sequence
from numbers import Number
from typing import Any, NamedTuple

from substrindex.corpus.documents import Document

ABSENT = object()
"""The name of a field that a record does not have."""

_SHOWN_FIELDS = 20
_REMEMBERED_LAYOUTS = 1000


class RecordError(Exception):
    """What is wrong with a record. The reader that catches it knows the place, and raises the InputError."""


class Layout(NamedTuple):
    """The fields that play each part, spelled as the record spells them."""

    texts: tuple[Any, ...]
    title: Any
    id: Any


class Fields:
    """Picks the fields of records, and remembers which it has indexed and which it has seen."""

    def __init__(self, text_fields: Sequence[str] = ()) -> None:
        self.wanted = tuple(dict.fromkeys(text_fields)) or ("text",)
        self.indexed: dict[str, None] = {}
        self.seen: dict[str, None] = {}
        self._layouts: dict[tuple[Any, ...], Layout] = {}

    def document(self, record: Mapping[Any, Any]) -> Document:
        names = tuple(record)
        texts, title, id_ = self._layouts.get(names) or self.layout(names)
        if len(texts) == 1:
            text = as_text(record[texts[0]])
        else:
            text = "\n".join(filter(None, (as_text(record[name]) for name in texts)))
        # With short records, NamedTuple's own constructor would take a seventh of the reading time.
        return tuple.__new__(Document, (text, as_label(record.get(title)), as_label(record.get(id_))))

    def layout(self, names: tuple[Any, ...]) -> Layout:
        texts = []
        for wanted in self.wanted:
            matches = _matches(wanted, names)
            if len(matches) > 1:
                raise RecordError(f"several fields are named {wanted!r} ({listed(matches)}); rename all but one")
            texts += matches
        if not texts:
            raise RecordError(no_such_field(self.wanted, names))
        title, id_ = (next(iter(_matches(label, names)), ABSENT) for label in ("title", "id"))
        layout = Layout(tuple(dict.fromkeys(texts)), title, id_)
        self.indexed |= dict.fromkeys(map(_spelled, texts))
        self.seen |= dict.fromkeys(filter(None, map(_spelled, names)))
        if len(self._layouts) < _REMEMBERED_LAYOUTS:
            self._layouts[names] = layout
        return layout

    def never_found(self) -> list[str]:
        return [wanted for wanted in self.wanted if not _matches(wanted, tuple(self.indexed))]


def folded(name: object) -> str:
    return _spelled(name).casefold()


def no_such_field(wanted: Iterable[str], found: Iterable[object]) -> str:
    names = " or ".join(map(repr, wanted))
    return f"no field {names}; the fields are {listed(found)}: name the one that holds the text with --text-field"


def listed(names: Iterable[object]) -> str:
    shown = [repr(_spelled(name)[:40]) for name in names]
    return ", ".join(shown[:_SHOWN_FIELDS]) + (", ..." if len(shown) > _SHOWN_FIELDS else "") or "none"


def as_text(value: object) -> str:
    """A string as it is, a missing value as no text, a number spelled out, and words joined by spaces."""
    if isinstance(value, str):
        return _checked(value)
    if is_missing(value):
        return ""
    if isinstance(value, Number) and not isinstance(value, bool):
        return str(value)
    if isinstance(value, list | tuple) and all(isinstance(word, str) for word in value):
        return _checked(" ".join(value))
    raise RecordError(f"the text is of type {type(value).__name__}; give a string or a list of words")


def as_label(value: object) -> str:
    if isinstance(value, str):
        return _checked(value)
    if isinstance(value, int):
        return str(value)
    if isinstance(value, float) and value.is_integer():  # One missing id makes pandas write all others as 12.0.
        return str(int(value))
    return "" if is_missing(value) else _checked(str(value))


def is_missing(value: object) -> bool:
    """None, NaN, or pandas' NA, which is known by name so that pandas need not be imported."""
    return value is None or (isinstance(value, Number) and value != value) or type(value).__name__ == "NAType"


def _checked(text: str) -> str:
    if not text.isascii():
        try:
            text.encode("utf-32")  # The quickest scan for surrogates that Python has.
        except UnicodeEncodeError as error:
            raise RecordError(
                f"the lone surrogate \\u{ord(text[error.start]):04x} is half of a character; remove or complete it"
            ) from None
    return text


def _spelled(name: object) -> str:
    return _checked(str(name)).strip()


def _matches(wanted: str, names: tuple[Any, ...]) -> list[Any]:
    """The names that are spelled as wanted, or else those that differ only in case and padding."""
    return [name for name in names if name == wanted] or [name for name in names if folded(name) == folded(wanted)]
