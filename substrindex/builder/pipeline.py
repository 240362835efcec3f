"""files -> symbols -> suffix array -> groups -> context matrix X -> H = U S -> labels -> one HDF5 file"""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import asdict
from functools import partial
from itertools import compress

import numpy as np

from substrindex.builder.analysis import Analysis, analyse
from substrindex.builder.clusters import cluster_groups
from substrindex.builder.resources import check_room, reserve_for_text, start_build
from substrindex.builder.saving import save_analysis, save_contexts, save_text, save_vectors
from substrindex.builder.vectors import (
    Examples,
    fit_embedding,
    gather_examples,
    learn_spelling,
    project_groups,
    smooth_groups,
)
from substrindex.corpus.documents import Document
from substrindex.corpus.normalization import Normalization, normalize
from substrindex.corpus.readers.corpus import Corpus, as_documents, as_stretches
from substrindex.corpus.readers.sample import is_sample
from substrindex.corpus.text import Text, encode_corpus
from substrindex.embedding.exchange import compile_exchange
from substrindex.embedding.recipes import VIEWS, recipe_for
from substrindex.errors import InputError, OptionError
from substrindex.options import RUNNING_OPTIONS, Options
from substrindex.runtime.kernels import load_compiler, when_compiling
from substrindex.runtime.space import Space
from substrindex.runtime.workers import Progress, Workers
from substrindex.store.writer import Writer, writing
from substrindex.suffixes.suffix_array import sort_suffixes

COMPILING = "Compiling the inner loops, once after installing"
DIGEST_BYTES = 128


def build_index(texts: Iterable[object], path: str | os.PathLike[str], options: Options, progress: Progress) -> None:
    inputs = texts.files if isinstance(texts, Corpus) else ()
    with (
        writing(path, "index", inputs=inputs, progress=progress) as out,
        start_build(options, out.folder, progress) as workers,
        ExitStack() as compiler,
    ):
        text = read_text(texts, options, workers)
        options = options.with_thresholds(len(text.symbols))
        check_room(len(text.symbols), 0, options, out.folder)
        reserve_for_text(text, workers.space)
        suffixes = sort_suffixes(text.symbols, text.counts, workers, meanwhile=_load_libraries)
        save_text(out, text.symbols, suffixes)
        was_compiled = compiler.enter_context(when_compiling(partial(progress, COMPILING, 0, 0)))
        found = analyse(text, suffixes, options, workers)
        check_room(len(text.symbols), len(found.groups.counts), options, out.folder)
        save_analysis(out, found)
        # The paper's vectors owe nothing to spelling, but an unseen word has nothing else.
        examples = gather_examples(found, workers) if options.unit == "word" or not options.paper else None
        for view in options.views:
            _build_view(out, found, view, options, examples, workers)
        if was_compiled.is_set():
            compile_exchange(workers)
        stated = {name: value for name, value in asdict(options).items() if name not in ("view", *RUNNING_OPTIONS)}
        out.settings |= {"options": stated, "sample": is_sample(inputs), "added": {"documents": 0, "characters": 0}}


def _build_view(
    out: Writer, found: Analysis, view: str, options: Options, examples: Examples | None, workers: Workers
) -> None:
    recipe = recipe_for(view, found.writing, options.paper)
    groups = np.arange(len(found.groups.counts))
    random = np.random.default_rng([options.seed, VIEWS.index(view)])
    _check_met("--clusters", options.clusters, len(groups), "groups")
    embedding = fit_embedding(found, view, recipe, options.wanted_rank(len(groups), recipe.width), random, workers)
    _check_met("--rank", options.rank, embedding.projection.shape[1], f"independent contexts in the {view} view")
    embedded = project_groups(found, groups, embedding, f"Projecting ({view})", workers)
    if examples:
        embedding = learn_spelling(
            embedding, embedded.vectors, examples, recipe, f"Learning spellings ({view})", workers
        )
    names = [context.name for context in recipe.contexts]
    save_contexts(out, view, names, embedding, embedded.feature_columns, embedded.feature_counts)
    smooth_groups(found, groups, embedded.vectors, embedding, f"Smoothing ({view})", workers)
    clusters = options.wanted_clusters(len(groups), found.text.characters)
    clustering = cluster_groups(found, view, recipe, embedded.vectors, clusters, random, workers)
    _check_met("--clusters", options.clusters, len(clustering.centroids), f"distinct vectors in the {view} view")
    save_vectors(out, found, view, embedded.vectors, clustering)


def read_text(
    texts: Iterable[object],
    options: Options,
    workers: Workers,
    known: Sequence[str] = ("",),
    is_stored: Callable[[Document], bool] | None = None,
) -> Text:
    """For an index that exists: its symbols are `known`, and documents that it has are left out under --dedupe."""
    repeats = set[int]()
    if options.dedupe:
        documents = _without_repeats(as_documents(texts), options.normalize, is_stored, repeats, workers.space)
        stretches: Iterable[tuple[Document, bool]] = ((document, True) for document in documents)
    else:
        stretches = as_stretches(texts)
    text = encode_corpus(stretches, options.unit, options.normalize, workers, known)
    files = texts.files if isinstance(texts, Corpus) else []
    name = f"{files[0]}{' and the rest' if len(files) > 1 else ''}" if files else "the corpus"
    if not repeats and not "".join(compress(text.alphabet.spellings, text.counts)).strip():
        raise InputError(f"{name}: no text to index; check the input, or its --text-field")
    if isinstance(texts, Corpus) and texts.spaced and options.unit == "char":
        remedy = "add --unit word" if len(known) == 1 else "add it to an index built with --unit word"
        raise OptionError(f"{name}: it is split into words; {remedy}")
    return text


def _without_repeats(
    documents: Iterable[Document],
    normalization: Normalization,
    is_stored: Callable[[Document], bool] | None,
    stored: set[int],
    space: Space,
) -> Iterator[Document]:
    """`stored` gathers the digests of the documents that the index has already."""
    import xxhash

    seen: set[int] = set()
    for document in documents:
        digest = xxhash.xxh3_128_intdigest(normalize(document.text, normalization).encode())
        if is_stored and document.text.strip() and is_stored(document):
            stored.add(digest)
        elif digest not in seen or not document.text:
            seen.add(digest)
            space.require(DIGEST_BYTES * len(seen), "--dedupe")
            yield document


def _load_libraries() -> None:
    load_compiler()
    import scipy.cluster.hierarchy  # noqa: F401


def _check_met(flag: str, asked: int | None, available: int, what: str) -> None:
    if asked is not None and asked > available:
        raise OptionError(f"{flag} {asked} cannot be met: the corpus has {available} {what}; lower it, or leave it out")
