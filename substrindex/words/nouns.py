"""How much each word is like a noun. Weak signs pick the examples, from which contexts and spellings are learnt."""

from typing import Any, NamedTuple

import numpy as np

from substrindex.arrays import Array, Ints
from substrindex.corpus.kinds import LETTER
from substrindex.runtime.kernels import kernel
from substrindex.words.company import Company, Side
from substrindex.words.phrase_constants import (
    CONTEXT_WEIGHT,
    DOUBT,
    FOREIGN_CONTEXT,
    FOREIGN_SHARE,
    NOUN_ROUNDS,
    NOUN_SHARE,
    OUTLIER,
    SYMBOL_DOUBT,
    TAIL_SHARE,
    VOTES,
)


class Spellings(NamedTuple):
    """Of each word."""

    firsts: Ints
    lasts: Ints
    scripts: Ints
    """That of its last symbol."""


class Nouns(NamedTuple):
    """All are in standard deviations over the vocabulary, and 0 where nouns begin."""

    signs: Array
    """What each word's own signs and spelling say."""
    contexts: Array
    """What each context says of a word beside it: on the left in row 0, on the right in row 1."""
    sides: Array
    """Each word's mean of that."""

    @property
    def nounness(self) -> Array:
        nounness: Array = nounness_of(self.signs, self.sides.sum(axis=0))
        return nounness


@kernel(inline=True)
def nounness_of(signs: Any, contexts: Any) -> Any:
    """Of numbers, or of arrays."""
    return (1 - CONTEXT_WEIGHT) * signs + CONTEXT_WEIGHT * contexts


class _Votes:
    """Statistics over the vocabulary, in which each word has a weight."""

    def __init__(self, weights: Array) -> None:
        self.weights = weights

    def standard(self, values: Array) -> Array:
        standard: Array = (values - _mean(values, self.weights)) / self.deviation(values)
        return standard.clip(-OUTLIER, OUTLIER)

    def total(self, *values: Array) -> Array:
        """The standardised sum of the standardised values."""
        return self.standard(np.sum(list(map(self.standard, values)), axis=0))

    def deviation(self, values: Array) -> float:
        return max(float(np.sqrt(_mean((values - _mean(values, self.weights)) ** 2, self.weights))), 1e-3)

    def threshold(self, values: Array) -> float:
        """The value from which words are taken for nouns."""
        return _quantile(values, self.weights, 1 - NOUN_SHARE)


def find_nouns(company: Company, counts: Array, heights: Array, is_peak: Array, spellings: Spellings) -> Nouns:
    """`counts` is 0 for what has no letter, and `heights` is the share of a word's neighbors that are rarer."""
    is_foreign, right = _foreign_words(counts, spellings.scripts), company.sides[1]
    at_home = 1 - np.maximum(*(side.mean(is_foreign.take(side.others)) for side in company.sides))
    sureness = company.seen / (company.seen + DOUBT)
    votes = _Votes(np.minimum(counts, VOTES) * at_home * sureness)
    signs = nounness = votes.total(*_signs(company, counts, is_peak, spellings, votes.weights))
    # A word that leans on one neighbor, or that rarer words lean on, is more of the grammar than a noun is.
    leaning = votes.total(right.mean(right.shares) * sureness, heights)
    for _ in range(NOUN_ROUNDS):
        is_example = nounness >= votes.threshold(nounness)
        contexts = np.stack([_log_odds(side, is_example, votes.weights) for side in company.sides])
        total = _side_means(company, contexts).sum(axis=0)
        contexts = (contexts - votes.threshold(total) / 2) / votes.deviation(total)
        contexts[:, is_foreign.repeat(2)] = FOREIGN_CONTEXT
        sides = _side_means(company, contexts)
        nounness, weights = nounness_of(signs, sides.sum(axis=0)), np.minimum(counts, SYMBOL_DOUBT) * at_home
        spelling = votes.total(*(_of_others(symbols, nounness, weights) for symbols in spellings[:2]))
        own = votes.standard(signs + spelling - leaning)
        nouns = Nouns((own - votes.threshold(own)) * at_home, contexts, sides)
        nounness = nouns.nounness
    return nouns


