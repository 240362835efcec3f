"""What the calls for dictionaries answer with, beyond a plain `Term`."""

from dataclasses import dataclass

from substrindex.query.records import Record, Term


@dataclass(frozen=True)
class UnknownTerm(Term):
    cut: str
    """How the tokenizer cuts it today, as in `ちい|かわ`, with a `?` after a token that it only guessed."""
    pos: str
    reading: str
    """In katakana. Empty where the corpus gives none."""


@dataclass(frozen=True)
class Variant(Record):
    string: str
    """The more frequent of the two."""
    variant: str
    kind: str
    score: float
    """From 0 to 1."""
    count: int
    """Each count leaves out the occurrences that lie inside the other string."""
    variant_count: int
    example: str
    """Of the variant."""
