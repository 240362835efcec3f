"""What a format's reader is given: an open file and the options of the reading."""

import io
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple, TextIO

from substrindex.corpus.readers.blanks import Blanks
from substrindex.corpus.readers.fields import Fields
from substrindex.corpus.readers.files import BOM, STDIN, Member, StrPath, error_at, numbered, title_of
from substrindex.errors import InputError

_LONGEST_PEEK = 1 << 12
_BLANK_LINES_ONE_BY_ONE = 100  # A pipe's first line with text is answered as it comes, unless it is this far down.


class Reading(NamedTuple):
    """The options that a reader goes by."""

    fields: Fields
    documents: str = "file"
    sheet: str | None = None


class Source:
    """An open text file whose first line can be looked at before it is read, even in a pipe."""

    def __init__(self, path: StrPath, stream: TextIO, reading: Reading) -> None:
        self.path, self.fields, self.documents = path, reading.fields, reading.documents
        self._stream = stream
        blanks, peeked = Blanks(), stream.readline(_LONGEST_PEEK)
        while peeked.isspace():
            blanks.hold(peeked)
            peeked = stream.read(16 * _LONGEST_PEEK) if len(blanks) > _BLANK_LINES_ONE_BY_ONE else ""
            peeked += stream.readline(_LONGEST_PEEK)
        self._peeked: Iterator[str] = chain(blanks.release(), [peeked])
        start = peeked.rfind("\n", 0, len(peeked) - len(peeked.lstrip())) + 1
        self.first_line = peeked[start : start + _LONGEST_PEEK].partition("\n")[0].removeprefix(BOM)
        """The start of the first line that is not blank."""

    @property
    def title(self) -> str:
        return title_of(self.path)

    @property
    def has_more_at_hand(self) -> bool:
        return isinstance(self.path, Member) or (Path(self.path) != STDIN and Path(self.path).is_file())

    def second_line(self) -> str:
        """The start of the line after `first_line`, which is not used up either."""
        line = self._stream.readline(_LONGEST_PEEK)
        self._peeked = chain(self._peeked, [line])
        return line

    def read(self, size: int) -> str:
        """The next piece of the text, of up to about `size` characters. It is empty only at the end."""
        return next(self._peeked, "") or self._stream.read(size)

    def chunks(self, size: int) -> Iterator[str]:
        """The text, about `size` characters at a time however long its lines are, less the BOMs that `lines` drops."""
        before = "\n"
        while chunk := self.read(size):
            yield (before + chunk).replace("\n" + BOM, "\n")[1:]
            before = chunk[-1]

    def raw_lines(self) -> Iterator[str]:
        return chain(self._peeked_lines(), self._stream)

    def _peeked_lines(self) -> Iterator[str]:
        begun: list[str] = []
        for piece in self._peeked:
            ended, newline, rest = piece.rpartition("\n")
            if newline:
                yield from io.StringIO("".join([*begun, ended, newline]))
                begun = []
            begun.append(rest)
        if any(begun):
            yield "".join(begun) + self._stream.readline()

    def lines(self) -> Iterator[tuple[int, str]]:
        return numbered(self.raw_lines())

    def error(self, line_number: int, problem: object) -> InputError:
        return error_at(self.path, line_number, str(problem))
