"""Matches a pattern outward from the occurrences of its rarest text, a block of them at a time."""

from itertools import accumulate, chain, pairwise, product
from math import prod
from typing import NamedTuple

import numpy as np

from substrindex.arrays import Array, Ints, bounds_of, largest
from substrindex.corpus.kinds import BLANK, DIGIT, LETTER, PUNCTUATION
from substrindex.query.batches import side_by_side
from substrindex.query.corpus.comparisons import selected_counts
from substrindex.query.corpus.pattern_parts import Part
from substrindex.query.corpus.records import Hit, Listing
from substrindex.query.corpus.selection import BLOCK, Parts, is_selected
from substrindex.query.corpus.tallies import occurrences_in
from substrindex.query.corpus.vocabulary import scripts_at, words_until
from substrindex.query.stored_text import StoredText
from substrindex.runtime.workers import slices
from substrindex.suffixes.tree import search_all

LONGEST_WORD = 100

_MOST_COMBINATIONS = 64
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class _Anchor(NamedTuple):
    """Neighboring parts with no `*`, as all the strings that they can make."""

    parts: range
    firsts: Ints
    bounds: Ints
    """Of their suffix ranges, laid end to end."""
    offsets: Ints
    """A row for each edge of a part, and a column for each string."""


class _Matcher:
    """A match is a column of positions: where each part begins, and where the last one ends."""

    def __init__(self, text: StoredText, parts: list[Part], selection: Parts | None) -> None:
        self._text, self._parts, self._selection = text, parts, selection
        self._anchor, *others = sorted(_anchors(text, parts), key=lambda anchor: int(anchor.bounds[-1]))
        anchored = self._anchor.parts
        rightward = [(number, 1) for number in range(anchored.stop, len(parts))]
        leftward = [(number, -1) for number in reversed(range(anchored.start))]
        # The side with the next rarest text rules out most.
        is_left_first = bool(others) and others[0].parts.start < anchored.start
        self._steps = leftward + rightward if is_left_first else rightward + leftward
        self.blocks = slices(int(self._anchor.bounds[-1]), BLOCK)

    def matches(self, block: slice) -> Ints:
        text, parts, anchor = self._text, self._parts, self._anchor
        strings, starts = occurrences_in(text, anchor.firsts, anchor.bounds, block)
        if self._selection:
            kept = np.flatnonzero(is_selected(text, starts, self._selection))
            strings, starts = strings[kept], starts[kept]
        edges = [starts + offsets.take(strings) for offsets in anchor.offsets]
        for number, step in self._steps:
            near = edges[-1] if step > 0 else edges[0]
            if (choices := parts[number].choices) is not None:
                rows, far = _past_choices(text, near, step, choices)
            else:
                meets_text = 0 <= number + step < len(parts) and parts[number + step].choices is not None
                rows, far = _past_word(text, near, step, meets_text)
            edges = [edge.take(rows) for edge in edges]
            edges.insert(len(edges) * (step > 0), far)
        found = np.array(edges)
        for end in (0, -1):
            if parts[end].choices is not None:
                found = found.compress(~_is_within_letters(text, found[end]), axis=1)
        return found


def _anchors(text: StoredText, parts: list[Part]) -> list[_Anchor]:
    anchors: list[_Anchor] = []
    for first in range(len(parts)):
        run: list[list[tuple[int, ...]]] = []
        for choices, _ in parts[first:]:
            if choices is None or (run and len(choices) * prod(map(len, run)) > _MOST_COMBINATIONS):
                break
            run.append(choices)
        if run and (not anchors or anchors[-1].parts.stop < first + len(run)):
            strings = list(product(*run))
            offsets = np.array([[0, *accumulate(map(len, each))] for each in strings], np.int64).reshape(
                -1, len(run) + 1
            )
            symbols, bounds = np.fromiter(chain(*chain(*strings)), np.int32), bounds_of(offsets[:, -1])
            ranges = search_all(text.tree, symbols, bounds[:-1], bounds[1:])[0]
            anchors.append(_Anchor(range(first, first + len(run)), ranges.firsts, bounds_of(ranges.counts), offsets.T))
    return anchors


def _past_choices(text: StoredText, edges: Ints, step: int, choices: list[tuple[int, ...]]) -> tuple[Ints, Ints]:
    """The rows where one of the strings stands next to the edge, once for each that does, and the edge past it."""
    symbols, at = text.tree.text, edges - (step < 0)
    nearest, is_wanted = symbols.take(at), np.zeros(len(text.kinds), bool)
    is_wanted[[choice[0] for choice in choices if len(choice) == 1]] = True
    rows = np.flatnonzero(is_wanted.take(nearest))
    found = [(rows, edges[rows] + step)]
    longer = [choice[::step] for choice in choices if len(choice) > 1]
    if longer:
        is_wanted[[choice[0] for choice in longer]] = True
        candidates = np.flatnonzero(is_wanted.take(nearest))
        nearest = nearest[candidates]
    for first, *others in longer:
        rows = candidates[nearest == first]
        for distance, symbol in enumerate(others, 1):
            if not len(rows := rows[symbols.take(at[rows] + step * distance) == symbol]):
                break
        found.append((rows, edges[rows] + step * (1 + len(others))))
    return _joined(found)


