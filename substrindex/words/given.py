"""The user's own words, which are always whole and always terms."""

import numpy as np

from substrindex.arrays import Floats, Ints
from substrindex.suffixes.groups import NO_GROUP, Ranges
from substrindex.suffixes.tree import Tree, search_all
from substrindex.words.phrases import members_of
from substrindex.words.sequence import Words
from substrindex.words.termhood import termhood_of
from substrindex.words.wholeness import Phrases


def list_given_words(
    symbols: Ints, bounds: Ints, tree: Tree, groups: Ranges, words: Words, phrases: Phrases, termhood: Floats
) -> None:
    """Changes the last three. The longest given word of a group is its phrase, and any other is scored as a word."""
    ranges = search_all(tree, symbols, bounds[:-1], bounds[1:])[0]
    ranges = ranges.select(np.flatnonzero(ranges.counts))
    scores = termhood_of(ranges.counts)
    members = members_of(tree, groups, np.column_stack([tree.suffixes[ranges.firsts], ranges.lengths]))
    longest_first = np.argsort(-ranges.lengths, kind="stable")
    held, firsts = np.unique(members.groups[longest_first], return_index=True)
    held, shown = held[held != NO_GROUP], longest_first[firsts][held != NO_GROUP]
    phrases.offsets[held], phrases.lengths[held] = members.offsets[shown], members.lengths[shown]
    phrases.edges[held], phrases.wholeness[held], termhood[held] = 0, 1, scores[shown]

    score_of = dict(
        zip(zip(ranges.firsts.tolist(), ranges.lengths.tolist(), strict=True), scores.tolist(), strict=True)
    )
    for row in shown.tolist():
        del score_of[int(ranges.firsts[row]), int(ranges.lengths[row])]
    examples = words.examples
    numbers = np.flatnonzero(np.isin(tree.text[examples[:, 0]], symbols[bounds[:-1]]))
    starts = examples[numbers, 0].astype(np.int64)
    found = search_all(tree, tree.text, starts, starts + examples[numbers, 1])[0]
    for word, *key in zip(numbers.tolist(), found.firsts.tolist(), found.lengths.tolist(), strict=True):
        words.termhood[word] = score_of.get((key[0], key[1]), words.termhood[word])
