"""An index as the input of a build: its documents as they came, and the options that shaped it."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from substrindex.corpus.documents import Document
from substrindex.corpus.readers.corpus import Corpus
from substrindex.corpus.readers.files import StrPath
from substrindex.embedding.recipes import DEFAULT_VIEWS, PAPER_VIEWS
from substrindex.index.words import load_given_words
from substrindex.options import Options
from substrindex.query.corpus.documents import documents_as_read
from substrindex.query.stored_text import StoredText
from substrindex.store import Store, holds

_DOCUMENTS_AT_ONCE = 64


class _WithIndexes(Corpus):
    """The same files, some of which are indexes."""

    def __init__(self, corpus: Corpus, stored: dict[Path, StoredText]) -> None:
        self.__dict__ |= vars(corpus)
        self._stored = stored

    def _labelled(self, path: StrPath) -> Iterator[Document]:
        if not isinstance(path, Path) or path not in self._stored:
            yield from super()._labelled(path)
            return
        store, documents = self._stored[path].store, documents_as_read(self._stored[path])
        with store.steady():
            store.check_all()
        while True:
            with store.steady():
                some = list(islice(documents, _DOCUMENTS_AT_ONCE))
            if not some:
                return
            self._fields.found.update(name for document in some for name in document.attributes)
            yield from some


def with_indexes(texts: Iterable[object], options: Options) -> tuple[Iterable[object], Options]:
    """Any index among the files gives its documents. The first also gives the options left at their defaults."""
    files = texts.files if isinstance(texts, Corpus) else []
    stored = {path: StoredText(Store(path, "index")) for path in files if _is_index(path)}
    if not stored or not isinstance(texts, Corpus):
        return texts, options
    defaults, earlier = Options(), _chosen_options(next(iter(stored.values())))
    kept = {name: value for name, value in vars(earlier).items() if getattr(options, name) == getattr(defaults, name)}
    return _WithIndexes(texts, stored), replace(options, **kept)


def _is_index(path: Path) -> bool:
    if not path.is_file() or path == Path("-"):
        return False
    try:
        with path.open("rb") as file:  # A corpus may have many thousands of files, and HDF5 is slow to refuse one.
            return file.read(4) == b"\x89HDF" and holds(path, "index")
    except OSError:  # The reader says what is wrong.
        return False


def _chosen_options(text: StoredText) -> Options:
    """Less the thresholds and views that were defaults, which are to follow the corpus and this release."""
    stated = text.settings.options()
    added = text.settings.added
    symbols = len(text.tree.text) * (1 - added.characters / max(text.settings.characters, 1))
    by_default = replace(stated, min_count=None, min_length=None).with_thresholds(round(symbols))
    return replace(
        stated,
        view=None if stated.views == (PAPER_VIEWS[:1] if stated.paper else DEFAULT_VIEWS) else stated.view,
        min_count=None if stated.min_count == by_default.min_count else stated.min_count,
        min_length=None if stated.min_length == by_default.min_length else stated.min_length,
        words=tuple(load_given_words(text.store)),
    )
