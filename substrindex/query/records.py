"""What an index answers with. A record's fields are the keys of the command's `--json`."""

from dataclasses import dataclass, fields
from typing import Any, Literal, NamedTuple

Origin = Literal["stored", "projected", "composed", "unknown"]
ORIGINS: tuple[Origin, ...] = ("stored", "projected", "composed", "unknown")


def origin_number(is_stored: Any, occurs: Any, is_known: Any) -> Any:
    """The place in ORIGINS, from booleans or arrays of them. A string with no vector is unknown even if it occurs."""
    return len(ORIGINS) - 1 - is_known * (1 + occurs + is_stored)


@dataclass(frozen=True)
class Record:
    """Fields read as `record.count` or as `record["count"]`."""

    def keys(self) -> list[str]:
        return [field.name for field in fields(self)]

    def __getitem__(self, name: str) -> Any:
        return vars(self)[name]

    def as_dict(self) -> dict[str, Any]:
        """The record as JSON would hold it."""
        return {name: plain(value) for name, value in vars(self).items()}


def plain(value: Any) -> Any:
    """Records and named tuples as dictionaries, at any depth."""
    if isinstance(value, Record):
        return value.as_dict()
    if hasattr(value, "_fields"):
        return value._asdict()
    return list(map(plain, value)) if isinstance(value, list) else value


class Neighbor(NamedTuple):
    string: str
    similarity: float


@dataclass(frozen=True)
class Feature(Record):
    context: str
    """left, right, near, sentence or document."""
    text: str
    """The symbol, segment, sentence or document title. Empty for the edge of a document."""
    count: int
    occurrences: int
    """How many occurrences of the string `count` was taken over: all, or an even sample."""


@dataclass(frozen=True)
class Lookup(Record):
    string: str
    count: int
    origin: Origin
    group: int | None
    representative: str | None
    cluster: int


@dataclass(frozen=True)
class Extent(Record):
    """What always stands before and after the string, and the shortest strings that occur in just the same places."""

    before: str
    after: str
    shortest: list[str]


@dataclass(frozen=True)
class Answer(Lookup):
    view: str
    extent: Extent | None
    members: list[str]
    """Typical members of the cluster."""
    neighbors: list[Neighbor]
    features: list[Feature]


@dataclass(frozen=True)
class Member(Record):
    string: str
    count: int
    similarity: float
    """The cosine to the cluster's centroid."""
    group: int


@dataclass(frozen=True)
class Cluster(Record):
    cluster: int
    path: str
    """Its way down the tree over the clusters."""
    groups: int
    phrases: int
    members: list[str]
    """Typical members."""


@dataclass(frozen=True)
class Occurrence(Record):
    before: str
    string: str
    after: str
    document: int
    title: str
    id: str
    offset: int
    """Where the string begins in the document's text as it came."""
    file: str
    line: int | None
    """The line of the file that holds the string, or in a file of records, where its record begins."""
    row: int | None
    attributes: dict[str, int | float | str]


@dataclass(frozen=True)
class Term(Record):
    string: str
    score: float
    count: int
    documents: int
    cluster: int
    example: str


class Counted(NamedTuple):
    string: str
    occurrences: int


@dataclass(frozen=True)
class Side(Record):
    symbols: list[Counted]
    """The most frequent first. The empty string stands for the edge of a document."""
    distinct: int
    """How many different symbols stand there in all."""


@dataclass(frozen=True)
class Sides(Record):
    left: Side
    right: Side


class Phrase(NamedTuple):
    """`text[start:end] == string`, in the text that was given."""

    start: int
    end: int
    string: str
    cluster: int


@dataclass(frozen=True)
class Info(Record):
    path: str
    format_version: int
    build_id: str
    bytes: int
    characters: int
    symbols: int
    alphabet: int
    documents: int
    groups: int
    phrases: int
    views: dict[str, dict[str, int]]
    """Each view's rank and number of clusters. The first view is the default."""
    options: dict[str, Any]
    added: dict[str, int]
    """The documents and characters added since the views were fitted."""
    attributes: list[str]
    """The names that `where` and `by` take."""
    model: dict[str, int] | None
    """For an export `--to model`: how often the corpus has any string that it holds as text, and as a hash."""
    sample: bool
    """Whether it is an index of the bundled sample."""
