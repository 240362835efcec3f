"""Names with a symbol in them, where the corpus uses them so: C++, .NET, U.S., モーニング娘。"""

import re
from functools import cache

import numpy as np

from substrindex.arrays import Array, Ints
from substrindex.corpus.alphabet import Alphabet
from substrindex.corpus.kinds import DIGIT, LETTER, PUNCTUATION, SCRIPT, character_kind, is_sentence_terminal
from substrindex.runtime.kernels import compiled, kernel, prefetch
from substrindex.suffixes.groups import Ranges
from substrindex.suffixes.tree import Tree, search_all
from substrindex.words.constants import BOUND_SHARE, LEAST_NAME_COUNT, LONGEST_NAME, NO_OPENING
from substrindex.words.roles import JOINS_LETTERS, role_of

_PARTS, _SPACED, _UNSPACED, _SYMBOL, _STOP = b" aus."
"""A character's class. The first parts words wherever it stands: a space, comma, bracket or quote."""
_SHAPES = re.compile(rb"(?P<dotted>(?:a{1,2}\.){2,}|(?:u{1,3}\.){2,})|(?P<stopped>[au]{2,}\.)|[s.]?(?:a+[s.])*a+s*")
_EDGES = re.compile(r"[\w.#@$].*[^/\\|~]")
"""No name begins with a bullet, or ends with a mark that stands between names."""
_OCCURRENCES, _STOPS_READ = 256, 20_000
_NESTED_SHARE = 0.75
"""A longer name takes the place of one inside it if it has this share of its occurrences."""


def find_names(tree: Tree, alphabet: Alphabet, kinds: Ints, groups: Ranges) -> list[str]:
    classes = np.array([_PARTS, *map(_class_of, alphabet.spellings[1:])], np.uint8)
    frequent = groups.select(np.flatnonzero((groups.counts >= LEAST_NAME_COUNT) & (groups.lengths <= LONGEST_NAME)))
    spans = np.stack(
        [tree.suffixes[frequent.firsts], tree.suffixes[frequent.firsts] + frequent.lengths], 1, dtype=np.int64
    )
    spans = spans[: compiled(_keep_mixed)(tree.text, classes, spans)]

    found = search_all(tree, tree.text, *spans.T.copy())[0]
    ends_in_stop = classes[tree.text[spans[:, 1] - 1]] == _STOP
    cores = search_all(tree, tree.text, spans[:, 0].copy(), spans[:, 1] - ends_in_stop)[0]
    judge, names = _Judge(tree, alphabet, kinds, classes), {}
    for row in np.flatnonzero(found.counts >= BOUND_SHARE * cores.counts).tolist():
        start, end = spans[row].tolist()
        if judge.is_name(start, end, int(found.firsts[row]), int(found.counts[row])):
            names[alphabet.decode(tree.text[start:end].tolist())] = int(found.counts[row])
    return _without_neighbors(names)


@cache
def _class_of(character: str) -> int:
    import regex

    script = character_kind(character) & SCRIPT
    if script > PUNCTUATION:
        return _SPACED if script <= LETTER else _UNSPACED
    if is_sentence_terminal(character):
        return _STOP
    parts = r"[\s\p{C}\p{Ps}\p{Pe}\p{Quotation_Mark}\p{Terminal_Punctuation}\p{Pd}\p{Bidi_Mirrored}・]"
    return _PARTS if regex.match(parts, character) or role_of(character) & JOINS_LETTERS else _SYMBOL


@kernel(checked=False)
def _keep_mixed(text: Ints, classes: Ints, spans: Ints) -> int:
    """Trim the spans, and move to the front those that hold letters and symbols alone."""
    kept = 0
    for row in range(len(spans)):
        prefetch(text, spans[min(row + 16, len(spans) - 1), 0])
        start, end = spans[row, 0], spans[row, 1]
        while start < end and classes[text[start]] == _PARTS:
            start += 1
        while start < end and classes[text[end - 1]] == _PARTS:
            end -= 1
        letters = symbols = 0
        for position in range(start, end):
            kind = classes[text[position]]
            letters += kind in (_SPACED, _UNSPACED)
            symbols += kind in (_SYMBOL, _STOP)
        spans[kept, 0], spans[kept, 1] = start, end
        kept += letters > 0 and symbols > 0 and letters + symbols == end - start
    return kept


