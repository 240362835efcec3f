"""What the calls for dictionaries answer with, beyond a plain `Term`."""

from dataclasses import dataclass

from substrindex.query.records import Term


@dataclass(frozen=True)
class UnknownTerm(Term):
    cut: str
    """How the tokenizer cuts it today, as in `ちい|かわ`, with a `?` after a token that it only guessed."""
    pos: str
    reading: str
    """In katakana. Empty where the corpus gives none."""
