"""What a format's reader is given: an open file and the options of the reading."""

import io
import os
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import TextIO

from substrindex.corpus.readers.fields import Fields
from substrindex.corpus.readers.files import BOM, STDIN, error_at, numbered
from substrindex.errors import InputError

_LONGEST_PEEK = 1 << 12


class Source:
    """An open text file whose first line can be looked at before it is read, even in a pipe."""

    def __init__(self, path: Path, stream: TextIO, fields: Fields, documents: str) -> None:
        self.path, self.fields, self.documents = path, fields, documents
        self._stream = stream
        peeked = [stream.readline(_LONGEST_PEEK)]
        while peeked[-1].isspace():
            peeked.append(stream.readline(_LONGEST_PEEK))
        self._peeked = "".join(peeked)
        self.first_line = peeked[-1].removesuffix("\n").removeprefix(BOM)
        """The start of the first line that is not blank."""

    @property
    def title(self) -> str:
        # A name in another encoding than the system's holds surrogates, which no index can store.
        return "" if self.path == STDIN else os.fsencode(self.path.name).decode("utf-8", "backslashreplace")

    def read(self, size: int = -1) -> str:
        """About `size` characters, or all that are left."""
        peeked, self._peeked = self._peeked, ""
        return peeked + self._stream.read(size)

    def chunks(self, size: int) -> Iterator[str]:
        """The text, about `size` characters at a time however long its lines are, less the BOMs that `lines` drops."""
        before = "\n"
        while chunk := self.read(size):
            yield (before + chunk).replace("\n" + BOM, "\n")[1:]
            before = chunk[-1]

    def raw_lines(self) -> Iterator[str]:
        rest_of_line = "" if self._peeked.endswith("\n") else self._stream.readline()
        return chain(io.StringIO(self.read(0) + rest_of_line), self._stream)

    def lines(self) -> Iterator[tuple[int, str]]:
        return numbered(self.raw_lines())

    def error(self, line_number: int, problem: object) -> InputError:
        return error_at(self.path, line_number, str(problem))
