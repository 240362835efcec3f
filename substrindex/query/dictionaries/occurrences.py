"""The places where a string is used as a word, as against inside another (リンク in ドリンク)."""

import numpy as np

from substrindex.arrays import Array, Ints
from substrindex.corpus.kinds import SPACE
from substrindex.query.stored_text import StoredText
from substrindex.words.sequence import words_before

_LOOKED_AT = 32
_SPELLINGS_SEEN = 256
_EXAMPLE_WIDTH = {"char": 16, "word": 8}

Window = tuple[int, int, int, int]
"""Where an example starts, where its string starts and ends, and where the example ends."""


def starts_word(text: StoredText, positions: Ints) -> Array:
    sequence = text.words.sequence
    starts: Array = words_before(sequence, positions + 1) > words_before(sequence, positions)  # type: ignore
    return starts


def are_whole(text: StoredText, starts: Ints, lengths: Ints | int) -> Array:
    """Whether each stretch starts and ends where words do."""
    ends: Ints = starts + lengths
    at_space = text.kinds[text.tree.text[ends]] & SPACE > 0
    at_end = ends == len(text.tree.text) - 1
    whole: Array = starts_word(text, starts) & (at_space | at_end | starts_word(text, ends - at_end))
    return whole


def sample_starts(text: StoredText, firsts: Ints, counts: Ints, size: int = _LOOKED_AT) -> Ints:
    """A row of evenly spread occurrences for each suffix range. A short range repeats its own."""
    steps = (2 * np.arange(size) + 1) * counts[:, None].astype(np.int64) // (2 * size)
    starts: Ints = text.tree.suffixes[firsts[:, None] + steps].astype(np.int64)
    return starts


def typical_starts(text: StoredText, samples: Ints, lengths: Ints) -> Ints:
    """Of each row, the whole occurrence nearest its middle, where the continuation is a usual one."""
    distances = np.abs(np.arange(samples.shape[1]) - samples.shape[1] // 2)
    best = np.argmin(distances + samples.shape[1] * ~are_whole(text, samples, lengths[:, None]), axis=1)
    starts: Ints = samples[np.arange(len(samples)), best]
    return starts


def example_windows(text: StoredText, starts: Ints, ends: Ints) -> list[Window]:
    _, lows, highs = text.windows(starts, ends, _EXAMPLE_WIDTH[text.alphabet.unit])
    return list(zip(lows.tolist(), starts.tolist(), ends.tolist(), highs.tolist(), strict=True))


def surroundings(text: StoredText, window: Window) -> tuple[str, str, str]:
    """A stretch with a little of its line before and after it, as the user wrote them."""
    low, start, end, high = window
    start, end = text.originals.widened(start, end)
    shown, gap = text.originals.shown, text.alphabet.gap
    before, after = shown(low, start).rpartition("\n")[2], shown(end, high).partition("\n")[0]
    return (before + gap).lstrip(), shown(start, end), (gap + after).rstrip()


def as_written(text: StoredText, string: str) -> list[str]:
    """The spellings that the index folds into this one, such as ＢＢＱ, among a sample of its occurrences."""
    match = text.find(string)
    if not match.size or text.is_spaced or not text.originals.differ:
        return []
    starts = sample_starts(text, np.array([match.first]), np.array([match.size]), min(match.size, _SPELLINGS_SEEN))[0]
    spellings = dict.fromkeys(text.shown_all(starts, starts + match.length))
    return [each for each in spellings if text.as_stored(each) == text.as_stored(string)]


def examples(text: StoredText, starts: Ints, ends: Ints) -> list[str]:
    return ["".join(surroundings(text, window)) for window in example_windows(text, starts, ends)]
