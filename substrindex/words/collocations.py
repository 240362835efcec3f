"""Finds the run of words that a group holds, and judges whether it is a phrase."""

from typing import NamedTuple

import numpy as np

from substrindex.arrays import Array, Floats, Ints, logistic
from substrindex.corpus.kinds import BLANK, LINKS, PUNCTUATION, SCRIPT
from substrindex.runtime.kernels import compiled, kernel, prefetch
from substrindex.suffixes.groups import Ranges
from substrindex.suffixes.tree import COUNT, GROUP, Tree, spread, walk
from substrindex.words.company import parts_words
from substrindex.words.grammar import CLOSES, FUNCTION, HAS_DIGIT, OPENS, SPELT, STEM, Grammar
from substrindex.words.nouns import nounness_of
from substrindex.words.phrase_constants import (
    AFFIX_SHARE,
    ALONE_SHARE,
    CLAUSE_BOND,
    EDGE_SHARE,
    FIRST_LOOK,
    FIXED_SHARE,
    FREE_SHARE,
    GROUP_OCCURRENCES,
    IDIOM_SHARE,
    MOST_NOUNNESS,
    NEARLY_NOUN,
    NO_NOUN,
    NOUN_BOND,
    SPACE_BOND,
    TIED_SHARE,
)
from substrindex.words.sequence import words_before
from substrindex.words.vocabulary import Vocabulary
from substrindex.words.wholeness import FUNCTION_WORD, LOOSE_LEFT, LOOSE_RIGHT, WHOLE, Phrases

_OFFSET, _LENGTH, _WORDS, _EDGES, _ALIGNED, _BOND, _TIED, _SIGNS, _LEFT, _RIGHT, _HAS_DIGIT = range(11)
_SPELLING, _FREE_LEFT, _FREE_RIGHT, _FINDINGS = range(11, 15)
_SURE = 10.0
"""A bond that leaves no doubt."""


class Corpus(NamedTuple):
    tree: Tree
    kinds: Ints
    words: Vocabulary
    grammar: Grammar


class Runs(NamedTuple):
    """What `judge_runs` found, with one row for each group."""

    phrases: Phrases
    sizes: Ints
    """In words."""
    counts: Floats
    """The occurrences in which it is a run of words, and no part of a longer phrase that is nearly as frequent."""
    nounness: Floats
    spelling: Floats
    has_digit: Array


def judge_runs(numbers: Ints, groups: Ranges, corpus: Corpus) -> Runs:
    """For the groups with these numbers."""
    groups, table = groups.select(numbers), np.zeros((len(numbers), _FINDINGS), np.float32)
    scratch = np.empty((3, max(GROUP_OCCURRENCES, 2 * corpus.tree.max_length + 1)), np.int64)
    compiled(_examine)(corpus, groups, numbers, scratch, table)
    offsets, lengths, sizes, edges, aligned, bond, tied, signs, left, right, has_digit, spelling, *alone = table.T
    # Each test is passed at WHOLE.
    tests = (
        WHOLE * aligned / (2 * EDGE_SHARE),
        2 * WHOLE * logistic(bond) + np.maximum(logistic(bond) - 0.5, 0) * (2 - 4 * WHOLE),
        WHOLE * np.where(edges > 0, np.inf, np.minimum(*alone)) / ALONE_SHARE,
        WHOLE * (1 - tied) / (1 - TIED_SHARE),
    )
    wholeness = np.minimum.reduce(tests).clip(0, 1).astype(np.float32)
    phrases = Phrases(offsets.astype(np.int32), lengths.astype(np.int32), edges.astype(np.uint8), wholeness)
    counts = (groups.counts * aligned * np.minimum(*alone)).astype(np.float32)
    return Runs(phrases, sizes.astype(np.uint8), counts, nounness_of(signs, left + right), spelling, has_digit > 0)


