"""Makes a document of a record: a JSON object, a row of a table, or a mapping."""

import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from numbers import Number
from typing import Any, NamedTuple

from substrindex.corpus.documents import Document
from substrindex.corpus.readers.nesting import Flat, Nesting, dotted_names

ABSENT = object()
"""The name of a field that a record does not have."""

FILE_ATTRIBUTES = ("file", "folder")
"""What any document of a file has, unless its records have fields of these names."""

_SHOWN_FIELDS, _SHOWN_LENGTH = 40, 100
_PANDAS_MISSING = ("NAType", "NaTType")
_LONGEST_NAME = 1000
_REMEMBERED_LAYOUTS = 1000


class RecordError(Exception):
    """What is wrong with a record. The reader that catches it knows the place, and raises the InputError."""


class Layout(NamedTuple):
    """The fields that play each part, spelled as the record spells them."""

    texts: tuple[Any, ...]
    title: Any
    id: Any
    attributes: tuple[tuple[str, Any], ...]
    """Each as it was asked for, and as it is spelled."""


class Fields:
    """Picks the fields of records, and remembers which it has indexed, kept and seen."""

    def __init__(self, text_fields: Sequence[str] = (), attributes: Sequence[str] = ()) -> None:
        self.wanted = tuple(dict.fromkeys(text_fields)) or ("text",)
        self.attributes: list[str] = []
        self.indexed: dict[str, None] = {}
        self.seen: dict[str, None] = {}
        self.kept: set[str] = set()
        """The fields that gave attributes."""
        self.found: set[str] = set()
        """The attributes that some document had."""
        self.found_in_file: set[str] = set()
        self._required: list[str] = []
        self._layouts: dict[tuple[Any, ...], Layout] = {}
        self._last_record: Mapping[Any, Any] = {}
        self.ask_for(attributes)

    def ask_for(self, attributes: Sequence[str], optional: Sequence[str] = ()) -> None:
        for name in [*optional, *attributes]:
            if folded(name) not in map(folded, self.attributes):
                self.attributes.append(name)
        self._required += [name for name in self.attributes if folded(name) in map(folded, attributes)]
        self.nesting = Nesting(self.wanted, self.attributes)
        self.begin_file()

    def begin_file(self) -> None:
        self._layouts.clear()
        self.found_in_file.clear()

    def documents(self, record: Mapping[Any, Any]) -> Iterator[Document]:
        """Several, or none, if a dotted text field leads through a list."""
        return map(self.document, self.nesting.records(record) if self.nesting.steps else [record])

    def document(self, record: Mapping[Any, Any]) -> Document:
        names = tuple(record)
        texts, title, id_, attributes = self._layouts.get(names) or self.layout(names, record)
        try:
            if len(texts) == 1:
                text = as_text(record[texts[0]])
            else:
                text = "\n".join(filter(None, (as_text(record[name]) for name in texts)))
        except RecordError as error:
            inside = dotted_names({name: record[name] for name in texts})
            if inside == list(map(str, texts)):
                raise
            raise RecordError(f"{error}, or name a field inside it with --text-field: {listed(inside)}") from None
        # With short records, Document's own constructor would take a seventh of the reading time.
        document = tuple.__new__(Document, (text, as_label(record.get(title)), as_label(record.get(id_))))
        if attributes:
            document.attributes = present_values(record, attributes)
        return document

    def attributes_in(self, record: Mapping[Any, Any]) -> dict[str, Any]:
        """For a record whose text is elsewhere."""
        if not self.attributes:
            return {}
        flat = next(self.nesting.records(record))
        self.seen |= dict.fromkeys(map(_spelled, flat))
        return present_values(flat, self._attribute_fields(tuple(flat), ("",)))

    def layout(self, names: tuple[Any, ...], record: Mapping[Any, Any] | None = None) -> Layout:
        texts = [name for wanted in self.wanted for name in _only_match(wanted, names)]
        if not texts:
            raise RecordError(no_such_field(self.wanted, names if record is None else dotted_names(record)))
        scopes: tuple[str, ...] = ("",)
        beside_text: tuple[str, ...] = ()
        if isinstance(record, Flat):
            scopes, beside_text = record.scopes, (texts[0][: texts[0].rfind(".") + 1],)
        # A wrapper's title suits its records, but its id is not theirs.
        title = next((name for scope in scopes + beside_text for name in _matches(scope + "title", names)), ABSENT)
        id_ = next((name for scope in scopes[:1] + beside_text for name in _matches(scope + "id", names)), ABSENT)
        layout = Layout(tuple(dict.fromkeys(texts)), title, id_, self._attribute_fields(names, scopes + beside_text))
        self.indexed |= dict.fromkeys(map(_spelled, texts))
        self.seen |= dict.fromkeys(filter(None, map(_spelled, names)))
        self._last_record = record or {}
        if len(self._layouts) < _REMEMBERED_LAYOUTS:
            self._layouts[names] = layout
        return layout

    def _attribute_fields(self, names: tuple[Any, ...], scopes: tuple[str, ...]) -> tuple[tuple[str, Any], ...]:
        pairs = []
        for asked in self.attributes:
            name = next((name for scope in scopes for name in _only_match(scope + asked, names)), ABSENT)
            if name is not ABSENT:
                pairs.append((asked, name))
                self.kept.add(_spelled(name))
                self.found.add(asked)
                self.found_in_file.add(asked)
        return tuple(pairs)

    def never_found(self) -> list[str]:
        return [wanted for wanted in self.wanted if not _matches(wanted, tuple(self.indexed))]

    def check_attributes(self, also: Sequence[str] = ()) -> None:
        """Any record may lack an attribute, so a misspelled one shows only at the end."""
        if missing := [name for name in dict.fromkeys(self._required) if name not in self.found]:
            fields = dict.fromkeys([*self.seen, *dotted_names(self._last_record), *also])
            names = " or ".join(map(repr, missing))
            raise RecordError(f"no field {names}; the fields are {listed(fields)}: give --attribute one of them")


