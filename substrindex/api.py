"""The functions that make and open an index."""

import os
from collections.abc import Iterable
from dataclasses import fields
from typing import Any

from substrindex.errors import OptionError, callers_code, callers_items
from substrindex.options import RUNNING_OPTIONS, Options
from substrindex.query.index import Index
from substrindex.runtime.workers import Progress, silent

DEFAULT_PATH = "substrindex.h5"


def open(path: str | os.PathLike[str] = DEFAULT_PATH) -> Index:
    """Map an index into memory. Nothing is read until it is asked for."""
    return Index(path)


def build(
    texts: Iterable[object] | os.PathLike[str],
    path: str | os.PathLike[str] = DEFAULT_PATH,
    *,
    replace: bool = True,
    progress: Progress = silent,
    **options: Any,
) -> Index:
    """Index documents, write the index to `path`, and open it.

    texts: strings, `Document`s, mappings with a `text` key, `Path`s of files, or what `read` returns.
        An index among the files gives its documents, and its options where none are given.
    options: those of `substrindex build`, such as `view=["adjacent"]`, `min_count=5` or `paper=True`.
        `words` is the path of a word list, or a list of words and `Path`s.
        `attribute` names the fields to keep, of files and mappings alike. A `Document` brings its own.
    replace: with False, an index at `path` is kept and StoreError raised, unless it is one of the bundled sample.
    progress: called with a stage's name, its finished steps and its total steps.
    """
    from substrindex.builder.pipeline import build_index
    from substrindex.stored_corpus import with_indexes

    known = [*(field.name for field in fields(Options)), *_reading_options()]
    if unknown := options.keys() - set(known):
        raise OptionError(f"there is no option {min(unknown)!r}; choose from {', '.join(known)}")
    reading = {name: options.pop(name) for name in _reading_options() if name in options}
    options["words"] = _as_words(options.get("words"), reading.get("encoding"))
    corpus, attribute = _as_corpus(texts, reading)
    corpus, chosen = with_indexes(corpus, Options(**options))
    build_index(corpus, path, chosen, callers_code()(progress), replace, attribute)
    return Index(path)


def add(
    texts: Iterable[object] | os.PathLike[str],
    path: str | os.PathLike[str] = DEFAULT_PATH,
    *,
    progress: Progress = silent,
    **options: Any,
) -> Index:
    """Add documents to the index at `path`, and open it. Stored strings keep their vectors and clusters.

    `texts`, `progress`, `threads`, `memory`, `scheduler` and the options for reading files are those of `build`.
    All others stay as they were built, and the index's attributes are kept unasked.
    Documents that the index surely has are skipped: those of a file that it was
    given before, and those with the id and the text of one of its own. The result's `addition` counts them.
    """
    from substrindex.update.pipeline import add_to_index

    known = [*RUNNING_OPTIONS, *_reading_options()]
    if unknown := options.keys() - set(known):
        raise OptionError(f"add has no option {min(unknown)!r}; choose from {', '.join(known)}, or build again")
    reading = {name: options.pop(name) for name in _reading_options() if name in options}
    corpus, attribute = _as_corpus(texts, reading)
    addition = add_to_index(corpus, path, Options(**options), callers_code()(progress), attribute)
    index = Index(path)
    index.addition = addition
    return index


def _as_words(given: object, encoding: str | None) -> tuple[str, ...]:
    from substrindex.corpus.readers.word_lists import read_words

    if isinstance(given, str | os.PathLike):
        return tuple(read_words(given, encoding))
    if given is not None and (isinstance(given, bytes) or not isinstance(given, Iterable)):
        raise OptionError(f"words is {given!r:.40}; give the path of a word list, or a list of strings")
    words: list[str] = []
    for item in callers_items(() if given is None else given):
        if not isinstance(item, str | os.PathLike):
            raise OptionError(f"words holds {item!r:.40}; give strings, or the pathlib.Path of a word list")
        words += [item.strip()] if isinstance(item, str) else read_words(item, encoding)
    distinct = dict.fromkeys(filter(None, words))
    return tuple(sorted(distinct) if isinstance(given, set | frozenset) else distinct)


def _reading_options() -> list[str]:
    from substrindex.corpus.readers.corpus import read

    return list(read.__kwdefaults__ or ())


def _as_corpus(texts: Any, reading: dict[str, Any]) -> tuple[Iterable[object], Any]:
    """Paths as one corpus, so that the reading options apply and no input is taken for the output.

    With the attributes that are still to be asked for, since records in memory have fields too.
    """
    from substrindex.corpus.readers.corpus import read

    paths = [texts] if isinstance(texts, os.PathLike) else texts
    if isinstance(paths, list | tuple) and paths and all(isinstance(path, os.PathLike) for path in paths):
        return read(*paths, **reading), ()
    attribute = reading.pop("attribute", ())
    if reading:
        raise OptionError(f"{min(reading)} applies to files; give pathlib.Path objects, or pass it to substrindex.read")
    return texts, attribute
