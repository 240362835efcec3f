"""The unit that every reader yields."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple


class Document(NamedTuple):
    """Only the text is indexed. The title and id label the document in results."""

    text: str
    title: str = ""
    id: str = ""


class Unfinished(Document):
    """A stretch of a long document, which a reader's next item continues. The last stretch is a plain Document."""

    __slots__ = ()


def whole_documents(stretches: Iterable[Document]) -> Iterator[Document]:
    texts: list[str] = []
    for stretch in stretches:
        if isinstance(stretch, Unfinished):
            texts.append(stretch.text)
            continue
        if texts:
            stretch, texts = stretch._replace(text="".join([*texts, stretch.text])), []
        yield stretch
