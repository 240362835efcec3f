"""What the calls that study the corpus answer with. They stand apart so that a one-off query need not define them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

from substrindex.arrays import Ints
from substrindex.corpus.values import Value
from substrindex.query.records import Record

Item = TypeVar("Item")


class Listing(list[Item]):
    """A list that may be cut."""

    def __init__(self, items: Iterable[Item], total: int, occurrences: int) -> None:
        super().__init__(items)
        self.total = total
        """How many items there are in all."""
        self.occurrences = occurrences
        """How many occurrences of the string, or matches of the pattern, they were counted over."""


@dataclass(frozen=True)
class StoredDocument(Record):
    document: int
    text: str
    """As it came."""
    title: str
    id: str
    attributes: dict[str, Value]
    """Missing ones are left out."""
    file: str
    line: int | None
    row: int | None
    """It starts on a line of its file, or is a row of a table; both count from 1."""


@dataclass(frozen=True)
class Attribute(Record):
    name: str
    numbers: int
    dates: int
    texts: int
    missing: int
    """These four count documents."""
    values: int
    """How many are distinct."""
    examples: list[Value]
    """The first few and the last, in order."""


@dataclass(frozen=True)
class Rate(Record):
    value: Value | None
    """None for the documents that lack the attribute."""
    count: int
    per_million: float
    """Of the symbols of the documents with this value."""
    documents: int
    """Those that hold the string."""
    all_documents: int
    symbols: int
    keyness: float
    """The log-likelihood ratio G² against the other values; negative where the string is rarer here."""


@dataclass(frozen=True)
class KeyTerm(Record):
    string: str
    value: Value | None
    count: int
    elsewhere: int
    """Its occurrences in the documents with this value, and in the others, also inside longer words."""
    keyness: float
    log_ratio: float
    documents: int
    """Those with this value that hold it."""
    cluster: int
    example: str


@dataclass(frozen=True)
class KeyCluster(Record):
    value: Value | None
    cluster: int
    count: int
    elsewhere: int
    """How many words of the cluster stand in the documents with this value, and in the others."""
    keyness: float
    log_ratio: float
    members: list[str]
    """The words that add most to the difference."""


@dataclass(frozen=True)
class Hit(Record):
    string: str
    count: int
    """How often the pattern matches with these slots."""
    slots: list[str]
    """What stands for each `*`, choice and `~`."""
    anywhere: int
    """The string's `count`, which also takes in where it is part of longer words."""


@dataclass(frozen=True)
class Collocation(Record):
    string: str
    count: int
    """How often it stands as a word in a window. A word in two windows counts once."""
    left: int
    right: int
    frequency: int
    """How often it stands as a word anywhere."""
    log_dice: float
    log_likelihood: float
    mi: float


@dataclass(frozen=True)
class DocumentTable:
    counts: Any
    """A scipy.sparse.csr_array, with a row for each of `documents` and a column for each of `columns`."""
    documents: Ints
    columns: list[str]
