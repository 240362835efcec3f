"""The texts that `annotate` reads, in batches that never keep a program at the other end of a pipe waiting."""

import select
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO, Any, NamedTuple

from substrindex.corpus.documents import Document
from substrindex.corpus.readers.corpus import read
from substrindex.corpus.readers.fields import Fields
from substrindex.corpus.readers.files import STDIN, name_of, numbered, open_text
from substrindex.corpus.readers.formats import FORMATS, format_by_first_line, format_by_suffix, is_binary
from substrindex.corpus.readers.source import Reading, Source
from substrindex.errors import InputError

_PLAIN = FORMATS["text"]


class Passage(NamedTuple):
    """A line of plain text, or a document of any other format."""

    place: dict[str, Any]
    """Its `line`, or its `document`, `title` and `id`. Numbers count from 1 in each file."""
    text: str
    more_at_hand: bool = True


def batches(passages: Iterator[Passage], characters: int) -> Iterator[list[Passage]]:
    """A batch ends at so many characters, or where reading on would mean waiting."""
    batch: list[Passage] = []
    size = 0
    try:
        for passage in passages:
            batch.append(passage)
            size += len(passage.text) + 1
            if size >= characters or not passage.more_at_hand:
                yield batch
                batch, size = [], 0
    except InputError:
        yield batch  # What came before a broken line is still answered.
        raise
    yield batch


def read_passages(paths: Sequence[Path], reading: dict[str, Any]) -> Iterator[Passage]:
    """`reading` holds the keywords of `substrindex.read`."""
    files = read(*paths, **reading).files
    for path in files:
        format_ = FORMATS[reading["input_format"]] if reading["input_format"] else format_by_suffix(path)
        if format_ in (None, _PLAIN) and not is_binary(path):
            text_fields = reading["text_field"] or ()
            passages = _from_text(path, format_ is _PLAIN, reading["encoding"], text_fields, reading["documents"])
        else:
            passages = _from_documents(iter(read(path, **reading)), path)
        for passage in passages:
            yield passage._replace(place={"file": name_of(path)} | passage.place) if files[1:] else passage


def _from_text(
    path: Path, is_plain: bool, encoding: str | None, text_fields: Sequence[str], documents: str
) -> Iterator[Passage]:
    """`substrindex.read` would drop the blank lines, and with them the line numbers."""
    with open_text(path, encoding) as stream:
        lines = numbered(stream)
        # Telling the format takes a line with text on it, and after a typed blank line none may come.
        if not is_plain and not stream.buffer.peek().isspace():  # type: ignore[attr-defined]
            source = Source(path, stream, Reading(Fields(text_fields), documents))
            format_ = format_by_first_line(source)
            if format_ is not _PLAIN:
                yield from _from_documents(format_.read(source), path)
                return
            lines = source.lines()
        if text_fields:
            raise InputError(f"{name_of(path)}: plain text has no fields; drop --text-field, or give --input-format")
        is_file = path != STDIN and path.is_file()
        for number, line in lines:
            yield Passage({"line": number}, line, is_file or _is_ready(stream))


def _from_documents(documents: Iterator[Document], path: Path) -> Iterator[Passage]:
    is_file = path != STDIN and path.is_file()
    for number, (text, title, id_) in enumerate(documents, 1):
        place = {"document": number, "title": title, "id": id_}
        yield Passage(place, text, is_file or (path == STDIN and _is_ready(sys.stdin)))


def _is_ready(stream: IO[str]) -> bool:
    return bool(select.select([stream], [], [], 0)[0])