class _Judge:
    def __init__(self, tree: Tree, alphabet: Alphabet, kinds: Ints, classes: Ints) -> None:
        self._tree, self._alphabet, self._kinds, self._classes = tree, alphabet, kinds, classes
        self._after: dict[int, tuple[Array, int]] = {}
        sample = tree.text[:: len(tree.text) // (10 * _STOPS_READ) | 1]
        self._shares = np.bincount(sample, minlength=len(kinds)) / len(sample)

    def is_name(self, start: int, end: int, first: int, count: int) -> bool:
        symbols = self._tree.text[start:end]
        shape = self._classes[symbols].tobytes()
        match = _SHAPES.fullmatch(shape)
        if not match or not (self._kinds[symbols] & SCRIPT > DIGIT).any():
            return False
        if match["dotted"]:
            return set(symbols[self._classes[symbols] == _STOP].tolist()) == {symbols[-1]}
        if match["stopped"]:
            return (
                self._information_after(end - 1, self._some(first, count, _STOPS_READ) + len(shape), count) < NO_OPENING
            )
        spelled, alone = self._alphabet.decode(symbols.tolist()), self._count_alone(start, end)
        if alone < max(LEAST_NAME_COUNT, BOUND_SHARE * count) or not _EDGES.fullmatch(spelled):
            return False
        least = min(self._count_alone(start + run.start(), start + run.end()) for run in re.finditer(b"a+", shape))
        if shape[0] != _SPACED:  # A bullet, or the stop before a sentence, stands before a word often enough.
            return alone >= 2 * BOUND_SHARE * least
        if shape[-1] == _SYMBOL:
            least = min(least, self._range(start + len(shape.rstrip(b"s")), end)[1])
        return alone >= BOUND_SHARE * least

    def _range(self, start: int, end: int) -> tuple[int, int]:
        found = search_all(self._tree, self._tree.text, np.array([start]), np.array([end]))[0]
        return int(found.firsts[0]), int(found.counts[0])

    def _some(self, first: int, count: int, most: int) -> Ints:
        return self._tree.suffixes[first : first + count : -(-count // most)]

    def _count_alone(self, start: int, end: int) -> float:
        """How often this stretch of the text stands with no spaced letter beside it."""
        first, count = self._range(start, end)
        positions = self._some(first, count, _OCCURRENCES)
        beside = self._classes[self._tree.text[np.stack([positions - 1, positions + end - start])]]
        return count * float((beside != _SPACED).all(axis=0).mean())

    def _information_after(self, stop: int, positions: Ints, count: int) -> float:
        """The mean mutual information of the symbols at `positions` with a stop, where that ends other text."""
        text = self._tree.text
        if text[stop] not in self._after:
            first, total = self._range(stop, stop + 1)
            after = np.bincount(text[self._some(first, total, _STOPS_READ) + 1], minlength=len(self._kinds))
            self._after[text[stop]] = after * (total / after.sum()), total
        after, total = self._after[text[stop]]
        symbols, own = np.unique(text[positions], return_counts=True)
        others = np.maximum(after[symbols] - own * (count / len(positions)), 0)
        unit = max(total / _STOPS_READ, 1)
        return float(own @ np.log((others + unit) / (self._shares[symbols] * (total - count) + unit))) / len(positions)


def _without_neighbors(names: dict[str, int]) -> list[str]:
    """In unspaced text a name also comes with the particle before it, and without its first letters."""
    dropped = set()
    for name, count in names.items():
        for start in range(1, len(name) - 1):
            if _class_of(name[start - 1]) == _UNSPACED and name[start:] in names:
                dropped.add(name[start:] if count >= _NESTED_SHARE * names[name[start:]] else name)
    return sorted(names.keys() - dropped)
