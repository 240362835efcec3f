"""The pairs of strings that may be variants, and what their contexts say of each."""

from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from substrindex.arrays import Array, Floats, Ints, largest
from substrindex.query.dictionaries.candidates import Candidates
from substrindex.query.dictionaries.company import Company, Nearest, company_cosines, company_of, nearest_by_company
from substrindex.query.dictionaries.meetings import meeting_rates
from substrindex.query.dictionaries.spellings import Spelling, foreign_key, keys_of, shape_of
from substrindex.query.dictionaries.vocabulary import Vocabulary, nearest_by_vector
from substrindex.query.stored_text import StoredText
from substrindex.query.stored_view import StoredView
from substrindex.runtime.kernels import as_this_thread
from substrindex.runtime.limits import available_cores
from substrindex.runtime.workers import slices

_WIDTH = 10
_CLOSE = 2
"""So many neighbors may be variants. The rest show how near a string comes to others by chance."""
_MOST_WITH_A_KEY = 6
_MOST_OF_A_SOURCE = 18_000
_NOISE = 0.01
"""A cosine of company that chance can give."""


class Pairs(NamedTuple):
    """Rows of the vocabulary, in order of their `commoner` and then their `rarer`."""

    commoner: Ints
    rarer: Ints
    signs: dict[str, Array]


def pairs_of(view: StoredView, vocabulary: Vocabulary, spellings: list[Spelling]) -> Pairs:
    found, text = vocabulary.found, view.text
    # Each has stretches on one core, which the others fill.
    with ThreadPoolExecutor(min(available_cores(), 2), initializer=as_this_thread()) as pool:
        quiet = np.errstate(all="ignore")
        of_company = pool.submit(quiet(_by_company), text, found, spellings)
        of_vectors = pool.submit(quiet(_by_vectors), view, found)
        keyed = _by_keys(spellings)
        letters = np.array([sum({1 << ord(each) % 61 for each in spelling.kana}) for spelling in spellings], np.uint64)
    (company, by_company, by_reading), (vectors, roles, by_vector) = of_company.result(), of_vectors.result()
    sources = [_promising(each, letters) for each in (by_vector, by_company, by_reading)]
    commoner, rarer = np.divmod(np.unique(np.concatenate([*sources, keyed])), len(spellings))

    def places(nearest: Nearest, cosines: Array) -> Array:
        """The log of the product of each one's rank among the other's neighbors."""
        ranks = ((nearest.cosines[rows] > cosines[:, None] + 1e-5).sum(axis=1) for rows in (commoner, rarer))
        return np.log1p(list(ranks)).sum(axis=0)  # type: ignore[no-any-return]

    cosines, shared = _cosines(vectors, commoner, rarer), company_cosines(company, commoner, rarer)
    usual, usually_shared = (each.cosines[:, _CLOSE:].mean(axis=1) for each in (by_vector, by_company))
    signs = {
        "cosine": cosines,
        "margin": cosines - (usual[commoner] + usual[rarer]) / 2,
        "rank": places(by_vector, cosines),
        "role": _cosines(roles, commoner, rarer),
        "company": np.log(shared + _NOISE),
        "company margin": np.log(
            (shared + _NOISE) / (np.sqrt(usually_shared[commoner] * usually_shared[rarer]) + _NOISE)
        ),
        "company rank": places(by_company, shared),
        "reading rank": places(by_reading, shared),
        "count": np.log(found.counts[rarer]),
        "count ratio": np.log(found.counts[commoner] / found.counts[rarer]),
        "whole": np.minimum(company.whole[commoner], company.whole[rarer]),
        "phrase": ~(vocabulary.is_word[commoner] & vocabulary.is_word[rarer]),
    }
    is_twin = vocabulary.is_twin[commoner] | vocabulary.is_twin[rarer]
    signs |= {"twin": is_twin, "twin's whole": is_twin * signs["whole"], "twin's role": is_twin * signs["role"]}
    signs["phrase"] &= ~is_twin
    return Pairs(commoner, rarer, signs | meeting_rates(text, found, rarer, commoner))


def _by_company(text: StoredText, found: Candidates, spellings: list[Spelling]) -> tuple[Company, Nearest, Nearest]:
    company = company_of(text, found)
    return company, *nearest_by_company(company, np.array(list(map(shape_of, spellings)), np.int32), _WIDTH)


def _by_vectors(view: StoredView, found: Candidates) -> tuple[Floats, Floats, Nearest]:
    """The vectors, those of the view that shows grammatical roles, and the nearest by the first."""
    vectors, text = found.vectors(view), view.text
    roles = found.vectors(StoredView(text, "adjacent")) if "adjacent" in text.settings.views else vectors
    return vectors, roles, nearest_by_vector(view, vectors, found.clusters(view, vectors), _WIDTH)


def _promising(nearest: Nearest, letters: Ints) -> Ints:
    """The neighbors that are near from both sides, or share most of their characters, which `letters` has as bits."""
    size = len(letters)
    own, ranks = np.nonzero(nearest.rows[:, : _WIDTH // 2] >= 0)
    others, cosines = nearest.rows[own, ranks], nearest.cosines[own, ranks]
    back = (nearest.cosines[others] > cosines[:, None] + 1e-5).sum(axis=1)
    common, fewest = np.bitwise_count(letters[own] & letters[others]), np.bitwise_count(letters)
    are_alike = (common > 1) & (common >= np.maximum(fewest[own], fewest[others]) / 2)
    backgrounds = nearest.cosines[:, _CLOSE:].mean(axis=1) + _NOISE
    margins = np.log(cosines**2 / (backgrounds[own] * backgrounds[others]))
    promise = margins / (margins.std() + _NOISE if len(own) else 1) - np.log((1 + ranks) * (1 + back)) + 2 * are_alike
    codes = (np.minimum(own, others) * size + np.maximum(own, others))[largest(promise, 2 * _MOST_OF_A_SOURCE)]
    best: Ints = codes[np.sort(np.unique(codes, return_index=True)[1])[:_MOST_OF_A_SOURCE]]
    return best


def _by_keys(spellings: list[Spelling]) -> Ints:
    sharing: dict[str, list[int]] = defaultdict(list)
    by_script: dict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for row, spelling in enumerate(spellings):
        for key in keys_of(spelling):
            sharing[key].append(row)
        if key := foreign_key(spelling):
            by_script[key][spelling.bare.isascii()].append(row)
    pairs = [pair for rows in sharing.values() if len(rows) > 1 for pair in combinations(rows[:_MOST_WITH_A_KEY], 2)]
    for kana, latin in by_script.values():
        pairs += product(kana[:_MOST_WITH_A_KEY], latin[:_MOST_WITH_A_KEY])
    return np.array([min(pair) * len(spellings) + max(pair) for pair in pairs], np.int64)


def _cosines(vectors: Floats, ones: Ints, others: Ints) -> Array:
    cosines = np.empty(len(ones))
    for block in slices(len(ones), 1024):
        cosines[block] = np.einsum("ij,ij->i", vectors[ones[block]], vectors[others[block]])
    return cosines
