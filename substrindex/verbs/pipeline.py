"""From a table of triples to a verb store."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from substrindex.arrays import Array, Floats
from substrindex.corpus.readers.files import StrPath, name_of
from substrindex.errors import InputError, LimitError, callers_code, callers_items
from substrindex.runtime.limits import free_memory
from substrindex.runtime.workers import Progress, Workers, silent, start_workers
from substrindex.store import Strings, pack_strings
from substrindex.store.writer import writing
from substrindex.verbs import plsi
from substrindex.verbs.blocks import Block, pack_blocks
from substrindex.verbs.divergence import nearest_by_divergence, plsi_clusters
from substrindex.verbs.growth import grow_clusters
from substrindex.verbs.lexicon import LexiconSource, as_lexicon, members_of_classes, numbered
from substrindex.verbs.matrix import Matrix
from substrindex.verbs.options import Options, choose_options, positive_or_none
from substrindex.verbs.records import Summary, Triple
from substrindex.verbs.similarity import NEIGHBORS, nearest_by_cosine, profiles_of
from substrindex.verbs.table import read_batches
from substrindex.verbs.tally import Tally, as_batches, tally
from substrindex.verbs.weights import keeping_verbs, verb_links, weighted
from substrindex.verbs.words import DEFAULT_PATH

if TYPE_CHECKING:
    from scipy.sparse import csr_array


def sample_path(name: str = "table") -> Path:
    """The bundled, model-written "table" or "lexicon"."""
    return Path(str(files("substrindex_fixtures") / "verbs" / f"{name}.tsv"))


def build(
    table: StrPath | Iterable[Triple | tuple[str, str, str] | tuple[str, str, str, int]] | None = None,
    path: StrPath = DEFAULT_PATH,
    *,
    encoding: str | None = None,
    lexicon: LexiconSource | None = None,
    paper: bool = False,
    replace: bool = True,
    threads: int | None = None,
    progress: Progress = silent,
    **chosen: Any,
) -> Summary:
    """Cluster a table's verbs, and write the store. With no table, the bundled sample is used.

    table: a file, or rows of (verb, case, noun) with or without a count, such as `extract` gives.
    lexicon: known classes, which seed further candidates.
    paper: start from the published settings instead of the default ones.
    replace: with False, a store at `path` is kept and StoreError raised, unless it is one of the bundled sample.
    chosen: any field of `Options`.
    """
    options = choose_options(paper, **chosen)
    threads = positive_or_none(threads, "--threads")
    source = sample_path() if table is None else table
    inputs = [*getattr(source, "files", [source]), *getattr(lexicon, "files", [lexicon])]
    progress = callers_code()(progress)
    with writing(path, "verbs", inputs=inputs, sample=table is None, replace=replace, progress=progress) as writer:
        classes = None if lexicon is None else as_lexicon(lexicon)
        progress("Reading", 0, 0)
        tallied = _read(source, encoding, options)
        known_classes = [] if classes is None else members_of_classes(numbered(classes, tallied.verbs))
        with start_workers(threads, progress) as workers:
            clusters, profiles, spellings = cocluster(tallied, known_classes, options, workers)
            compared = np.flatnonzero(verb_links(tallied.counts) >= options.min_nouns)
            nearest, divergences = nearest_by_divergence(latent_classes(tallied, options, workers), compared, workers)
        latent_clusters = plsi_clusters(nearest, divergences, profiles, options.max_members)

        writer.settings = {"options": asdict(options), "sample": table is None, "seeded": classes is not None}
        writer.put_all(_words(tallied))
        for name, matrix in (("counts", Matrix.of(tallied.counts)), ("profiles", profiles), ("spellings", spellings)):
            writer.put_all(matrix.packed(), f"{name}/")
        writer.put_all(pack_blocks(clusters), "cocluster/")
        writer.put_all({**pack_blocks(latent_clusters), "nearest": nearest, "divergences": divergences}, "plsi/")
    verbs, nouns = tallied.counts.shape
    return Summary(verbs, nouns, tallied.counts.nnz, len(clusters), len(latent_clusters))


def cocluster(
    tallied: Tally, known_classes: Sequence[list[int]], options: Options, workers: Workers
) -> tuple[list[Block], Matrix, Matrix]:
    """The clusters, and the verbs' profiles and spellings, which queries and suggestions use under either method."""
    from substrindex.verbs import aizawa  # These two load scipy, which a query does without.
    from substrindex.verbs.spellings import find_spellings

    workers.progress("Weighting", 0, 0)
    matrix = weighted(_compared(tallied.counts, options), options.weighting)
    profiles = profiles_of(matrix, options)
    neighbors = nearest_by_cosine(profiles, profiles.sparse(), NEIGHBORS, workers)
    spellings = find_spellings(tallied.verbs, neighbors)
    if options.candidates == "links":
        return aizawa.cocluster(matrix, known_classes, options, workers), profiles, spellings
    return grow_clusters(profiles, neighbors, spellings, known_classes, options), profiles, spellings


def latent_classes(tallied: Tally, options: Options, workers: Workers) -> Floats:
    """P(z | v) by PLSI, as (verbs, runs, classes)."""
    by_noun = Matrix.of(weighted(_compared(tallied.counts, options), options.plsi_weighting).T)
    return np.stack([plsi.fit(by_noun, options, run, workers).classes_of_verbs() for run in range(options.runs)], 1)


def _compared(counts: "csr_array", options: Options) -> "csr_array":
    return keeping_verbs(counts, verb_links(counts) >= options.min_nouns)


def _read(source: StrPath | Iterable[Any], encoding: str | None, options: Options) -> Tally:
    if isinstance(source, str | os.PathLike):
        name, batches = name_of(source), read_batches(source, encoding)
    else:
        name, batches = "the table", callers_items(as_batches(source))
    tallied = tally(batches, options.min_count)
    if np.count_nonzero(verb_links(tallied.counts) >= options.min_nouns) < 2:
        raise InputError(
            f"{name}: fewer than two verbs have {options.min_nouns} nouns seen {options.min_count} or more times;"
            " use a larger table, or lower --min-nouns or --min-count"
        )
    _check_memory(name, tallied.counts, options)
    return tallied


def _check_memory(name: str, counts: "csr_array", options: Options) -> None:
    needed = 4 * options.classes * (counts.shape[1] + counts.shape[0] * (4 * options.runs + 4))
    if needed > (free := free_memory()):
        raise LimitError(
            f"{name}: PLSI needs about {needed / 1e9:.1f} GB and {free / 1e9:.1f} GB is free;"
            " lower --classes or --runs, or raise --min-count"
        )


def _words(tallied: Tally) -> dict[str, Array | Strings]:
    return {
        "verbs": pack_strings(tallied.verbs),
        "nouns": pack_strings(tallied.nouns),
        "examples/cells": np.array([cell for cell, _ in tallied.examples], np.int64),
        "examples/sentences": pack_strings(sentence for _, sentence in tallied.examples),
    }
