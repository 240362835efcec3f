"""JSON Lines and JSON arrays. A record is an object, or a string that is the text."""

import json
import json.scanner
import re
from collections.abc import Iterator
from typing import Any

from substrindex.corpus.documents import Document
from substrindex.corpus.readers.fields import Fields, RecordError, as_text
from substrindex.corpus.readers.files import BOM, MOST_LINES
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
    fields, is_flat = source.fields, not source.fields.nesting.steps
    for number, padded in enumerate(source.raw_lines(), 1):
        line = padded.lstrip(_BLANK)  # Stripping the newline too would copy every line.
        if not line:
            continue
        try:
            record, end = _decode_prefix(line)
            if line[end:].strip(_BLANK):
                raise json.JSONDecodeError("Extra data", line, end)
            is_one = is_flat and type(record) is dict
            documents = [fields.document(record)] if is_one else [each for _, each in _documents(record, fields)]
        except RecordError as error:
            raise source.error(number, error) from None
        except (ValueError, RecursionError) as error:
            remedy = "repair or remove the line, or name another --input-format"
            raise source.error(number, f"not a line of JSON ({_cause(error)}); {remedy}") from error
        for document in documents:
            document.line = number
            yield document


def read_json(source: Source, prefix: str = "") -> Iterator[Document]:
    """The items of an array, one by one. Many .json files hold objects one after another instead: those too."""
    scanner = _Scanner(source)
    for mark in prefix.replace(" ", ""):
        scanner.take(mark)
    while scanner.peek():
        if not scanner.take("["):
            yield from scanner.documents()
        elif not scanner.take("]"):
            yield from scanner.documents()
            while scanner.take(","):
                yield from scanner.documents()
            if not scanner.take("]"):
                raise scanner.broken("Expecting ',' or ']'")


class _Scanner:
    """A window on the file, so that an array larger than memory can be read."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._window, self._position, self._line, self._counted = "", 0, 1, 0
        has_dots = any("." in name for name in source.fields.wanted)
        self._decode = _placing_decoder().raw_decode if has_dots else _decode_prefix

    def peek(self) -> str:
        """Move to the next character that is not blank. There is none at the end of the file."""
        while not (found := _NOT_BLANK.search(self._window, self._position)):
            self._position = len(self._window)
            if not self._extend():
                return ""
        self._position = found.start()
        return found[0]

    def take(self, mark: str) -> bool:
        found = self.peek() == mark
        self._position += found
        return found

    def documents(self) -> list[Document]:
        self.peek()
        while True:
            try:
                record, end = self._decode(self._window, self._position)
                if type(record) is dict and not self._source.fields.nesting.steps:  # The usual case, made quick.
                    document = self._source.fields.document(record)
                    document.line, self._position = self._line_number(), end
                    return [document]
                placed = _documents(record, self._source.fields)
            except RecordError as error:
                raise self._source.error(self._line_number(), error) from None
            except (ValueError, RecursionError) as error:
                if self._extend():  # The window may have ended inside the record.
                    continue
                self._position = getattr(error, "pos", self._position)
                raise self.broken(_cause(error)) from error
            for item, document in sorted(placed, key=lambda each: getattr(each[0], "position", 0)):
                self._position = getattr(item, "position", self._position)
                document.line = self._line_number()
            self._position = end
            return [document for _, document in placed]

    def broken(self, cause: str) -> InputError:
        return self._source.error(self._line_number(), f"not JSON ({cause}); repair it, or name another --input-format")

    def _line_number(self) -> int:
        self._line += self._window.count("\n", self._counted, self._position)
        self._counted = self._position
        return self._line

    def _extend(self) -> bool:
        # Growing fourfold keeps the retries on one huge record linear in its size.
        more = self._source.read(max(_CHUNK, 3 * (len(self._window) - self._position)))
        if len(more) > MOST_LINES and self._position < len(self._window) and more.isspace() and "\n" in more:
            raise self.broken("a record is held whole, and this one has a long run of blank lines")
        if more:
            self._line_number()
            self._window, self._position, self._counted = self._window[self._position :] + more, 0, 0
        return bool(more)


class _Placed(dict[str, Any]):
    position: int


def _placing_decoder() -> json.JSONDecoder:
    """Notes where each object starts, for the lines of records in a wrapper. Only the slower scanner can."""
    decoder: Any = json.JSONDecoder(object_hook=_Placed)
    parse = decoder.parse_object

    def parse_object(text_and_position: tuple[str, int], *settings: Any) -> tuple[_Placed, int]:
        placed, end = parse(text_and_position, *settings)
        placed.position = text_and_position[1]
        return placed, end

    decoder.parse_object = parse_object
    decoder.scan_once = json.scanner.py_make_scanner(decoder)  # type: ignore[attr-defined]
    return decoder  # type: ignore[no-any-return]


def _documents(record: object, fields: Fields) -> list[tuple[object, Document]]:
    """Each with the object that it was made of."""
    if isinstance(record, dict):
        if fields.nesting.steps:
            return [(flat.item, fields.document(flat)) for flat in fields.nesting.records(record)]
        return [(record, fields.document(record))]
    if record is None or isinstance(record, str):
        return [(record, Document(as_text(record)))]
    raise RecordError("a record must be a JSON object or a string; for one array of records, pass --input-format json")


def _cause(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return error.msg.removesuffix(" at").removesuffix(" starting")
    return "nested too deeply" if isinstance(error, RecursionError) else "a number is too long"
