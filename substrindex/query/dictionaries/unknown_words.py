"""Asks a tokenizer how it cuts a term in the corpus's own sentences."""

import re
from functools import cache
from itertools import chain, compress, islice
from statistics import fmean, mode
from typing import NamedTuple

import numpy as np

from substrindex.corpus.kinds import HIRAGANA, KATAKANA, SCRIPT, character_kind
from substrindex.query.dictionaries.candidates import Candidates
from substrindex.query.dictionaries.occurrences import Window, are_whole, example_windows, sample_starts, surroundings
from substrindex.query.dictionaries.parts_of_speech import INFLECTED, Tagger
from substrindex.query.dictionaries.readings import KANJI, reading_of
from substrindex.query.dictionaries.records import UnknownTerm
from substrindex.query.dictionaries.terms import described
from substrindex.query.dictionaries.tokenizers import FUNCTION_WORD, Token, Tokenizer
from substrindex.query.records import Term
from substrindex.query.stored_text import StoredText
from substrindex.query.stored_view import StoredView
from substrindex.runtime.workers import slices

_SENTENCES = 7
_AT_ONCE = 256

_LIST = re.compile(f"[{KANJI}][・-]|[・-][{KANJI}]|[A-Za-z]・")
"""Only between katakana does a dot join the parts of one name."""

_LACKING = 0.0
"""It guesses, or makes a loanword up of syllables, as ネト|フリ."""
_COMPOUND = 2.0
"""It finds known nouns, so nothing is wrong but the length."""
_CLAUSE = 5.0
"""It finds particles or verbs: more often the term is no word than the tokenizer is wrong."""
_PIECE = 4.0
"""More of the same script stands beside the term, which may be a piece of something longer: 源頼 of 源頼光."""


class Failure(NamedTuple):
    cut: str
    doubt: float
    """Taken from the term's score."""


def unknown_terms(view: StoredView, ranked: Candidates, tokenizer: Tokenizer, k: int | None) -> list[Term]:
    """The best k of those that the tokenizer gets wrong."""
    text, scores = view.text, ranked.scores.astype(float)
    cuts: dict[int, str] = {}
    best = np.zeros(0, np.int64)
    for block in slices(len(scores), _AT_ONCE):
        # Doubt only lowers a score, so none further down can enter a full list.
        if len(best) == k and (not k or scores[best[-1]] >= scores[block.start]):
            break
        failed = []
        for row, windows in enumerate(_sentences(text, ranked.select(block)), block.start):
            if failure := _failure(text, tokenizer, windows):
                cuts[row], scores[row] = failure.cut, scores[row] - failure.doubt
                failed.append(row)
        best = np.append(best, np.array(failed, np.int64))
        best = best[np.argsort(-scores[best], kind="stable")[:k]]
    terms = described(view, ranked._replace(scores=scores).select(best))
    tags = Tagger(view, tokenizer).pos_of_all([term.string for term in terms])
    return [
        UnknownTerm(**vars(term), cut=cuts[row], pos=pos, reading=reading_of(text, term.string))
        for row, term, pos in zip(best.tolist(), terms, tags, strict=True)
    ]


def _sentences(text: StoredText, found: Candidates) -> list[list[Window]]:
    """A few evenly spread occurrences of each, which are whole ones if it has any."""
    samples = sample_starts(text, found.firsts, found.counts) + found.offsets[:, None]
    is_whole = are_whole(text, samples, found.lengths[:, None])
    is_fit = is_whole | ~is_whole.any(axis=1, keepdims=True)
    distinct = [list(dict.fromkeys(compress(*row))) for row in zip(samples.tolist(), is_fit.tolist(), strict=True)]
    chosen = [[row[at] for at in _spread(len(row))] for row in distinct]
    starts, sizes = np.fromiter(chain.from_iterable(chosen), np.int64), list(map(len, chosen))
    windows = iter(example_windows(text, starts, starts + np.repeat(found.lengths, sizes)))
    return [list(islice(windows, size)) for size in sizes]


@cache
def _spread(size: int) -> list[int]:
    return [int(at) for at in np.linspace(0, size - 1, min(size, _SENTENCES))]


def _failure(text: StoredText, tokenizer: Tokenizer, windows: list[Window]) -> Failure | None:
    """What the tokenizer does in most of a few sentences, or None if that is right."""
    failures = []
    for seen, window in enumerate(windows, 1):
        if failure := _outcome(tokenizer, *surroundings(text, window)):
            failures.append(failure)
        elif 2 * (seen - len(failures)) >= len(windows):
            return None
    return Failure(mode(each.cut for each in failures), fmean(each.doubt for each in failures))


def _outcome(tokenizer: Tokenizer, before: str, string: str, after: str) -> Failure | None:
    sentence, start, end = before + string + after, len(before), len(before) + len(string)
    tokens = tokenizer.tokens_over(sentence, start, end)
    if not tokens or (len(tokens) == 1 and tokens[0].is_known):
        return None  # The tokenizer has the term, or a longer word that the term is a part of.
    cut = "|".join(sentence[token.start : token.end] + "?" * (not token.is_known) for token in tokens)
    left, right = (before.rstrip(" ."), after.lstrip(" .")) if string.isascii() else (before, after)
    is_piece = _runs_on(left[-1:], string[0]) or _runs_on(right[:1], string[-1])
    is_counter_or_tag = before[-1:].isnumeric() or before[-1:] + after[:1] in ("<>", "＜＞")
    return Failure(cut, _doubt(tokens, start, end, string) + _PIECE * is_piece + _CLAUSE * is_counter_or_tag)


def _runs_on(beside: str, edge: str) -> bool:
    return bool(beside) and character_kind(beside) & SCRIPT == character_kind(edge) & SCRIPT != HIRAGANA


def _doubt(tokens: list[Token], start: int, end: int, string: str) -> float:
    first, last = tokens[0], tokens[-1]
    if first.start < start or last.end > end or sum(map(str.isalpha, string)) < 2:
        return _CLAUSE
    if _LIST.search(string):
        return _CLAUSE
    if not all(token.is_known for token in tokens):
        # Any tokenizer keeps a run of Latin letters whole.
        return _COMPOUND / 2 if len(tokens) == 1 and string.isascii() else _LACKING
    if {first.pos, last.pos} & {FUNCTION_WORD, "number", *INFLECTED}:
        return _CLAUSE
    if first.pos == "affix" or any(token.pos == FUNCTION_WORD for token in tokens):
        return (_COMPOUND + _CLAUSE) / 2
    is_sound = character_kind(string[0]) & SCRIPT == KATAKANA and all(token.end - token.start < 3 for token in tokens)
    return _LACKING if is_sound else _COMPOUND / 2 if len(tokens) == len(string) else _COMPOUND
