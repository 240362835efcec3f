"""The two ways to documents: `read` for files, and `as_documents` for what a caller has in memory."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from numbers import Number
from pathlib import Path
from typing import Any

from substrindex.arguments import one_of
from substrindex.corpus.documents import Document, Unfinished, whole_documents
from substrindex.corpus.readers.fields import Fields, RecordError, as_label, as_text, is_missing, no_such_field
from substrindex.corpus.readers.files import STDIN, StrPath, name_of, open_text
from substrindex.corpus.readers.folders import list_files
from substrindex.corpus.readers.formats import FORMATS, BinaryFormat, format_by_first_line, format_by_suffix
from substrindex.corpus.readers.plain import DOCUMENT_SPLITS
from substrindex.corpus.readers.source import Source
from substrindex.errors import InputError, OptionError


class Corpus:
    """The documents of some files. Each pass reads the files again, a document at a time."""

    def __init__(
        self,
        files: list[Path],
        *,
        input_format: str | None,
        encoding: str | None,
        text_fields: Sequence[str],
        documents: str,
    ) -> None:
        self.files = files
        """In the order of reading. Stdin is `Path("-")`."""
        self.spaced = False
        """Whether a file read so far was in a format whose words were joined by spaces."""
        self._format = FORMATS[input_format] if input_format else None
        self._encoding, self._text_fields, self._documents = encoding, text_fields, documents
        self._fields = Fields(text_fields)
        self._drained_pipes: set[Path] = set()

    @property
    def fields_indexed(self) -> list[str]:
        """The fields that gave the text of the records read so far."""
        return list(self._fields.indexed)

    @property
    def fields_left_out(self) -> list[str]:
        """Their other fields, with the `id` and `title` that only label a document."""
        return [name for name in self._fields.seen if name not in self._fields.indexed]

    def __iter__(self) -> Iterator[Document]:
        return whole_documents(self._stretches())

    def _stretches(self) -> Iterator[Document]:
        for path in self.files:
            self._note_if_pipe(path)
            format_ = self._format or format_by_suffix(path)
            if isinstance(format_, BinaryFormat):
                yield from format_.read(path, self._fields)
                continue
            with open_text(path, self._encoding) as stream:
                source = Source(path, stream, self._fields, self._documents)
                format_ = format_ or format_by_first_line(source.first_line)
                self.spaced |= format_.spaced
                yield from format_.stretches(source)
        self._check_text_fields()

    def _note_if_pipe(self, path: Path) -> None:
        if path in self._drained_pipes:
            raise InputError(f"{name_of(path)}: a pipe can be read only once; save it to a file")
        if path == STDIN or path.is_fifo():
            self._drained_pipes.add(path)

    def _check_text_fields(self) -> None:
        """A record may lack some of the text fields, so a misspelled one shows only at the end."""
        if self._text_fields and (missing := self._fields.never_found()):
            problem = (
                no_such_field(missing, self._fields.seen)
                if self._fields.seen
                else "no records with fields were read; drop --text-field, or name the format with --input-format"
            )
            raise InputError(f"{name_of(self.files[0])}{' and the rest' if self.files[1:] else ''}: {problem}")


def read(
    *paths: StrPath,
    input_format: str | None = None,
    encoding: str | None = None,
    text_field: str | Sequence[str] | None = (),
    documents: str = "file",
) -> Corpus:
    """The documents of files, folders and "-" for stdin, to pass to `build` or to loop over.

    input_format: the format of every file. By default each file's suffix or first line tells.
    encoding: of every file; UTF-8 by default.
    text_field: the field or fields of a record that hold its text; `text` by default.
    documents: what a document of plain text is: a `file`, a `line`, or the lines up to a `blank-line`.
    """
    if not paths or not all(isinstance(path, str | os.PathLike) for path in paths):
        raise OptionError("read takes one or more paths, each an argument of its own: read(path) or read(*paths)")
    if input_format is not None:
        one_of(input_format, "--input-format", FORMATS)
    one_of(documents, "--documents", DOCUMENT_SPLITS)
    text_fields = [text_field] if isinstance(text_field, str) else list(text_field or ())
    return Corpus(
        list_files(paths), input_format=input_format, encoding=encoding, text_fields=text_fields, documents=documents
    )


def as_documents(texts: Iterable[Any] | os.PathLike[str]) -> Iterator[Document]:
    """Documents from a path, or from strings, Documents, records, lists of words, missing values and paths."""
    return whole_documents(_stretches_of(texts))


def as_stretches(texts: Iterable[Any] | os.PathLike[str]) -> Iterator[tuple[Document, bool]]:
    """`as_documents` in bounded memory: stretches of text, and whether each closes its document.

    A long document of a file comes about a million characters at a time, cut anywhere, even inside a word.
    """
    return ((stretch, not isinstance(stretch, Unfinished)) for stretch in _stretches_of(texts))


def _stretches_of(texts: Iterable[Any] | os.PathLike[str]) -> Iterator[Document]:
    if isinstance(texts, os.PathLike):
        texts = read(texts)
    if isinstance(texts, Corpus):
        return texts._stretches()
    if remedy := _remedy_if_no_documents(texts):
        raise InputError(f"expected an iterable of documents, not {type(texts).__name__}; {remedy}")
    return _converted(texts)


def _remedy_if_no_documents(texts: object) -> str | None:
    """Most of these can be iterated, but would give characters, keys or column names."""
    if isinstance(texts, str):
        return "pass [text] for one document, or substrindex.read(path) for a file"
    if isinstance(texts, bytes | bytearray | memoryview):
        return "decode it, and pass [text]"
    if isinstance(texts, Document):
        return "pass [document]"
    if isinstance(texts, Mapping):
        return "pass its values(), or [record] for one record"
    if hasattr(type(texts), "columns"):
        return 'pass the column that holds the text, as in table["text"]'
    if isinstance(texts, set | frozenset):
        return "its order changes from run to run, so pass sorted(texts)"
    if not isinstance(texts, Iterable) and not hasattr(texts, "__getitem__"):
        return "pass a list of strings, or substrindex.read(path) for a file"
    return None


def _converted(items: Iterable[Any]) -> Iterator[Document]:
    fields = Fields()
    for number, item in enumerate(items, 1):
        try:
            if isinstance(item, str):
                yield Document(as_text(item))
            elif isinstance(item, Document):
                yield Document(as_text(item.text), as_label(item.title), as_label(item.id))
            elif isinstance(item, Mapping):
                yield fields.document(item)
            elif isinstance(item, os.PathLike):
                yield from _stretches_of(item)
            elif isinstance(item, Number) and not is_missing(item):
                raise RecordError(f"it is the number {item}; pass the texts, not their ids or labels")
            else:
                yield Document(as_text(item))
        except RecordError as error:
            raise InputError(f"document {number} (counting from 1): {error}") from None
