"""Atoms: the stretches of a text that no word boundary falls inside, and the gaps between them.

An atom is a grapheme cluster with the signs that lean on it, a run of spaced letters and digits, or a reserved word.
A run is a sequence of atoms that no space or punctuation parts.
"""

from typing import NamedTuple

import numpy as np

from substrindex.arrays import Ints
from substrindex.corpus.kinds import BLANK, DIGIT, HIRAGANA, KATAKANA, LETTER, PUNCTUATION, SCRIPT, UNSPACED
from substrindex.corpus.normalization import code_points
from substrindex.runtime.kernels import fastest, kernel, unsigned
from substrindex.words.constants import LETTER_CLUSTER, SYLLABLE
from substrindex.words.hashes import hash_table, mix, probe
from substrindex.words.roles import (
    ALPHABETIC,
    EXTENDS,
    JAMO,
    JOINS_DIGITS,
    JOINS_LETTERS,
    LEADS,
    PAIRS,
    TRAILS,
    point_roles,
)

PLAIN, IN_KATAKANA, AFTER_HIRAGANA, FOREIGN, END = range(5)
"""The kinds of gap. All but the last, which ends a run, have an entry in CUT_GAINS."""
_BEGINS_RESERVED, _IS_RESERVED = 1, 2
NOTHING_RESERVED = np.zeros((1, 2), np.int64)
NOTHING_RESERVED.setflags(write=False)


class Atoms(NamedTuple):
    ends: Ints
    """Where each ends in the text. It starts where the one before it ends."""
    hashes: Ints
    sizes: Ints
    """0 for a space or punctuation."""
    gaps: Ints
    """The gap after each."""


@kernel(allocates=True)
def room_for_atoms(size: int) -> Atoms:
    return Atoms(np.empty(size, np.int64), np.empty(size, np.int64), np.empty(size, np.uint8), np.empty(size, np.uint8))


def atoms_of(points: Ints, reserved: Ints) -> Atoms:
    atoms = room_for_atoms(len(points))
    size = fastest(find_atoms, 10 * len(points))(points, point_roles(points), reserved, atoms)
    return Atoms(*(column[:size] for column in atoms))


def reserved_table(words: list[str]) -> Ints:
    """For `find_atoms`: these normalised words are never cut."""
    marks: dict[int, int] = {}
    for word in words:
        value = 0
        for atom in atoms_of(code_points(word).copy(), NOTHING_RESERVED).hashes.tolist():
            value = mix(value, atom)
            marks.setdefault(value, _BEGINS_RESERVED)
        marks[value] = _IS_RESERVED
    return hash_table(np.array(list(marks), np.int64), np.array(list(marks.values()), np.int64))


@kernel(checked=False)
def find_atoms(points: Ints, roles: Ints, reserved: Ints, atoms: Atoms) -> int:
    """Fill the start of `atoms`, and return how many there are."""
    size = start = 0
    before = BLANK
    while start < len(points):
        role, end, value = roles[unsigned(start)], start + 1, mix(0, points[unsigned(start)])
        while end < len(points) and role != BLANK and _goes_on(roles, start, end):
            value = mix(value, points[unsigned(end)])
            end += 1
        script = LETTER if role & JAMO else role & SCRIPT
        if size:
            atoms.gaps[unsigned(size - 1)] = _gap_between(before, script)
        atoms.ends[unsigned(size)], atoms.hashes[unsigned(size)], atoms.gaps[unsigned(size)] = end, value, END
        atoms.sizes[unsigned(size)] = 0 if script <= PUNCTUATION else LETTER_CLUSTER if role & ALPHABETIC else SYLLABLE
        size, start, before = size + 1, end, script
    return _join_reserved(reserved, atoms, size) if len(reserved) > 1 else size


@kernel(checked=False, inline=True)
def _goes_on(roles: Ints, start: int, at: int) -> bool:
    """Whether the atom from `start` takes the character at `at`."""
    first, last, role = roles[unsigned(start)], roles[unsigned(at - 1)], roles[unsigned(at)]
    if role & EXTENDS or (last & LEADS and role != BLANK):
        return True
    if first & SCRIPT == PUNCTUATION:
        return bool(first & role & PAIRS and at == start + 1)
    if role & TRAILS or first & role & JAMO:
        return True
    if first & SCRIPT > LETTER:
        return False
    if role & (JOINS_LETTERS | JOINS_DIGITS) == 0:
        return bool(DIGIT <= role & SCRIPT <= LETTER)
    following = roles[at + 1] if at + 1 < len(roles) else BLANK
    if last & SCRIPT == DIGIT and following & SCRIPT == DIGIT:
        return bool(role & JOINS_DIGITS)
    return bool(role & JOINS_LETTERS and DIGIT <= following & SCRIPT <= LETTER)


@kernel(checked=False, inline=True)
def _gap_between(before: int, after: int) -> int:
    if min(before, after) <= PUNCTUATION:
        return END
    if min(before, after) <= LETTER:
        return FOREIGN
    if before == after:
        return IN_KATAKANA if before == KATAKANA else PLAIN
    return AFTER_HIRAGANA if before == HIRAGANA and after <= UNSPACED else PLAIN


@kernel(checked=False)
def _join_reserved(reserved: Ints, atoms: Atoms, size: int) -> int:
    """From left to right, the longest reserved word becomes one atom. It is a word, unless katakana goes on past it."""
    used = first = 0
    while first < size:
        value, last, whole = 0, -1, 0
        for i in range(first, size):
            value = mix(value, atoms.hashes[unsigned(i)])
            mark = reserved[unsigned(probe(reserved, value)), 1]
            if not mark:
                break
            if mark == _IS_RESERVED:
                last, whole = i, value
        kept = unsigned(max(first, last))
        atoms.ends[used], atoms.hashes[used] = atoms.ends[kept], atoms.hashes[kept]
        atoms.sizes[used], atoms.gaps[used] = atoms.sizes[kept], atoms.gaps[kept]
        if last >= 0:
            atoms.hashes[used], atoms.sizes[used] = whole, SYLLABLE
            for side in range(max(used - 1, 0), used + 1):
                atoms.gaps[side] = IN_KATAKANA if atoms.gaps[side] == IN_KATAKANA else END
        used, first = used + 1, max(first, last) + 1
    return used