def present_values(record: Mapping[Any, Any], fields: tuple[tuple[str, Any], ...]) -> dict[str, Any]:
    values = {}
    for asked, name in fields:
        value = record[name]
        if _checked(value).strip() if isinstance(value, str) else type(value) is int or not is_missing(value):
            values[asked] = value
    return values


def folded(name: object) -> str:
    """A name less what people do not see or type alike: case, width, composition, padding and line breaks."""
    return _folded(str(name)[:_LONGEST_NAME])


@lru_cache(1024)
def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def no_such_field(wanted: Sequence[str], found: Iterable[object]) -> str:
    names = " or ".join(map(repr, wanted))
    endings = tuple(f".{folded(name)}" for name in wanted)
    fields = listed(sorted(found, key=lambda name: not folded(name).endswith(endings)))
    return f"no field {names}; the fields are {fields}: name the one that holds the text with --text-field"


def listed(names: Iterable[object]) -> str:
    shown = [repr(_spelled(name)[:_SHOWN_LENGTH]) for name in names]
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
    """None, NaN, or pandas' NA and NaT, which are known by name so that pandas need not be imported."""
    return value is None or (isinstance(value, Number) and value != value) or type(value).__name__ in _PANDAS_MISSING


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


def _only_match(wanted: str, names: tuple[Any, ...]) -> list[Any]:
    matches = _matches(wanted, names)
    if len(matches) > 1:
        raise RecordError(f"several fields are named {wanted!r} ({listed(matches)}); rename all but one")
    return matches


def _matches(wanted: str, names: tuple[Any, ...]) -> list[Any]:
    """The names that are spelled as wanted, or else those that differ only as `folded` allows."""
    return [name for name in names if name == wanted] or [name for name in names if folded(name) == folded(wanted)]