@kernel(checked=False)
def _examine(corpus: Corpus, groups: Ranges, numbers: Ints, scratch: Ints, table: Floats) -> None:
    tree = corpus.tree
    for row in range(len(table)):
        sample = scratch[0, : _sample(corpus, groups, row, scratch[0, :FIRST_LOOK])]
        at, low, high = sample[0], 0, groups.lengths[row]
        while high - low > 1 and _script_at(corpus, at + low) <= PUNCTUATION:
            low += 1
        while high - low > 1 and _script_at(corpus, at + high - 1) <= PUNCTUATION:
            high -= 1
        table[row, _OFFSET], table[row, _LENGTH] = low, high - low
        if high - low > 2 * tree.max_length:
            continue
        low, high = _trim_to_words(corpus, sample, groups.lengths[row])
        if not _is_member(tree, at + low, at + high, numbers[row]):
            continue
        sample = scratch[0, : _sample(corpus, groups, row, scratch[0, :GROUP_OCCURRENCES])]
        aligned = 0
        for position in sample:
            if _is_cut(corpus, position + low) and _is_cut(corpus, position + high):
                sample[aligned] = position
                aligned += 1
        if not aligned:
            continue
        at = sample[aligned // 2]
        low, high = _trim_function_words(corpus, at, low, high, numbers[row])
        found = table[row]
        found[_OFFSET], found[_LENGTH], found[_ALIGNED] = low, high - low, aligned / len(sample)
        is_free = _read_sides(corpus, sample[:aligned], low, high, scratch[1:], found)
        _read_words(corpus, at + low, at + high, groups.counts[row] * found[_ALIGNED], is_free, scratch[1], found)


@kernel(checked=False, inline=True)
def _sample(corpus: Corpus, groups: Ranges, row: int, room: Ints) -> int:
    """Fill the start of `room` with evenly spread occurrences, and return how many."""
    taken: int = min(groups.counts[row], len(room))
    for i in range(taken):
        room[i] = spread(corpus.tree.suffixes, groups.firsts[row], groups.counts[row], taken, i)
        prefetch(corpus.words.sequence.ranks, room[i])
        prefetch(corpus.tree.text, room[i])
    return taken


@kernel(checked=False, inline=True)
def _script_at(corpus: Corpus, position: int) -> int:
    script: int = corpus.kinds[corpus.tree.text[position]] & SCRIPT
    return script


@kernel(checked=False, inline=True)
def _starts_word(corpus: Corpus, position: int) -> bool:
    sequence = corpus.words.sequence
    return position + 1 == len(sequence.ranks) or words_before(sequence, position + 1) > words_before(
        sequence, position
    )


@kernel(checked=False, inline=True)
def _is_cut(corpus: Corpus, position: int) -> bool:
    """Whether a word ends or begins just before `position`."""
    if _starts_word(corpus, position):
        return True
    return _script_at(corpus, position) == BLANK and (
        _starts_word(corpus, position + 1) or _script_at(corpus, position + 1) == BLANK
    )


@kernel(checked=False, inline=True)
def _word_at(corpus: Corpus, position: int) -> int:
    number: int = corpus.words.sequence.numbers[words_before(corpus.words.sequence, position + 1) - 1]
    return number


@kernel(checked=False, inline=True)
def _parts_at(corpus: Corpus, position: int) -> int:
    parts: int = corpus.grammar.parts[_word_at(corpus, position)]
    return parts


@kernel(checked=False)
def _is_member(tree: Tree, start: int, end: int, group: int) -> bool:
    """For part of a group's representative, every part of which is in the tree as far as that reaches."""
    return bool(0 < end - start <= tree.max_length and tree.slots[walk(tree, tree.text, start, end)[0], GROUP] == group)


@kernel(checked=False)
def _trim_to_words(corpus: Corpus, sample: Ints, length: int) -> tuple[int, int]:
    low, high = 0, length
    while low < high and not _is_edge(corpus, sample, low, low):
        low += 1
    while low < high and not _is_edge(corpus, sample, high, high - 1):
        high -= 1
    return low, high


@kernel(checked=False, inline=True)
def _is_edge(corpus: Corpus, sample: Ints, offset: int, inner: int) -> bool:
    """Whether a phrase can begin or end at `offset`, with the symbol at `inner` as its outermost."""
    script, cuts = _script_at(corpus, sample[0] + inner), 0
    if script == BLANK:
        return False
    for position in sample:
        if _is_cut(corpus, position + offset):
            cuts += script > PUNCTUATION or _parts_at(corpus, position + inner) & SPELT > 0
    return cuts >= EDGE_SHARE * len(sample)


@kernel(checked=False)
def _trim_function_words(corpus: Corpus, at: int, low: int, high: int, group: int) -> tuple[int, int]:
    """One that always comes along is no part of the phrase, unless it is the ending of a stem."""
    start, end = at + low, at + high
    while _parts_at(corpus, end - 1) & FUNCTION or not _parts_at(corpus, end - 1) & SPELT:
        last = end - 1
        while last > start and not _starts_word(corpus, last):
            last -= 1
        is_ending = _parts_at(corpus, last - 1) & STEM and _script_at(corpus, last - 1) != BLANK
        while last > start and _script_at(corpus, last - 1) == BLANK:
            last -= 1
        if is_ending or not _is_member(corpus.tree, start, last, group):
            break
        end = last
    while _parts_at(corpus, start) & FUNCTION or not _parts_at(corpus, start) & SPELT:
        second = start + 1
        while second < end and not _starts_word(corpus, second):
            second += 1
        if not _is_member(corpus.tree, second, end, group):
            break
        start = second
    return start - at, end - at


@kernel(checked=False)
def _read_sides(corpus: Corpus, sample: Ints, low: int, high: int, beside: Ints, found: Floats) -> bool:
    """Returns whether it can stand with no ending after it."""
    grammar, sequence, text, free = corpus.grammar, corpus.words.sequence, corpus.tree.text, 0
    for i in range(len(sample)):
        beside[0, i] = words_before(sequence, sample[i] + low) - 1
        beside[1, i] = words_before(sequence, sample[i] + high)
        prefetch(sequence.numbers, beside[0, i])
    for side in range(2):
        for i in range(len(sample)):
            word = sequence.numbers[beside[side, i]]
            is_spaced = parts_words(corpus.kinds, text[sample[i] + (high if side else low - 1)])
            found[_LEFT + side] += grammar.contexts[side, 2 * word + is_spaced] / len(sample)
            parts = grammar.parts[word]
            free += side and grammar.frees[2 * word + is_spaced]
            beside[side, i] = word if parts & SPELT and not parts & FUNCTION else -1
            found[_FREE_LEFT + side] += (is_spaced or beside[side, i] < 0) / len(sample)
        found[_TIED] = max(found[_TIED], _majority(beside[side, : len(sample)]) / (len(sample) + 1))
    return free >= FREE_SHARE * len(sample)


@kernel(checked=False, inline=True)
def _majority(words: Ints) -> int:
    """How often a word stands here if that is more than half the time, and otherwise no more than that."""
    leader = lead = count = 0
    for word in words:
        leader = leader if lead else word
        lead += 1 if word == leader else -1
    for word in words:
        count += word == leader and word >= 0
    return count


@kernel(checked=False)
def _read_words(corpus: Corpus, start: int, end: int, count: float, is_free: bool, starts: Ints, found: Floats) -> None:
    size = 0
    for position in range(start, end):
        starts[size] = position
        size += _starts_word(corpus, position)
    starts[size] = end
    found[_WORDS], found[_BOND] = size, _SURE
    first, last = _parts_at(corpus, start), _parts_at(corpus, end - 1)
    content = 0
    for position in starts[:size]:
        word = _word_at(corpus, position)
        parts = corpus.grammar.parts[word]
        found[_HAS_DIGIT] += parts & HAS_DIGIT
        found[_SPELLING] += corpus.grammar.spelling[word]
        if not parts & SPELT and not corpus.kinds[corpus.tree.text[position]] & LINKS:
            found[_BOND] = -_SURE
        elif parts & SPELT and not parts & FUNCTION:
            found[_SIGNS] += corpus.grammar.signs[word]
            content += 1
    found[_SIGNS] /= max(content, 1)
    if size == 1:
        found[_EDGES] = FUNCTION_WORD if first & FUNCTION else 0
    elif found[_BOND] > 0 and not (is_free and _is_inflected(corpus, starts[: size + 1])):
        second, cut = starts[1], starts[size - 1]
        if first & FUNCTION and not _is_affix(corpus, second, second, end, first & OPENS, 0, found, count):
            found[_EDGES] += LOOSE_LEFT
        if last & FUNCTION and not _is_affix(corpus, cut, start, cut, last & CLOSES, 1, found, count):
            found[_EDGES] += LOOSE_RIGHT
        if not found[_EDGES]:
            is_stem = last & STEM and not is_free
            found[_BOND] = -_SURE if is_stem else _bond(corpus, starts[: size + 1], count, found[_LEFT] + found[_RIGHT])


@kernel(checked=False)
def _is_inflected(corpus: Corpus, starts: Ints) -> bool:
    """Whether the words are a stem and its endings."""
    for i in range(1, len(starts) - 1):
        before, after = _parts_at(corpus, starts[i - 1]), _parts_at(corpus, starts[i])
        if not before & STEM or not after & FUNCTION or _script_at(corpus, starts[i] - 1) == BLANK:
            return False
    return not _parts_at(corpus, starts[0]) & FUNCTION


@kernel(checked=False)
def _count_of(corpus: Corpus, start: int, end: int) -> int:
    """Of a run of words. One word has its own count, and more have that of their string."""
    while _script_at(corpus, end - 1) == BLANK and end > start + 1:
        end -= 1
    if words_before(corpus.words.sequence, end) - words_before(corpus.words.sequence, start) == 1:
        return int(corpus.words.counts[_word_at(corpus, start)])
    return int(corpus.tree.slots[walk(corpus.tree, corpus.tree.text, start, end)[0], COUNT])


@kernel(checked=False)
def _is_affix(
    corpus: Corpus, cut: int, start: int, end: int, faces_out: int, side: int, found: Floats, count: float
) -> bool:
    """Whether the function word at `cut` makes a word of the rest, which lies from `start` to `end`."""
    if parts_words(corpus.kinds, corpus.tree.text[cut - 1]):
        return False
    share, sequence = _sureness(count) * count / _count_of(corpus, start, end), corpus.words.sequence
    is_outside = found[_LEFT + side] >= NEARLY_NOUN and found[_FREE_LEFT + side] >= ALONE_SHARE
    if share >= TIED_SHARE:
        return bool(is_outside or words_before(sequence, end) - words_before(sequence, start) == 1)
    return bool(share >= AFFIX_SHARE and faces_out and is_outside)


@kernel(checked=False)
def _bond(corpus: Corpus, starts: Ints, count: float, contexts: float) -> float:
    """By how much the words hold together more than they need to, at the cut where that is least.

    That is the halves' mutual information, and the log of the share of the rarer half that stands in the phrase.
    """
    start, end, bond, least_share, is_fixed = starts[0], starts[-1], _SURE, 1.0, True
    for cut in starts[1:-1]:
        head, tail = _count_of(corpus, start, cut), _count_of(corpus, cut, end)
        share = min(count / min(head, tail), 1.0)
        information = np.log(share * len(corpus.words.sequence.numbers) / max(head, tail))
        space = SPACE_BOND * parts_words(corpus.kinds, corpus.tree.text[cut - 1])
        bond, least_share = min(bond, information + np.log(share) - space), min(least_share, share)
        is_fixed &= count >= FIXED_SHARE * max(head, tail)
    is_clause, has_other_edge = _strangers(corpus, starts)
    if is_clause:  # A half with its function word is rare whatever the phrase.
        rarer = min(_count_of(corpus, start, starts[1]), _count_of(corpus, starts[-2], end))
        least_share = min(least_share, count / rarer)
    least_share *= _sureness(count)
    if is_fixed and not is_clause:
        return _SURE
    if (is_clause or has_other_edge or contexts < NEARLY_NOUN) and least_share < IDIOM_SHARE:
        return -_SURE
    if is_clause and (contexts < NEARLY_NOUN or has_other_edge):
        return -_SURE
    return bond + NOUN_BOND * min(contexts, MOST_NOUNNESS) - CLAUSE_BOND * is_clause


@kernel(inline=True)
def _sureness(count: float) -> float:
    """What is left of a share when its count is lowered by one standard error."""
    return float(1 - 1 / np.sqrt(max(count, 1)))


@kernel(checked=False)
def _strangers(corpus: Corpus, starts: Ints) -> tuple[bool, bool]:
    """Whether a word that makes no compound stands inside the run, and whether one stands at its edge."""
    size, inside, outside = len(starts) - 1, False, False
    for i in range(size):
        word = _word_at(corpus, starts[i])
        parts, is_other = corpus.grammar.parts[word], corpus.grammar.nounness[word] < NO_NOUN
        if 0 < i < size - 1:
            inside |= parts & SPELT == 0 or parts & FUNCTION > 0 or (is_other and parts & HAS_DIGIT == 0)
        else:  # A function word here is an affix, and a stem may make a noun with one more word: 食べ物.
            outside |= is_other and parts & (HAS_DIGIT | FUNCTION | STEM * (size == 2)) == 0
    return inside, outside
