"""Plain text, cut into documents as `--documents` says. A long document comes in stretches."""

from collections.abc import Iterable, Iterator
from itertools import chain, groupby

from substrindex.corpus.documents import Document, Unfinished
from substrindex.corpus.readers.blanks import Blanks
from substrindex.corpus.readers.files import Line
from substrindex.corpus.readers.source import Source

_STRETCH = 1 << 20


def read_text(source: Source) -> Iterator[Document]:
    if source.documents == "file":
        return _one_document(source.chunks(_STRETCH), source.title, "", 1, True)
    return split_documents(source.lines(), source.documents, source.title, keeps_lines=True)


def split_documents(
    lines: Iterable[Line], documents: str, title: str, id_: str = "", *, keeps_lines: bool = False
) -> Iterator[Document]:
    """Each line of text comes with the line of the file on which it starts."""
    if documents == "line":
        for number, line in lines:
            if line and not line.isspace():
                # With short lines, Document's own constructor would double the reading time.
                document = tuple.__new__(Document, (line, title, id_))
                document.line = number
                yield document
        return
    parts = [lines] if documents == "file" else (part for has_text, part in groupby(lines, _has_text) if has_text)
    for part in map(iter, parts):
        first, second = next(part, (0, "")), next(part, None)
        if second is None:
            yield Document(first[1], title, id_, line=first[0], keeps_lines=keeps_lines)
        else:
            yield from _one_document(_chunks_of(chain([first, second], part)), title, id_, first[0], keeps_lines)


def split_paragraphs(paragraphs: Iterable[Line], documents: str, title: str) -> Iterator[Document]:
    """For formats that mark their paragraphs, which stand for the runs of lines between blank ones."""
    if documents == "blank-line":
        return split_documents(paragraphs, "line", title)
    return split_documents(((at, line) for at, text in paragraphs for line in text.split("\n")), documents, title)


def _chunks_of(lines: Iterable[Line]) -> Iterator[str]:
    gathered: list[str] = []
    size = 0
    for _, line in lines:
        if size >= _STRETCH:
            yield "\n".join(gathered) + "\n"
            gathered, size = [], 0
        gathered.append(line)
        size += len(line) + 1
    yield "\n".join(gathered)


def _one_document(chunks: Iterator[str], title: str, id_: str, line: int, keeps_lines: bool) -> Iterator[Document]:
    """A chunk is held back until more text follows it, because blank lines at the very end are dropped."""
    held, blanks = next(chunks, ""), Blanks()
    for chunk in chunks:
        if not chunk or chunk.isspace():
            blanks.hold(chunk)
            continue
        for text in chain([held], blanks.release()):
            yield Unfinished(text, title, id_, line=line, keeps_lines=keeps_lines)
        held = chunk
    end = held.find("\n", len(held.rstrip()))
    for chunk in blanks.release() if blanks else ():
        if end >= 0:
            break
        yield Unfinished(held, title, id_, line=line, keeps_lines=keeps_lines)
        held, end = chunk, chunk.find("\n")
    yield Document(held if end < 0 else held[:end], title, id_, line=line, keeps_lines=keeps_lines)


def _has_text(line: Line) -> bool:
    return bool(line[1]) and not line[1].isspace()
