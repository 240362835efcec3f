"""Where the documents as they came differ from their symbols.

Symbols are written out as they are spelled. Under the word unit one space stands between two words, and none beside a
line break. An edit says where the document had something else.
"""

from typing import NamedTuple

from substrindex.arrays import Ints
from substrindex.store.strings import Strings

SYMBOLS, CHARACTERS, LINE_BREAKS = range(3)
"""An edit's sizes: the symbols that it stands for, and how many more characters and line breaks it has than they."""


class Edits(NamedTuple):
    """Edit `numbers[i]` applies at `positions[i]`, which never fall."""

    positions: Ints
    numbers: Ints
    texts: Strings
    sizes: Ints


class Originals(NamedTuple):
    spellings: Edits
    gaps: Edits
    """The whitespace before a symbol, with the line break that the symbol may be. Several edits may follow on."""
