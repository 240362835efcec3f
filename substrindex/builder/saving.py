"""Puts the parts of an index under their names in the file, as docs/format.md lists them."""

from typing import Any

import numpy as np

from substrindex.arrays import Floats, Ints, bounds_of
from substrindex.builder.analysis import Analysis
from substrindex.builder.clusters import Clustering
from substrindex.embedding.projection import Embedding
from substrindex.store import pack_strings
from substrindex.store.writer import Writer
from substrindex.words.wholeness import TIERS


def save_text(out: Writer, symbols: Ints, suffixes: Ints) -> None:
    """These are known first, and are written while the analysis runs."""
    out.put_all({"text": symbols, "suffixes": suffixes})


def save_analysis(out: Writer, found: Analysis) -> None:
    text, groups, segments, phrases = found.text, found.groups, found.segments, found.phrases
    out.settings |= {"characters": text.characters, "views": {}}
    out.put("tree", found.tree.slots)
    out.put_all({"spellings": pack_strings(text.alphabet.spellings), "kinds": found.kinds}, "alphabet/")
    out.put_all({"starts": found.documents, "titles": text.titles, "ids": text.ids}, "documents/")
    out.put_all({**segments.sequence._asdict(), "examples": segments.examples, "glue": segments.glue}, "segments/")
    out.put_all(groups._asdict(), "groups/")
    out.put_all(phrases._asdict() | {"termhood": found.termhood}, "phrases/")


def save_vectors(out: Writer, found: Analysis, view: str, vectors: Floats, clustering: Clustering) -> None:
    # In this order a cluster is one slice of the vectors, which begins with its whole phrases.
    shelves = (clustering.labels * TIERS + found.phrases.tiers()).astype(np.uint16)
    groups = np.argsort(shelves, kind="stable").astype(np.int32)
    rows = np.empty_like(groups)
    rows[groups] = np.arange(len(groups))
    prefix = f"views/{view}/"
    out.put(prefix + "vectors", vectors, groups)
    arrays = {
        "groups": groups,
        "rows": rows,
        "shelves": bounds_of(np.bincount(shelves, minlength=TIERS * len(clustering.centroids))),
    }
    out.put_all(arrays | clustering._asdict(), prefix)


def save_contexts(
    out: Writer, view: str, names: list[str], embedding: Embedding, feature_columns: Ints, feature_counts: Ints
) -> None:
    contexts, spelling, prefix = embedding.contexts, embedding.spelling, f"views/{view}/"
    arrays = {
        "feature_columns": feature_columns,
        "feature_counts": feature_counts,
        "projection": embedding.projection,
        "mean": embedding.mean,
        "layout": contexts.layout,
        "shares": contexts.shares,
        "parts": contexts.around.parts,
        "part_at": contexts.around.part_at,
    }
    out.put_all(arrays, prefix)
    settings: dict[str, Any] = {"contexts": names, "occurrences": contexts.occurrences}
    if contexts.block_weights is not None:
        out.put(prefix + "block_weights", contexts.block_weights)
    if spelling:
        out.put_all({"piece_table": spelling.table, "piece_vectors": spelling.vectors}, prefix)
        settings |= {"longest_inner": spelling.longest_inner, "spelling_weight": spelling.weight}
    out.settings["views"][view] = settings
