"""The unit that every reader yields."""

from collections.abc import Iterable, Iterator, Mapping
from types import MappingProxyType
from typing import Any, NamedTuple, Self


class _Labelled(NamedTuple):
    text: str
    title: str = ""
    id: str = ""


class Document(_Labelled):
    """Only the text is indexed. The title and id label the document in results.

    It unpacks and compares as `(text, title, id)`. The rest is reached by name, as in `os.stat_result`.
    """

    attributes: Mapping[str, Any] = MappingProxyType({})
    """The fields that were asked for, under the names asked, as the file has them. Missing ones are left out."""
    file: str = ""
    """As it was named: `stdin` for stdin, `a.zip/b.txt` for a file in an archive, and empty if there is none."""
    line: int = 0
    """Where it starts, from 1, as an editor counts. 0 where it has a row instead, or its file has no lines."""
    row: int = 0
    """Its row in a table, from 1, as a spreadsheet counts; else 0."""
    keeps_lines: bool = False
    """Whether the lines of the text are those of the file, one for one."""

    def __new__(
        cls,
        text: str,
        title: str = "",
        id: str = "",
        attributes: Mapping[str, Any] | None = None,
        file: str = "",
        line: int = 0,
        row: int = 0,
        keeps_lines: bool = False,
    ) -> Self:
        document = tuple.__new__(cls, (text, title, id))
        if attributes:
            document.attributes = attributes
        if file or line or row:
            document.file, document.line, document.row, document.keeps_lines = file, line, row, keeps_lines
        return document

    def _replace(self, **changes: Any) -> Self:
        return type(self)(**self._asdict() | vars(self) | changes)

    __replace__ = _replace

    def line_at(self, offset: int) -> int:
        """The file's line that holds `text[offset]`, or where that is not known, the document's first."""
        return self.line + self.keeps_lines * self.text.count("\n", 0, offset)


class Unfinished(Document):
    """A stretch of a long document, which a reader's next item continues. The last stretch is a plain Document.

    Every stretch has the labels, attributes and place of the whole.
    """


def whole_documents(stretches: Iterable[Document]) -> Iterator[Document]:
    texts: list[str] = []
    for stretch in stretches:
        if isinstance(stretch, Unfinished):
            texts.append(stretch.text)
            continue
        if texts:
            stretch, texts = stretch._replace(text="".join([*texts, stretch.text])), []
        yield stretch
