"""Plain text, cut into documents as `--documents` says. A long document comes in stretches."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from substrindex.corpus.documents import Document, Unfinished
from substrindex.corpus.readers.source import Source

DOCUMENT_SPLITS = ("file", "line", "blank-line")

_STRETCH = 1 << 20


def read_text(source: Source) -> Iterator[Document]:
    if source.documents == "file":
        return _one_document(source.chunks(_STRETCH), source.title)
    return split_documents((line for _, line in source.lines()), source.documents, source.title)


def split_documents(lines: Iterable[str], documents: str, title: str, id_: str = "") -> Iterator[Document]:
    if documents == "file":
        yield from _one_document(_chunks_of(lines), title, id_)
    elif documents == "line":
        yield from (Document(line, title, id_) for line in lines if _has_text(line))
    else:
        for has_text, paragraph in groupby(lines, _has_text):
            if has_text:
                yield from _one_document(_chunks_of(paragraph), title, id_)


def _chunks_of(lines: Iterable[str]) -> Iterator[str]:
    gathered: list[str] = []
    size = 0
    for line in lines:
        if size >= _STRETCH:
            yield "\n".join(gathered) + "\n"
            gathered, size = [], 0
        gathered.append(line)
        size += len(line) + 1
    yield "\n".join(gathered)


def _one_document(chunks: Iterable[str], title: str, id_: str = "") -> Iterator[Document]:
    """A chunk is held back until more text follows it, because blank lines at the very end are dropped."""
    held: list[str] = []
    for chunk in chunks:
        if held and _has_text(chunk):
            yield from (Unfinished(text, title, id_) for text in held)
            held = []
        held.append(chunk)
    yield Document(_without_last_blank_lines("".join(held)), title, id_)


def _without_last_blank_lines(text: str) -> str:
    end = text.find("\n", len(text.rstrip()))
    return text if end < 0 else text[:end]


def _has_text(line: str) -> bool:
    return bool(line) and not line.isspace()