def _past_word(text: StoredText, edges: Ints, step: int, meets_text: bool) -> tuple[Ints, Ints]:
    """As `_past_choices`, for what is left of the word at the edge. Text that follows may begin anywhere in it."""
    at = edges - (step < 0)
    scripts = scripts_at(text, at)
    rows = np.flatnonzero(scripts > (PUNCTUATION if text.is_spaced else BLANK))
    if text.is_spaced:
        return rows, edges[rows] + step
    at, has_letter, found = at.take(rows), scripts.take(rows) > PUNCTUATION, []
    words, last = words_until(text, at + 1), len(text.tree.text) - 1
    for _ in range(LONGEST_WORD):
        at += step
        scripts = scripts_at(text, at)
        goes_on = (scripts != BLANK) & (words_until(text, np.minimum(at + 1, last)) == words)
        done = np.flatnonzero(has_letter if meets_text else has_letter & ~goes_on)
        found.append((rows.take(done), at.take(done) + (step < 0)))
        if not len(kept := np.flatnonzero(goes_on)):
            break
        has_letter |= scripts > PUNCTUATION
        rows, at, words, has_letter = rows.take(kept), at.take(kept), words.take(kept), has_letter.take(kept)
    return _joined(found)


def _joined(found: list[tuple[Ints, Ints]]) -> tuple[Ints, Ints]:
    rows, edges = map(np.concatenate, zip(*found, strict=True))
    return rows, edges


def _is_within_letters(text: StoredText, edges: Ints) -> Array:
    """`in *` does not match `within reach`, nor `1月*` `11月に`."""
    scripts = scripts_at(text, edges)
    is_within: Array = ((scripts == LETTER) | (scripts == DIGIT)) & (scripts == scripts_at(text, edges - 1))
    return is_within


def matched_stretches(text: StoredText, parts: list[Part], selection: Parts | None) -> tuple[Ints, Ints]:
    """The start and end of each, once, in corpus order."""
    matcher = _Matcher(text, parts, selection)
    found = side_by_side(lambda block: matcher.matches(block)[[0, -1]], matcher.blocks)
    starts, ends = np.hstack([np.zeros((2, 0), np.int64), *found])
    span = int((ends - starts).max(initial=0)) + 1
    keys = np.sort(starts * span + (ends - starts))
    starts, lengths = np.divmod(keys[np.diff(keys, prepend=-1) > 0], span)
    return starts, starts + lengths


def hits_of(text: StoredText, parts: list[Part], selection: Parts | None, k: int | None) -> Listing[Hit]:
    """Equally frequent ones come in the order of their first matches."""
    matcher, slots = _Matcher(text, parts, selection), [number for number, part in enumerate(parts) if part.is_slot]

    def distinct(block: slice) -> tuple[Array, Ints, Ints]:
        found = matcher.matches(block)
        return _distinct(_digests(text, found, slots), np.ones(found.shape[1], np.int64), found)

    if not (blocks := side_by_side(distinct, matcher.blocks)):
        return Listing([], 0, 0)
    _, counts, examples = _distinct(*map(np.hstack, zip(*blocks, strict=True))) if blocks[1:] else blocks[0]
    best = largest(counts, len(counts) if k is None else k)
    if len(best):
        tied = np.flatnonzero(counts >= counts[best[-1]])
        if len(tied) > 2 * len(best):  # Of those that are tied for the last places, only the earliest can be listed.
            tied = np.union1d(best[counts[best] > counts[best[-1]]], _earliest(examples[0], counts, best))
        best = tied[np.lexsort((*examples[::-1, tied], -counts[tied]))][: len(best)]
    return Listing(_hits(text, examples[:, best], counts[best], slots, selection), len(counts), int(counts.sum()))


def _earliest(starts: Ints, counts: Ints, best: Ints) -> Ints:
    rows = np.flatnonzero(counts == counts[best[-1]])
    wanted = min(len(best), len(rows)) - 1
    earliest: Ints = rows[starts[rows] <= np.partition(starts[rows], wanted)[wanted]]
    return earliest


def _digests(text: StoredText, found: Ints, slots: list[int]) -> Array:
    """64 bits for what fills the slots of each match."""
    digests = np.ones(found.shape[1], np.uint64)
    for slot in slots:
        rows, at, ends = np.arange(len(digests)), found[slot], found[slot + 1]
        digests *= _MIXER
        while len(rows):
            mixed = (digests.take(rows) + text.tree.text.take(at).astype(np.uint64)) * _MIXER
            digests[rows] = mixed ^ mixed >> np.uint64(29)
            kept = np.flatnonzero(at + 1 < ends)
            rows, at, ends = rows.take(kept), at.take(kept) + 1, ends.take(kept)
    return digests


def _distinct(digests: Array, counts: Ints, found: Ints) -> tuple[Array, Ints, Ints]:
    """Each digest once, with the sum of its counts and its earliest match."""
    if not len(digests):
        return digests, counts, found
    order = digests.argsort()
    digests, starts = digests.take(order), found[0].take(order)
    firsts = np.flatnonzero(np.append(True, digests[1:] != digests[:-1]))
    earliest = np.minimum.reduceat(starts, firsts).repeat(np.diff(firsts, append=len(order)))
    return digests[firsts], np.add.reduceat(counts.take(order), firsts), found.take(order[starts == earliest], axis=1)


def _hits(text: StoredText, examples: Ints, counts: Ints, slots: list[int], selection: Parts | None) -> list[Hit]:
    ranges = search_all(text.tree, text.tree.text, examples[0].copy(), examples[-1].copy())[0]
    anywhere = selected_counts(text, ranges.firsts, ranges.counts, selection).tolist()
    hits = []
    columns = (examples - examples[0]).T.tolist(), ranges.firsts.tolist(), ranges.counts.tolist(), counts.tolist()
    for offsets, first, size, count, in_all in zip(*columns, anywhere, strict=True):
        spans = [(start, end - start) for start, end in pairwise(offsets)]
        fills = [text.usual_in(first, size, *spans[slot]) for slot in slots]
        hits.append(Hit(text.usual_in(first, size, 0, offsets[-1]), count, fills, in_all))
    return hits
