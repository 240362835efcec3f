"""stored index + files -> symbols -> merged suffix array -> groups -> inherited or projected vectors -> a new file"""

import os
from collections.abc import Iterable
from functools import partial

import numpy as np

from substrindex.arrays import Ints, frozen
from substrindex.builder.pipeline import COMPILING
from substrindex.builder.resources import check_room, reserve_for_text, start_build
from substrindex.builder.texts import encode_texts, files_of, save_as_they_came
from substrindex.corpus.attributes import join_attributes
from substrindex.corpus.columns import join_strings
from substrindex.corpus.edits import join_edits
from substrindex.corpus.originals import Originals
from substrindex.corpus.places import join_places
from substrindex.corpus.readers.corpus import Corpus, Names
from substrindex.corpus.text import MAX_ALPHABET, MAX_SYMBOLS, Text
from substrindex.errors import LimitError
from substrindex.index.addition import Addition, load_sources, save_history
from substrindex.index.attributes import load_attributes, load_places
from substrindex.index.contents import Contents, ViewContents
from substrindex.index.originals import load_originals
from substrindex.index.settings import save_provenance
from substrindex.index.text import save_text
from substrindex.options import Options
from substrindex.runtime.kernels import load_compiler, when_compiling
from substrindex.runtime.workers import Progress, Workers, slices
from substrindex.store import Store
from substrindex.store.sources import digests_of
from substrindex.store.writer import Writer, writing
from substrindex.suffixes.insertion import insert_suffixes
from substrindex.suffixes.suffix_array import sort_suffixes
from substrindex.update.analysis import reanalyse
from substrindex.update.known import KnownDocuments
from substrindex.update.views import extend_view

_MERGED_SHARE = 0.2
"""For an addition of more than this share of the old text, sorting everything is faster than merging."""


class _NothingNewError(Exception):
    """Leaves the file as it is. Its argument is the number of documents that were skipped."""


def add_to_index(
    texts: Iterable[object], path: str | os.PathLike[str], running: Options, progress: Progress, attribute: Names = ()
) -> Addition:
    Store(path, "index")  # The reader names the right remedy for a missing or foreign file, where the writer would not.
    try:
        with (
            writing(path, "index", inputs=files_of(texts), extends=True, progress=progress) as out,
            start_build(running, out.folder, progress) as workers,
        ):
            store = Store(path, "index")  # In our turn, so that it holds what the writer before us added.
            with store.steady():
                _check(store, workers)
                old = Contents(store)
                added, skipped = _new_text(out, old, texts, attribute, workers)
                with when_compiling(partial(progress, COMPILING, 0, 0)):
                    _add(out, old, added, workers)
                out.flush()  # It copies from the old file.
    except _NothingNewError as nothing:
        return Addition(0, *nothing.args)
    return Addition(len(added.ids), skipped)


def _check(store: Store, workers: Workers) -> None:
    workers.progress("Checking the index", 0, 0)
    checking = workers.executor.submit(store.verify)
    load_compiler()
    checking.result()


def _new_text(
    out: Writer, old: Contents, texts: Iterable[object], attribute: Names, workers: Workers
) -> tuple[Text, int]:
    """What the index does not have yet, and the number of documents that it has."""
    options = old.settings.options()
    known = KnownDocuments(old.tree.text, old.documents, old.ids, old.alphabet, workers.space)
    digests, read_before = digests_of(files_of(texts)), load_sources(old.store)
    if isinstance(texts, Corpus):
        texts = known.without_files(texts, lambda path: digests.get(path) in read_before)
        if not texts.files:
            raise _NothingNewError(known.skipped)
    names, is_stored = load_attributes(old.store).names.tolist(), known.skips if options.dedupe else None
    added = encode_texts(texts, options, workers, attribute, old.alphabet.spellings, names, is_stored)
    added = known.without_documents(added, isinstance(texts, Corpus))
    if not added.counts[1:].any():
        raise _NothingNewError(known.skipped)
    save_history(out, digests.values(), old.store)
    return added, known.skipped


def _add(out: Writer, old: Contents, added: Text, workers: Workers) -> None:
    options = old.settings.options()
    check_room(len(old.tree.text) + len(added.symbols), len(old.groups.counts), options, out.folder)
    text = _join(old, added, workers)
    reserve_for_text(text, workers.space)
    suffixes = _suffixes(old, added, text, workers)
    save_text(out, text.symbols, suffixes)
    save_as_they_came(out, text, workers.space)
    analysis, lineage = reanalyse(old, text, suffixes, options, workers)
    analysis.save(out)
    for view in options.views:
        extend_view(out, ViewContents(old, view), analysis, lineage, options, workers)
    save_provenance(out, options, False, old.settings.added.plus(len(added.ids), added.characters))


def _join(old: Contents, added: Text, workers: Workers) -> Text:
    before = old.tree.text[:-1]
    if len(before) + len(added.symbols) > MAX_SYMBOLS or len(added.alphabet) > MAX_ALPHABET:
        raise LimitError(
            f"{old.store.path}: it would pass the limit of {MAX_SYMBOLS:,} symbols or {MAX_ALPHABET:,} distinct words;"
            " build another index"
        )
    blocks = [before[block] for block in slices(len(before), max(1 << 18, 8 * len(added.counts)))]
    edits = zip(load_originals(old.store), added.originals, strict=True)
    return Text(
        frozen(workers.space.join([before, added.symbols], len(before) + len(added.symbols))),
        added.alphabet,
        sum(workers.map(None, partial(np.bincount, minlength=len(added.counts)), blocks), added.counts),
        join_strings(old.titles, added.titles, workers.space),
        join_strings(old.ids, added.ids, workers.space),
        old.settings.characters + added.characters,
        Originals._make(join_edits(*pair, len(before), workers.space) for pair in edits),
        join_places(load_places(old.store), added.places, len(old.ids), workers.space),
        join_attributes(load_attributes(old.store), added.attributes, len(old.ids), workers.space),
    )


def _suffixes(old: Contents, added: Text, whole: Text, workers: Workers) -> Ints:
    if len(added.symbols) > _MERGED_SHARE * len(old.tree.text):
        return sort_suffixes(whole.symbols, whole.counts, workers)
    return insert_suffixes(old.tree, added.symbols, sort_suffixes(added.symbols, added.counts, workers), workers)
