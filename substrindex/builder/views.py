"""One view: context matrix X -> H = U S -> smoothed by spelling -> clusters"""

import numpy as np

from substrindex.builder.analysis import Analysis
from substrindex.builder.clusters import cluster_groups
from substrindex.builder.decomposition import fit_embedding
from substrindex.builder.spelling import SpellingExamples, gather_examples, learn_spelling
from substrindex.builder.vectors import project_groups, smooth_groups
from substrindex.embedding.recipes import VIEWS, recipe_for
from substrindex.errors import OptionError
from substrindex.index.embedding import save_embedding
from substrindex.index.vectors import save_vectors
from substrindex.options import Options
from substrindex.runtime.workers import Workers
from substrindex.store.writer import Writer


def build_views(out: Writer, analysis: Analysis, options: Options, workers: Workers) -> None:
    # The paper's vectors owe nothing to spelling, but an unseen word has nothing else.
    examples = gather_examples(analysis, workers) if options.unit == "word" or not options.paper else None
    for view in options.views:
        _build_view(out, analysis, view, options, examples, workers)


def _build_view(
    out: Writer, analysis: Analysis, view: str, options: Options, examples: SpellingExamples | None, workers: Workers
) -> None:
    recipe = recipe_for(view, analysis.writing, options.paper)
    groups = np.arange(len(analysis.groups.counts))
    random = np.random.default_rng([options.seed, VIEWS.index(view)])
    _check_met("--clusters", options.clusters, len(groups), "groups")
    embedding = fit_embedding(analysis, view, recipe, options.wanted_rank(len(groups), recipe.width), random, workers)
    _check_met("--rank", options.rank, embedding.projection.shape[1], f"independent contexts in the {view} view")
    vectors = project_groups(analysis, groups, embedding, f"Projecting ({view})", workers)
    if examples:
        embedding = learn_spelling(embedding, vectors, examples, recipe, f"Learning spellings ({view})", workers)
    save_embedding(out, view, embedding, [context.name for context in recipe.contexts])
    smooth_groups(analysis, groups, vectors, embedding, f"Smoothing ({view})", workers)
    clusters = options.wanted_clusters(len(groups), analysis.text.characters)
    clustering = cluster_groups(analysis, view, recipe, vectors, clusters, random, workers)
    _check_met("--clusters", options.clusters, len(clustering.centroids), f"distinct vectors in the {view} view")
    save_vectors(out, view, vectors, analysis.phrases.tiers(), clustering)


def _check_met(flag: str, asked: int | None, available: int, what: str) -> None:
    if asked is not None and asked > available:
        raise OptionError(f"{flag} {asked} cannot be met: the corpus has {available} {what}; lower it, or leave it out")
