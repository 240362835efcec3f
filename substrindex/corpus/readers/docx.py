"""A Word file: its paragraphs, those of tables and text boxes among them, and then its notes."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import IO, Any

from substrindex.corpus.documents import Document
from substrindex.corpus.readers.files import StrPath, title_of
from substrindex.corpus.readers.office import open_package, parsed
from substrindex.corpus.readers.plain import split_paragraphs
from substrindex.corpus.readers.source import Reading
from substrindex.errors import missing_extra

_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_PARAGRAPH, _RUN = _WORD + "p", _WORD + "r"
# Ruby, what tracked changes took away, and the second copy of a text box that is kept for old programs.
_UNSEEN = (
    *(_WORD + name for name in ("rt", "del", "moveFrom")),
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
)
_NOTES = ("/footnotes", "/endnotes")


def read_docx(path: StrPath, reading: Reading) -> Iterator[Document]:
    try:
        import docx  # noqa: F401
    except ImportError:
        raise missing_extra("Reading .docx", "office") from None

    with open_package(path, "plain text") as (stream, _):
        paragraphs = parsed(path, partial(_all_paragraphs, stream))
    return split_paragraphs(((0, text) for text in paragraphs), reading.documents, title_of(path))


def _all_paragraphs(stream: IO[bytes]) -> list[str]:
    import docx.oxml

    document = docx.Document(stream)
    notes = [each.target_part for kind in _NOTES for each in document.part.rels.values() if each.reltype.endswith(kind)]
    roots = [document.element.body, *(docx.oxml.parse_xml(part.blob) for part in notes)]
    return [text for root in roots for text in _paragraphs(root) if text.strip()]


def _paragraphs(root: Any) -> Iterator[str]:
    """python-docx's own `Paragraph.text` leaves out what is under ruby, was inserted, or is in a form's field."""
    for unseen in list(root.iter(*_UNSEEN)):
        unseen.clear()
    texts: dict[Any, list[str]] = defaultdict(list)
    for run in root.iter(_RUN):
        paragraph = next(run.iterancestors(_PARAGRAPH), None)
        if paragraph is not None and not _is_hidden(run):
            texts[paragraph].append(run.text)
    return map("".join, texts.values())


def _is_hidden(run: Any) -> bool:
    return run.rPr is not None and run.rPr.vanish is not None and bool(run.rPr.vanish.val)
