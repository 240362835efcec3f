"""The two ways to documents: `read` for files, and `as_documents` for what a caller has in memory."""

import os
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from numbers import Number
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from substrindex.arguments import one_of
from substrindex.corpus.documents import Document, Unfinished, whole_documents
from substrindex.corpus.readers.choices import DOCUMENT_SPLITS
from substrindex.corpus.readers.fields import (
    FILE_ATTRIBUTES,
    Fields,
    RecordError,
    as_label,
    as_text,
    folded,
    is_missing,
    no_such_field,
    present_values,
)
from substrindex.corpus.readers.files import (
    ISO_2022,
    NOT_ISO_2022,
    STDIN,
    Member,
    StrPath,
    name_of,
    open_text,
    storable,
    suffix_of,
)
from substrindex.corpus.readers.folders import list_files
from substrindex.corpus.readers.formats import ARCHIVES, FORMATS, BinaryFormat, format_by_first_line, format_by_suffix
from substrindex.corpus.readers.source import Reading, Source
from substrindex.errors import InputError, OptionError

_NO_PARTITION = "__HIVE_DEFAULT_PARTITION__"

Texts = Iterable[Any] | os.PathLike[str]
Names = str | Sequence[str] | None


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
        attributes: Sequence[str] = (),
        sheet: str | None = None,
    ) -> None:
        self.files = files
        """In the order of reading. Stdin is `Path("-")`."""
        self.spaced = False
        """Whether a file read so far was in a format whose words were joined by spaces."""
        self._format = FORMATS[input_format] if input_format else None
        self._encoding, self._text_fields = encoding, text_fields
        self._fields = Fields(text_fields, attributes)
        self._reading = Reading(self._fields, documents, sheet)
        self._drained_pipes: set[Path] = set()

    @property
    def fields_indexed(self) -> list[str]:
        """The fields that gave the text of the records read so far."""
        return list(self._fields.indexed)

    @property
    def attributes(self) -> list[str]:
        """The names of the attributes that its documents are to have."""
        return list(self._fields.attributes)

    @property
    def fields_left_out(self) -> list[str]:
        """Their other fields, with the `id` and `title` that only label a document."""
        return [
            name for name in self._fields.seen if name not in self._fields.indexed and name not in self._fields.kept
        ]

    def __iter__(self) -> Iterator[Document]:
        return whole_documents(self._stretches())

    def _stretches(self) -> Iterator[Document]:
        for path in self.files:
            self._note_if_pipe(path)
            for file in self._files_in(path):
                yield from self._labelled(file)
        self._check_fields()

    def _files_in(self, path: Path) -> Iterable[StrPath]:
        if suffix_of(path) not in ARCHIVES:
            return [path]
        from substrindex.corpus.readers.archives import members

        return members(path, self._encoding)

    def _labelled(self, path: StrPath) -> Iterator[Document]:
        fields, file = self._fields, storable(name_of(path))
        fields.begin_file()
        own = _file_attributes(Path(path), fields.attributes)
        fields.found.update(own)
        for stretch in self._read(path):
            if "\x1b" in stretch[0] and not self._encoding and stretch.text.isascii() and ISO_2022.search(stretch.text):
                raise InputError(f"{name_of(path)}: {NOT_ISO_2022}")
            stretch.file = file
            if own:
                unshadowed = {name: value for name, value in own.items() if name not in fields.found_in_file}
                stretch.attributes = {**stretch.attributes, **unshadowed}
            yield stretch

    def _read(self, path: StrPath) -> Iterator[Document]:
        if isinstance(path, Member) and suffix_of(path) in ARCHIVES:
            raise InputError(f"{name_of(path)}: an archive inside an archive is not read; unpack the outer one")
        format_ = self._format or format_by_suffix(path)
        if isinstance(format_, BinaryFormat):
            yield from format_.read(path, self._reading)
            return
        with open_text(path, self._encoding) as stream:
            source = Source(path, stream, self._reading)
            format_ = format_ or format_by_first_line(source)
            self.spaced |= format_.spaced
            yield from format_.stretches(source)

    def _note_if_pipe(self, path: Path) -> None:
        if path in self._drained_pipes:
            raise InputError(f"{name_of(path)}: a pipe can be read only once; save it to a file")
        if path == STDIN or path.is_fifo():
            self._drained_pipes.add(path)

    def _check_fields(self) -> None:
        """A record may lack some of the fields, so a misspelled one shows only at the end."""
        try:
            if self._text_fields and (missing := self._fields.never_found()):
                raise RecordError(
                    no_such_field(missing, self._fields.seen)
                    if self._fields.seen
                    else "no records with fields were read; drop --text-field, or name the format with --input-format"
                )
            self._fields.check_attributes(() if self.files == [STDIN] else FILE_ATTRIBUTES)
        except RecordError as error:
            raise InputError(f"{name_of(self.files[0])}{' and the rest' if self.files[1:] else ''}: {error}") from None


