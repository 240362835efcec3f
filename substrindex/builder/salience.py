"""The weight of each group in the fitting of a view."""

import numpy as np

from substrindex.arrays import Array
from substrindex.builder.analysis import Analysis
from substrindex.embedding.recipes import Recipe
from substrindex.words.wholeness import LOOSE_LEFT


def salience(analysis: Analysis, recipe: Recipe) -> Array:
    """How much each group counts when a view is fitted: mostly whole phrases, since those are what people ask for."""
    phrases, counts = analysis.phrases, np.minimum(analysis.groups.counts, 1000)
    if recipe.grammatical:
        kept = phrases.wholeness * np.where(phrases.edges & LOOSE_LEFT, 0.1, 1)
        weights: Array = (kept + 0.03) * counts / phrases.lengths
    else:
        weights = (phrases.wholeness * np.where(phrases.edges > 0, 0.1, 1) + 0.005) * counts**0.25
    return weights
