"""How much each word is like a noun. Five weak signs of one pick the examples from which their contexts are learnt."""

from typing import NamedTuple

import numpy as np

from substrindex.arrays import Array, Ints
from substrindex.words.company import Company, Side
from substrindex.words.phrase_constants import DOUBT, NOUN_SHARE, TAIL_SHARE, VOTES

_OUTLIER = 3
"""Standard deviations."""


class Nouns(NamedTuple):
    """All are in standard deviations over the vocabulary, and 0 where nouns begin."""

    signs: Array
    """What each word's own signs say."""
    contexts: Array
    """What each context says of a word beside it: on the left in row 0, on the right in row 1."""
    sides: Array
    """Each word's mean of that."""

    @property
    def nounness(self) -> Array:
        return nounness_of(self.signs, self.sides.sum(axis=0))


def nounness_of(signs: Array, contexts: Array) -> Array:
    nounness: Array = (signs + contexts) / 2
    return nounness


def find_nouns(company: Company, counts: Array, is_peak: Array, last_symbols: Ints, last_scripts: Ints) -> Nouns:
    """`counts` is 0 for what has no letter."""
    votes = np.minimum(counts, VOTES) * company.seen / (company.seen + DOUBT)
    is_rare = counts <= _quantile(counts, counts, TAIL_SHARE)
    right = company.sides[1]
    evidence = (
        right.mean(_log_odds(right, is_rare, counts).take(right.contexts)),
        np.log((company.repeats + 1) / (company.chance_repeats + 1)) + DOUBT * company.repeats / (company.seen + DOUBT),
        _symmetry(*company.sides),
        # Endings are few and frequent, so a symbol that spells them ends few words for how often it ends one.
        np.log(_shared_mean(last_symbols, counts > 0, counts)),
        -_shared_mean(last_scripts, counts * is_peak, counts),
    )
    signs = _standard(np.sum([_standard(each, votes) for each in evidence], axis=0), votes)
    signs -= _quantile(signs, votes, 1 - NOUN_SHARE)

    contexts = np.stack([_log_odds(side, signs >= 0, votes) for side in company.sides])
    contexts /= _deviation(_side_means(company, contexts).sum(axis=0), votes)
    contexts -= _quantile(_side_means(company, contexts).sum(axis=0), votes, 1 - NOUN_SHARE) / 2
    return Nouns(signs, contexts, _side_means(company, contexts))


def _side_means(company: Company, contexts: Array) -> Array:
    return np.stack([side.mean(row.take(side.contexts)) for side, row in zip(company.sides, contexts, strict=True)])


def _log_odds(side: Side, is_example: Array, weights: Array) -> Array:
    """For each context, the log of how much more it stands beside the examples than beside the other words."""
    share = (weights @ is_example + 1) / (weights.sum() + 2)
    examples, others = side.spread(weights * is_example), side.spread(weights * ~is_example)
    odds: Array = np.log((examples / share + DOUBT) / (others / (1 - share) + DOUBT))
    return odds


def _symmetry(left: Side, right: Side) -> Array:
    """How alike a word's two sides are. What joins nouns, such as `of` or a comma, has them on both sides."""
    keys = np.concatenate([side.words << 32 | side.others << 1 | i for i, side in enumerate((left, right))])
    order = np.argsort(keys, kind="stable")
    keys, shares = keys.take(order), np.append(left.shares, right.shares).take(order)
    firsts = np.flatnonzero(np.diff(keys, prepend=-1))
    keys, shares = keys.take(firsts), np.add.reduceat(shares, firsts)
    both = np.flatnonzero(keys[:-1] >> 1 == keys[1:] >> 1)
    return np.bincount(keys[both] >> 32, np.sqrt(shares[both] * shares[both + 1]), left.size).astype(float)


def _shared_mean(classes: Ints, values: Array, weights: Array) -> Array:
    """For each word, the values of its class over the weights."""
    overall = (values.sum() + 1) / (weights.sum() + 1)
    means: Array = (np.bincount(classes, values) + VOTES * overall) / (np.bincount(classes, weights) + VOTES)
    return means.take(classes)


def _quantile(values: Array, weights: Array, share: float) -> float:
    order = np.argsort(values, kind="stable")
    totals = np.cumsum(weights.take(order))
    return float(values[order[np.searchsorted(totals, share * totals[-1])]])


def _mean(values: Array, weights: Array) -> float:
    return float(values @ weights / max(weights.sum(), 1e-9))


def _deviation(values: Array, weights: Array) -> float:
    return max(float(np.sqrt(_mean((values - _mean(values, weights)) ** 2, weights))), 1e-3)


def _standard(values: Array, weights: Array) -> Array:
    standard: Array = (values - _mean(values, weights)) / _deviation(values, weights)
    return standard.clip(-_OUTLIER, _OUTLIER)
