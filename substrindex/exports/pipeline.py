"""The steps of an export: check where it goes, list the strings, write them."""

import io
import os
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import BinaryIO

from substrindex.arguments import one_of
from substrindex.corpus.readers.files import StrPath
from substrindex.errors import OptionError, StoreError, is_callers
from substrindex.exports.formats import FORMATS, Format
from substrindex.exports.listing import Exported, Listing, make_listing
from substrindex.exports.targets import check_target, write_files
from substrindex.exports.vocabulary import VocabularySource, as_vocabulary
from substrindex.query.index import Index
from substrindex.store.targets import source_paths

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
    force: bool = False,
) -> Exported:
    """Write classes or vectors for another tool, and return a tally of what was written.

    out: a path or a binary stream; for `projector`, a folder.
    to: a name in `substrindex.exports.FORMATS`.
    view: by default `adjacent` for the class formats, and otherwise the index's first.
    clusters: cut the tree over the view's clusters into so many.
    vocabulary: the strings to list in place of the index's own: a file's path, words, or a mapping to their counts.
    encoding: of the vocabulary's file. What is written is always UTF-8.
    force: replace a file that is not an unedited export in this format. An input is never replaced.
    """
    format_ = format_named(to)
    index = index if isinstance(index, Index) else Index(index)
    listed = partial(listing_for, index, to, view=view, clusters=clusters, vocabulary=vocabulary, encoding=encoding)
    if not isinstance(out, str | os.PathLike):
        if isinstance(format_.write, Mapping):
            raise OptionError(f"{to} is {' and '.join(format_.write)}; name a folder for them with -o")
        if isinstance(out, io.TextIOBase) or not hasattr(out, "writelines"):
            raise OptionError(f'out is {type(out).__name__}; give a path, or a stream opened with "wb"')
        format_.write(listing := listed(), out)
        return listing.summary([])

    named = format_.write if isinstance(format_.write, Mapping) else {"": format_.write}
    writers = {Path(out, name): write for name, write in named.items()}
    sources = source_paths([index.path, vocabulary])
    try:
        listing = listed()
        if isinstance(format_.write, Mapping):
            Path(out).mkdir(exist_ok=True)
        for path in writers:
            check_target(path, sources)
        write_files({path: partial(write, listing) for path, write in writers.items()}, to, sources, force)
    except BrokenPipeError:
        raise
    except OSError as error:
        if is_callers(error):
            raise
        raise StoreError(f"{out}: cannot be written ({error.strerror}); choose another place with -o") from error
    return listing.summary(list(map(str, writers)))


def format_named(name: str) -> Format:
    one_of(name, "--to", list(FORMATS))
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
    if view is None and format_.word_classes and _VIEW_FOR_CLASSES in index.views:
        view = _VIEW_FOR_CLASSES
    return make_listing(index, view, clusters, words, not format_.word_classes)