def _file_attributes(path: Path, asked: Sequence[str]) -> dict[str, str]:
    if path == STDIN or not asked:
        return {}
    folder = Path(os.path.normpath(path.absolute())).parent
    # Some file systems decompose the が in a name and others do not.
    names = (unicodedata.normalize("NFC", storable(each.name)) for each in (path, folder))
    # Spark and pandas keep the columns that they partition by only in the names of folders, such as year=2020.
    partitions = (part.partition("=") for part in folder.parts if "=" in part)
    values = {folded(name): unquote(storable(value)) for name, _, value in partitions if value != _NO_PARTITION}
    values |= zip(FILE_ATTRIBUTES, names, strict=True)
    return {name: value for name in asked if (value := values.get(folded(name)))}


def read(
    *paths: StrPath,
    input_format: str | None = None,
    encoding: str | None = None,
    text_field: Names = (),
    documents: str = "file",
    attribute: Names = (),
    sheet: str | int | None = None,
) -> Corpus:
    """The documents of files, folders, archives and "-" for stdin, to pass to `build` or to loop over.

    input_format: the format of every file. By default each file's suffix or first line tells.
    encoding: of every file; UTF-8 by default.
    text_field: the field or fields of a record that hold its text; `text` by default.
    documents: what a document of plain text is: a `file`, a `line`, or the lines up to a `blank-line`.
    attribute: the field or fields to keep with each document. `file` and `folder` give the names of those.
    sheet: the name or number of the sheet to read, in workbooks that have several filled ones.
    """
    if not paths or not all(isinstance(path, str | os.PathLike) for path in paths):
        raise OptionError("read takes one or more paths, each an argument of its own: read(path) or read(*paths)")
    if input_format is not None:
        one_of(input_format, "--input-format", FORMATS)
    one_of(documents, "--documents", DOCUMENT_SPLITS)
    return Corpus(
        list_files(paths),
        input_format=input_format,
        encoding=encoding,
        text_fields=_names(text_field, "--text-field"),
        documents=documents,
        attributes=_names(attribute, "--attribute"),
        sheet=None if sheet is None else str(sheet),
    )


def _names(given: Names, flag: str) -> list[str]:
    names = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given] * (given is not None)
    if not all(isinstance(name, str) and name.strip() and name == storable(name) for name in names):
        raise OptionError(f"{flag} cannot be {given!r}; give the name of a field, as a string")
    return list(map(str, names))


def as_documents(texts: Texts, attribute: Names = (), optional: Names = ()) -> Iterator[Document]:
    """Documents from a path, or from strings, Documents, records, lists of words, missing values and paths.

    attribute: fields to keep, beside those that Documents and a Corpus bring. Some document must have each.
    optional: more of them, which none need have.
    """
    return whole_documents(_stretches_of(texts, attribute, optional))


def as_stretches(texts: Texts, attribute: Names = (), optional: Names = ()) -> Iterator[tuple[Document, bool]]:
    """`as_documents` in bounded memory: stretches of text, and whether each closes its document.

    A long document of a file comes about a million characters at a time, cut anywhere, even inside a word.
    """
    return ((stretch, not isinstance(stretch, Unfinished)) for stretch in _stretches_of(texts, attribute, optional))


def _stretches_of(texts: Texts, attribute: Names, optional: Names) -> Iterator[Document]:
    if isinstance(texts, os.PathLike):
        texts = read(texts)
    fields = texts._fields if isinstance(texts, Corpus) else Fields()
    fields.ask_for(_names(attribute, "--attribute"), _names(optional, "--attribute"))
    if isinstance(texts, Corpus):
        return texts._stretches()
    if remedy := _remedy_if_no_documents(texts):
        raise InputError(f"expected an iterable of documents, not {type(texts).__name__}; {remedy}")
    return _converted(texts, fields)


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


def _converted(items: Iterable[Any], fields: Fields) -> Iterator[Document]:
    for number, item in enumerate(items, 1):
        try:
            if isinstance(item, str):
                yield Document(as_text(item))
            elif isinstance(item, Document):
                yield _checked_copy(item, fields)
            elif isinstance(item, Mapping):
                yield from fields.documents(item)
            elif isinstance(item, os.PathLike):
                corpus = read(item)
                yield from _stretches_of(corpus, (), fields.attributes)
                fields.found |= corpus._fields.found
                fields.seen |= corpus._fields.seen
            elif isinstance(item, Number) and not is_missing(item):
                raise RecordError(f"it is the number {item}; pass the texts, not their ids or labels")
            else:
                yield Document(as_text(item))
        except RecordError as error:
            raise InputError(f"document {number} (counting from 1): {error}") from None
    try:
        fields.check_attributes()
    except RecordError as error:
        raise InputError(f"the documents: {error}") from None


def _checked_copy(given: Document, fields: Fields) -> Document:
    document = Document(as_text(given.text), as_label(given.title), as_label(given.id))
    document.__dict__.update(vars(given))
    if "attributes" in vars(given):
        if not isinstance(given.attributes, Mapping) or not all(isinstance(name, str) for name in given.attributes):
            raise RecordError("its attributes are no mapping from names to values; give one such as {'year': 2020}")
        asked = set(map(folded, fields.attributes))
        others = tuple((name, name) for name in given.attributes if folded(name) not in asked)
        document.attributes = fields.attributes_in(given.attributes) | present_values(given.attributes, others)
    return document