def _signs(company: Company, counts: Array, is_peak: Array, spellings: Spellings, votes: Array) -> list[Array]:
    is_rare = counts <= _quantile(counts, counts, TAIL_SHARE)
    repeats, chance, (_, lasts, scripts) = company.repeats, company.chance_repeats, spellings
    return [
        np.sum([_like_rare_words(side, is_rare, is_peak, counts, votes) for side in company.sides], axis=0),
        # A noun is what a document is about. The ratio shows that of a rare word, and the excess of a frequent one.
        np.log((repeats + 1) / (chance + 1)),
        (repeats - chance) / (company.seen - chance + DOUBT),
        _symmetry(*company.sides),
        # Endings are few and frequent, so a symbol that spells them ends few words for how often it ends one.
        np.log((_totals(lasts, counts > 0) + 1) / (_totals(lasts, counts) - counts + SYMBOL_DOUBT)),
        -_totals(scripts, counts * is_peak) / (_totals(scripts, counts) + SYMBOL_DOUBT),
    ]


def _foreign_words(counts: Array, scripts: Ints) -> Array:
    """Words in spaced letters where few are, or the reverse. Among them all words look rare, even `the`."""
    is_spaced = scripts == LETTER
    share = counts @ is_spaced / max(counts.sum(), 1)
    is_foreign: Array = (counts > 0) & (np.where(is_spaced, share, 1 - share) < FOREIGN_SHARE)
    return is_foreign


def _side_means(company: Company, contexts: Array) -> Array:
    return np.stack([side.mean(row.take(side.contexts)) for side, row in zip(company.sides, contexts, strict=True)])


def _log_odds(side: Side, is_example: Array, weights: Array) -> Array:
    """For each context, the log of how much more it stands beside the examples than beside the other words."""
    share = (weights @ is_example + 1) / (weights.sum() + 2)
    examples, others = side.spread(weights * is_example), side.spread(weights * ~is_example)
    odds: Array = np.log((examples / share + DOUBT) / (others / (1 - share) + DOUBT))
    return odds


def _like_rare_words(side: Side, is_rare: Array, is_peak: Array, counts: Array, votes: Array) -> Array:
    """How much the peaks beside each word are those that stand beside rare words."""
    odds = _log_odds(side, is_rare, counts)
    side = side.select(is_peak.take(side.others))
    odds = odds.take(side.contexts)
    odds -= _mean(odds, side.shares * votes.take(side.words))
    likeness: Array = side.mean(odds) / (side.mean(np.ones(len(odds))) + 1 / (2 * DOUBT))
    return likeness


def _symmetry(left: Side, right: Side) -> Array:
    """How alike a word's two sides are. What joins nouns, such as `of` or a comma, has them on both sides."""
    keys = np.concatenate([side.words << 32 | side.others << 1 | i for i, side in enumerate((left, right))])
    order = np.argsort(keys, kind="stable")
    keys, shares = keys.take(order), np.append(left.shares, right.shares).take(order)
    firsts = np.flatnonzero(np.diff(keys, prepend=-1))
    keys, shares = keys.take(firsts), np.add.reduceat(shares, firsts)
    both = np.flatnonzero(keys[:-1] >> 1 == keys[1:] >> 1)
    return np.bincount(keys[both] >> 32, np.sqrt(shares[both] * shares[both + 1]), left.size).astype(float)


def _totals(classes: Ints, values: Array) -> Array:
    """For each word, over the words of its class."""
    return np.bincount(classes, values).take(classes)


def _of_others(classes: Ints, values: Array, weights: Array) -> Array:
    """For each word, the mean over the other words of its class."""
    values = (values - _mean(values, weights)) * weights
    means: Array = (_totals(classes, values) - values) / (_totals(classes, weights) - weights + SYMBOL_DOUBT)
    return means


def _quantile(values: Array, weights: Array, share: float) -> float:
    order = np.argsort(values, kind="stable")
    totals = np.cumsum(weights.take(order))
    return float(values[order[np.searchsorted(totals, share * totals[-1])]])


def _mean(values: Array, weights: Array) -> float:
    return float(values @ weights / max(weights.sum(), 1e-9))
