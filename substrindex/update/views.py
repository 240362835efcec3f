"""A view after an addition: old strings keep their vectors and clusters, and new groups are projected."""

import numpy as np

from substrindex.builder.analysis import Analysis
from substrindex.builder.clusters import label_groups
from substrindex.builder.vectors import project_groups, smooth_groups
from substrindex.embedding.recipes import VIEWS, recipe_for
from substrindex.index.contents import ViewContents
from substrindex.index.embedding import save_embedding
from substrindex.index.vectors import Clustering, save_added_vectors
from substrindex.options import Options
from substrindex.runtime.workers import Workers
from substrindex.store.writer import Writer
from substrindex.suffixes.groups import NO_GROUP
from substrindex.update.analysis import Lineage
from substrindex.update.new_columns import fold_in, widen


def extend_view(
    out: Writer, old: ViewContents, analysis: Analysis, lineage: Lineage, options: Options, workers: Workers
) -> None:
    # The contexts come from the stored layout, so it does not matter that the corpus's writing may have changed.
    view, recipe = old.name, recipe_for(old.name, analysis.writing, options.paper)
    random = np.random.default_rng([options.seed, VIEWS.index(view), len(analysis.tree.text)])
    occurrences = old.settings.occurrences if recipe.occurrences else len(analysis.tree.suffixes)
    embedding, moved = widen(old.embedding, analysis, recipe, occurrences, workers.space)
    embedding = fold_in(embedding, moved, analysis, lineage, recipe, random, f"Folding in ({view})", workers)

    new = np.flatnonzero(lineage.ancestors == NO_GROUP)
    projected = project_groups(analysis, new, embedding, f"Projecting ({view})", workers)
    smooth_groups(analysis, new, projected, embedding, f"Smoothing ({view})", workers)
    rows, labels = lineage.inherit(old.rows), lineage.inherit(old.labels)
    if len(new):
        rows[new] = len(old.vectors) + np.arange(len(new))
        labels[new] = label_groups(projected, old.centroids, workers)
    clustering = Clustering(old.centroids, labels, old.splits)
    save_added_vectors(out, view, old.vectors, projected, rows, analysis.phrases.tiers(), clustering)

    save_embedding(out, view, embedding, old.settings.contexts)
