"""The steps of an export: check where it goes, list the strings, write them."""

import io
import os
import shutil
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import BinaryIO

from substrindex.arguments import one_of
from substrindex.corpus.readers.files import StrPath
from substrindex.errors import OptionError, StoreError, is_callers
from substrindex.exports.formats import FORMATS, Format
from substrindex.exports.listing import Exported, ExportedModel, Listing, make_listing, summary_of_model
from substrindex.exports.targets import check_target, write_files
from substrindex.exports.vocabulary import Vocabulary, VocabularySource, as_vocabulary
from substrindex.query.index import Index
from substrindex.store.targets import source_paths

MODEL = "model"
_VIEW_FOR_CLASSES = "adjacent"


def export(
    index: Index | StrPath,
    out: StrPath | BinaryIO,
    *,
    to: str,
    view: str | None = None,
    clusters: int | None = None,
    vocabulary: VocabularySource | None = None,
    encoding: str | None = None,
    min_count: int | None = None,
    force: bool = False,
) -> Exported:
    """Write classes or vectors for another tool, and return a tally of what was written.

    out: a path or a binary stream; for `projector`, a folder.
    to: a name in `substrindex.exports.FORMATS`, or `model` for a small file that opens as an index but has no text.
    view: by default `adjacent` for the class formats, and otherwise the index's first.
    clusters: cut the tree over the view's clusters into so many.
    vocabulary: the strings to list in place of the index's own: a file's path, words, or a mapping to their counts.
    encoding: of the vocabulary's file. What is written is always UTF-8.
    min_count: a model holds no string that the corpus has fewer times, not even as a hash.
    force: replace a file that is not an unedited export in this format. An input is never replaced.
    """
    index = index if isinstance(index, Index) else Index(index)
    is_path = isinstance(out, str | os.PathLike)
    if not is_path and (isinstance(out, io.TextIOBase) or not hasattr(out, "writelines")):
        raise OptionError(f'out is {type(out).__name__}; give a path, or a stream opened with "wb"')
    sources = source_paths([index.path, vocabulary.path if isinstance(vocabulary, Vocabulary) else vocabulary])
    if to == MODEL:
        for name, value in {"view": view, "clusters": clusters, "vocabulary": vocabulary}.items():
            if value is not None:
                raise OptionError(f"a model has all the index's views, clusters and words; leave out --{name}")
        return _export_model(index, out, min_count, sources, force)

    format_ = format_named(to)
    if min_count is not None:
        raise OptionError(f"--min-count is for --to {MODEL}; for {to}, list the strings with --vocabulary")
    named = format_.write if isinstance(format_.write, Mapping) else {"": format_.write}
    if len(named) > 1 and not is_path:
        raise OptionError(f"{to} is {' and '.join(named)}; name a folder for them with -o")
    listing = listing_for(index, to, view=view, clusters=clusters, vocabulary=vocabulary, encoding=encoding)
    writers = {name: partial(write, listing) for name, write in named.items()}
    return listing.summary(write_to(out, writers, to, sources, force))


def _export_model(
    index: Index, out: StrPath | BinaryIO, min_count: int | None, sources: list[Path], force: bool
) -> ExportedModel:
    from substrindex.model.pipeline import temporary_model

    with temporary_model(index, min_count) as path, path.open("rb") as file, Index(path) as model:
        files = write_to(out, {"": partial(shutil.copyfileobj, file)}, MODEL, sources, force)
        return summary_of_model(model, files)


def write_to(
    out: StrPath | BinaryIO, named: Mapping[str, Callable[[BinaryIO], None]], to: str, sources: list[Path], force: bool
) -> list[str]:
    """Each writer has a file's name within `out`, or none for `out` itself. Returns the paths."""
    if not isinstance(out, str | os.PathLike):
        named[""](out)
        return []
    writers = {Path(out, name): write for name, write in named.items()}
    try:
        if len(writers) > 1:
            Path(out).mkdir(exist_ok=True)
        for path in writers:
            check_target(path, sources)
        write_files(writers, to, sources, force)
    except BrokenPipeError:
        raise
    except OSError as error:
        if is_callers(error):
            raise
        raise StoreError(f"{out}: cannot be written ({error.strerror}); choose another place with -o") from error
    return list(map(str, writers))


def format_named(name: str) -> Format:
    one_of(name, "--to", [*FORMATS, MODEL])
    return FORMATS[name]


def listing_for(
    index: Index,
    to: str,
    *,
    view: str | None,
    clusters: int | None,
    vocabulary: VocabularySource | None,
    encoding: str | None,
) -> Listing:
    """What an export in this format holds."""
    format_ = format_named(to)
    words = None if vocabulary is None else as_vocabulary(vocabulary, encoding)
    if format_.needs_counts and not index.stored_view().text.is_spaced and not (words and words.counts):
        raise OptionError(
            f"{to} needs token counts, and the character index {index.path.name} counts substrings; "
            "give --vocabulary with WORD<TAB>COUNT lines, build with --unit word, or use --to mkcls"
        )
    if words and index.is_model and not words.counts and (format_.needs_counts or format_.shows_counts):
        raise OptionError(
            f"{to} needs the counts of the vocabulary, and {index.path.name} is a model, which has no text;"
            " give WORD<TAB>COUNT lines, or use the index"
        )
    if view is None and format_.word_classes and _VIEW_FOR_CLASSES in index.views:
        view = _VIEW_FOR_CLASSES
    return make_listing(index, view, clusters, words, not format_.word_classes)
