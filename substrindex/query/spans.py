"""Stretches of an array, laid end to end."""

import numpy as np

from substrindex.arrays import Ints, bounds_of


def positions_within(starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """Every position from each start up to its end, and the bounds between the stretches."""
    lengths = ends - starts
    bounds = bounds_of(lengths)
    return (starts - bounds[:-1]).repeat(lengths) + np.arange(bounds[-1]), bounds
