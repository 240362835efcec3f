"""The functions that make and open an index."""

import os
from collections.abc import Iterable
from dataclasses import fields
from typing import Any

from substrindex.errors import OptionError
from substrindex.options import RUNNING_OPTIONS, Options
from substrindex.query.index import Index
from substrindex.runtime.workers import Progress, silent

DEFAULT_PATH = "substrindex.h5"

_READING_OPTIONS = ("input_format", "encoding", "text_field", "documents")


def open(path: str | os.PathLike[str] = DEFAULT_PATH) -> Index:
    """Map an index into memory. Nothing is read until it is asked for."""
    return Index(path)


def build(
    texts: Iterable[object] | os.PathLike[str],
    path: str | os.PathLike[str] = DEFAULT_PATH,
    *,
    progress: Progress = silent,
    **options: Any,
) -> Index:
    """Index documents, write the index to `path`, and open it.

    texts: strings, `Document`s, mappings with a `text` key, `Path`s of files, or what `read` returns.
    options: those of `substrindex build`, such as `view=["adjacent"]`, `min_count=5` or `paper=True`.
    progress: called with a stage's name, its finished steps and its total steps.
    """
    from substrindex.builder.pipeline import build_index

    known = [field.name for field in fields(Options)]
    if unknown := options.keys() - {*known, *_READING_OPTIONS}:
        raise OptionError(f"there is no option {min(unknown)!r}; choose from {', '.join([*known, *_READING_OPTIONS])}")
    reading = {name: options.pop(name) for name in _READING_OPTIONS if name in options}
    build_index(_as_corpus(texts, reading), path, Options(**options), progress)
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
    All others stay as they were built.
    """
    from substrindex.update.pipeline import add_to_index

    known = [*RUNNING_OPTIONS, *_READING_OPTIONS]
    if unknown := options.keys() - set(known):
        raise OptionError(f"add has no option {min(unknown)!r}; choose from {', '.join(known)}, or build again")
    reading = {name: options.pop(name) for name in _READING_OPTIONS if name in options}
    add_to_index(_as_corpus(texts, reading), path, Options(**options), progress)
    return Index(path)


def _as_corpus(texts: Any, reading: dict[str, Any]) -> Iterable[object]:
    """Paths as one corpus, so that the reading options apply and no input is taken for the output."""
    from substrindex.corpus.readers.corpus import read

    paths = [texts] if isinstance(texts, os.PathLike) else texts
    if isinstance(paths, list | tuple) and paths and all(isinstance(path, os.PathLike) for path in paths):
        return read(*paths, **reading)
    if reading:
        raise OptionError(f"{min(reading)} applies to files; give pathlib.Path objects, or pass it to substrindex.read")
    documents: Iterable[object] = texts
    return documents
