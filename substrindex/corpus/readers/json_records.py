"""JSON Lines and JSON arrays. A record is an object, or a string that is the text."""

import json
import re
from collections.abc import Iterator

from substrindex.corpus.documents import Document
from substrindex.corpus.readers.fields import Fields, RecordError, as_text
from substrindex.corpus.readers.files import BOM
from substrindex.corpus.readers.source import Source
from substrindex.errors import InputError

ARRAY_OF_OBJECTS = r'\s*\[\s*(?:\{\s*"|\{?\s*$)'
"""A pattern for the first line."""

_CHUNK = 1 << 20
_NOT_BLANK = re.compile(f"[^ \t\n{BOM}]")
_BLANK = f" \t\n\u3000{BOM}"
_decode_prefix = json.JSONDecoder().raw_decode


def read_json_lines(source: Source) -> Iterator[Document]:
    return read_json(source) if re.match(ARRAY_OF_OBJECTS, source.first_line) else _line_by_line(source)


def _line_by_line(source: Source) -> Iterator[Document]:
    fields = source.fields
    for number, padded in enumerate(source.raw_lines(), 1):
        line = padded.lstrip(_BLANK)  # Stripping the newline too would copy every line.
        if not line:
            continue
        try:
            record, end = _decode_prefix(line)
            if line[end:].strip(_BLANK):
                raise json.JSONDecodeError("Extra data", line, end)
            document = _document(record, fields)
        except RecordError as error:
            raise source.error(number, error) from None
        except (ValueError, RecursionError) as error:
            remedy = "repair or remove the line, or name another --input-format"
            raise source.error(number, f"not a line of JSON ({_cause(error)}); {remedy}") from error
        yield document


def read_json(source: Source) -> Iterator[Document]:
    """The items of an array, one by one. Many .json files hold objects one after another instead: those too."""
    scanner = _Scanner(source)
    while scanner.peek():
        if not scanner.take("["):
            yield scanner.document()
        elif not scanner.take("]"):
            yield scanner.document()
            while scanner.take(","):
                yield scanner.document()
            if not scanner.take("]"):
                raise scanner.broken("Expecting ',' or ']'")


class _Scanner:
    """A window on the file, so that an array larger than memory can be read."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._window, self._position, self._lines_before = "", 0, 0

    def peek(self) -> str:
        """Move to the next character that is not blank. There is none at the end of the file."""
        while not (found := _NOT_BLANK.search(self._window, self._position)):
            if not self._extend():
                return ""
        self._position = found.start()
        return found[0]

    def take(self, mark: str) -> bool:
        found = self.peek() == mark
        self._position += found
        return found

    def document(self) -> Document:
        self.peek()
        while True:
            try:
                record, end = _decode_prefix(self._window, self._position)
                document = _document(record, self._source.fields)
            except RecordError as error:
                raise self._source.error(self._line_number(), error) from None
            except (ValueError, RecursionError) as error:
                if self._extend():  # The window may have ended inside the record.
                    continue
                self._position = getattr(error, "pos", self._position)
                raise self.broken(_cause(error)) from error
            self._position = end
            return document

    def broken(self, cause: str) -> InputError:
        return self._source.error(self._line_number(), f"not JSON ({cause}); repair it, or name another --input-format")

    def _line_number(self) -> int:
        return self._lines_before + self._window.count("\n", 0, self._position) + 1

    def _extend(self) -> bool:
        # Doubling keeps the retries on one huge record linear in its size.
        more = self._source.read(max(_CHUNK, len(self._window) - self._position))
        if more:
            self._lines_before = self._line_number() - 1
            self._window, self._position = self._window[self._position :] + more, 0
        return bool(more)


def _document(record: object, fields: Fields) -> Document:
    if isinstance(record, dict):
        return fields.document(record)
    if record is None or isinstance(record, str):
        return Document(as_text(record))
    raise RecordError("a record must be a JSON object or a string; for one array of records, pass --input-format json")


def _cause(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return error.msg.removesuffix(" at").removesuffix(" starting")
    return "nested too deeply" if isinstance(error, RecursionError) else "a number is too long"
