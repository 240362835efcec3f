"""What is known of each numbered word, and where words begin and end."""

from typing import NamedTuple

import numpy as np

from substrindex.arrays import Array, Ints
from substrindex.corpus.alphabet import BORDER
from substrindex.corpus.kinds import BLANK, ENDS, PUNCTUATION, SCRIPT, STOP
from substrindex.query.corpus.memos import remembered
from substrindex.query.stored_text import StoredText
from substrindex.query.stored_view import StoredView
from substrindex.suffixes.groups import NO_GROUP
from substrindex.suffixes.tree import search_all
from substrindex.words.sequence import RARE_WORD, words_before

NO_CLUSTER = -1


class Vocabulary(NamedTuple):
    is_listed: Array
    """It has a number of its own, and is no punctuation."""
    ends_sentence: Array


@remembered
def vocabulary_of(text: StoredText) -> Vocabulary:
    text.store.check(text.words.examples, text.words.counts, text.words.is_function_word)
    starts, lengths = text.words.examples.T
    first, last = (text.kinds.take(text.tree.text.take(at)) for at in (starts, starts + np.maximum(lengths, 1) - 1))
    is_listed = np.maximum(first & SCRIPT, last & SCRIPT) > PUNCTUATION
    ends_sentence = (last & (ENDS | STOP) > 0) & ~is_listed
    is_listed[[BORDER, RARE_WORD]], ends_sentence[[BORDER, RARE_WORD]] = False, (True, False)
    return Vocabulary(is_listed, ends_sentence)


def spell_words(text: StoredText, numbers: Ints) -> list[str]:
    starts, lengths = text.words.examples[numbers].T
    return text.usual_all(starts, starts + lengths)


def word_clusters(view: StoredView) -> Ints:
    """NO_CLUSTER for punctuation, and for a word that is too rare to have a stored group."""
    view.text.store.check(view.labels)
    groups = _word_groups(view.text)
    clusters = view.labels.take(groups)
    return np.where((groups != NO_GROUP) & (clusters != view.unknown_cluster), clusters, NO_CLUSTER)


@remembered
def _word_groups(text: StoredText) -> Ints:
    is_listed = vocabulary_of(text).is_listed
    starts, lengths = text.words.examples.T.astype(np.int64, order="C")
    groups = search_all(text.tree, text.tree.text, starts, starts + lengths)[1]
    return np.where(is_listed, groups, NO_GROUP)


def words_until(text: StoredText, positions: Ints) -> Ints:
    """How many words start before each position."""
    return np.asarray(words_before(text.words.sequence, positions))  # type: ignore[arg-type]


def scripts_at(text: StoredText, positions: Ints) -> Ints:
    scripts: Ints = text.kinds.take(text.tree.text.take(positions)) & SCRIPT
    return scripts


def is_word_edge(text: StoredText, positions: Ints) -> Array:
    """Whether the symbol at each position, and the one before it, are not of one word."""
    is_blank = (scripts_at(text, positions) == BLANK) | (scripts_at(text, positions - 1) == BLANK)
    after = np.minimum(positions + 1, len(text.tree.text) - 1)
    is_edge: Array = is_blank | (words_until(text, after) != words_until(text, positions))
    return is_edge


def whole_words(text: StoredText, starts: Ints, length: int) -> Ints:
    """The occurrences that begin and end where words do."""
    starts = starts[is_word_edge(text, starts)]
    whole: Ints = starts[is_word_edge(text, starts + length)]
    return whole
