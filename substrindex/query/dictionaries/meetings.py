"""How two strings meet in the text. Opposites and fellows are named side by side, and spellings of one word are not."""

import numpy as np

from substrindex.arrays import Array, Ints
from substrindex.corpus.alphabet import BORDER
from substrindex.corpus.kinds import ENDS
from substrindex.query.batches import side_by_side
from substrindex.query.dictionaries.candidates import Candidates
from substrindex.query.stored_text import StoredText
from substrindex.runtime.kernels import fastest, kernel
from substrindex.runtime.workers import slices

_INSIDE, _BRACKETED, _BESIDE, _APART = range(4)
_OCCURRENCES = 48
_GAP = {"char": 5, "word": 2}
"""As wide as ` and ` is."""
_DOUBT = 2


def meeting_rates(text: StoredText, found: Candidates, rarer: Ints, commoner: Ints) -> dict[str, Array]:
    """The root of the share of the rarer one's occurrences that overlap the other, stand as A (B), or stand as A・B."""
    table = np.zeros((len(rarer), _APART + 1), np.int64)
    opens = np.array([spelling in ("(", "（") for spelling in text.alphabet.spellings], np.uint8)
    ranges = np.column_stack([found.firsts, found.counts, found.lengths]).astype(np.int64)
    count = fastest(_count, 40 * int(np.minimum(found.counts[rarer], _OCCURRENCES).sum()))
    shared = text.tree.text, text.tree.suffixes, text.kinds, opens, _GAP[text.alphabet.unit]

    def run(block: slice) -> None:
        count(*shared, ranges[rarer[block]], ranges[commoner[block]], table[block])

    side_by_side(run, slices(len(rarer), 4096))
    rates = np.sqrt(table / (table.sum(axis=1, keepdims=True) + _DOUBT))
    return {"inside": rates[:, _INSIDE], "bracketed": rates[:, _BRACKETED], "beside": rates[:, _BESIDE]}


@kernel()
def _count(
    text: Ints, suffixes: Ints, kinds: Ints, opens: Ints, gap: int, ones: Ints, others: Ints, table: Ints
) -> None:
    for row in range(len(table)):
        first, count, size = ones[row, 0], ones[row, 1], ones[row, 2]
        model, length = suffixes[others[row, 0]], others[row, 2]
        taken = min(count, _OCCURRENCES)
        for i in range(taken):
            start, closest = suffixes[first + (2 * i + 1) * count // (2 * taken)], _APART
            for at in range(max(start - gap - length, 0), min(start + size + gap + 1, len(text) - length)):
                matched = 0
                while matched < length and text[at + matched] == text[model + matched]:
                    matched += 1
                if matched == length:
                    closest = min(closest, _meeting(text, kinds, opens, min(start + size, at + length), max(start, at)))
            table[row, closest] += 1


@kernel(inline=True)
def _meeting(text: Ints, kinds: Ints, opens: Ints, start: int, end: int) -> int:
    """By what lies between the two."""
    if end < start:
        return _INSIDE
    for at in range(start, end):
        if text[at] == BORDER or kinds[text[at]] & ENDS:
            return _APART
    return _BRACKETED if start < end <= start + 2 and opens[text[end - 1]] else _BESIDE
