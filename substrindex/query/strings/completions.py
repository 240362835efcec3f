"""Ways to finish a string that is being typed."""

from bisect import bisect_left, bisect_right
from collections import Counter

from substrindex.arrays import largest
from substrindex.corpus.kinds import ATTACHED, BLANK, PUNCTUATION, SCRIPT
from substrindex.query.records import Counted
from substrindex.query.stored_text import Match, StoredText
from substrindex.suffixes.tree import spread

_OCCURRENCES = 64
_LONGEST_RUN = 16


def completions_of(text: StoredText, prefix: str, k: int) -> list[Counted]:
    """Whole phrases first, then whatever else follows in the suffix range; each part with the most frequent first."""
    match = text.find(prefix)
    completions = _counted(text, _whole_phrases(text, match, k) + _with_last_word_finished(text, prefix, k))
    if len(completions) < k:
        known = {each.string for each in completions}
        completions += _counted(text, [each for each in _continuations(text, match, k) if each not in known])
    return completions[:k]


def _counted(text: StoredText, strings: list[str]) -> list[Counted]:
    counted = (Counted(string, text.find(string).size) for string in dict.fromkeys(strings))
    return sorted((each for each in counted if each.occurrences), key=lambda each: -each.occurrences)


def _whole_phrases(text: StoredText, match: Match, k: int) -> list[str]:
    if not match.size:
        return []
    symbols, model = text.tree.text, int(text.tree.suffixes[match.first])
    groups, firsts = text.completing_phrases
    groups = groups[firsts.searchsorted(symbols[model]) : firsts.searchsorted(symbols[model], "right")]
    groups = groups[text.phrases.lengths[groups] > match.length]
    starts = text.phrase_starts(groups)
    for offset in range(1, match.length):
        if not len(groups):
            break
        same = symbols[starts + offset] == symbols[model + offset]
        groups, starts = groups[same], starts[same]
    return text.spell(groups[largest(text.groups.counts[groups], k)])


def _continuations(text: StoredText, match: Match, k: int) -> list[str]:
    """The prefix with the next word, or run of one script, at evenly spread occurrences."""
    taken, seen = min(match.size, _OCCURRENCES), Counter[str]()
    longest = 1 if text.is_spaced else _LONGEST_RUN
    for i in range(taken):
        start = int(spread(text.tree.suffixes, match.first, match.size, taken, i))
        end = start + match.length
        if run := _run_length(text.kinds[text.tree.text[end : end + longest]].tolist()):
            seen[text.usual(start, end + run)] += 1
    return [string for string, _ in seen.most_common(2 * k)]


def _run_length(kinds: list[int]) -> int:
    script = kinds[0] & SCRIPT
    if script in (BLANK, PUNCTUATION):
        return 0
    return next((i for i, kind in enumerate(kinds) if kind & SCRIPT != script and not kind & ATTACHED), len(kinds))


def _with_last_word_finished(text: StoredText, prefix: str, k: int) -> list[str]:
    """Half a word is no symbol of a word index, so the alphabet has to finish it."""
    words = text.alphabet.split(prefix)
    if not text.is_spaced or not words or prefix[-1].isspace():
        return []
    *earlier, last = words
    spellings = text.sorted_spellings
    low = bisect_right(spellings, last, key=lambda each: each[0])
    high = bisect_left(spellings, True, low, key=lambda each: not each[0].startswith(last))
    # Short words are the frequent ones, and counting every candidate would take too long.
    shortest = sorted(spellings[low:high], key=lambda each: (len(each[0]), each[1]))[: 25 * k]
    return [" ".join([*earlier, word]) for word, _ in shortest]
