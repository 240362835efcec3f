"""The weight of each group in the fitting of a view."""

import numpy as np

from substrindex.arrays import Array
from substrindex.builder.analysis import Analysis
from substrindex.embedding.recipes import Recipe
from substrindex.words.wholeness import LOOSE_LEFT

_LOOSE, _FRAGMENT = 0.02, 0.001
"""Beside 1 for a whole phrase. They are many, and would otherwise take most of the directions and clusters."""
_GRAMMATICAL_LOOSE, _GRAMMATICAL_FRAGMENT = 0.1, 0.003
_MOST_COUNT = 1000


def salience(analysis: Analysis, recipe: Recipe) -> Array:
    """How much each group counts when a view is fitted: mostly whole phrases, since those are what people ask for."""
    phrases, counts = analysis.phrases, np.minimum(analysis.groups.counts, _MOST_COUNT)
    if recipe.grammatical:
        kept = phrases.wholeness * np.where(phrases.edges & LOOSE_LEFT, _GRAMMATICAL_LOOSE, 1)
        weights: Array = (kept + _GRAMMATICAL_FRAGMENT) * counts / phrases.lengths
    else:
        weights = (phrases.wholeness * np.where(phrases.edges > 0, _LOOSE, 1) + _FRAGMENT) * counts**0.25
    return weights
