"""A parsed pattern in the symbols of one index."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from substrindex.arguments import whole_number
from substrindex.corpus.alphabet import UNSEEN
from substrindex.errors import OptionError
from substrindex.query.corpus.memos import remembered
from substrindex.query.corpus.patterns import Piece, parse
from substrindex.query.stored_text import StoredText
from substrindex.query.stored_view import StoredView
from substrindex.query.strings.answers import Asked
from substrindex.suffixes.groups import NO_GROUP
from substrindex.words.wholeness import WHOLE

_MOST_STARS_IN_A_WORD = 2
_LONGEST_FUNCTION_WORD = 4
_LINE_BREAK = Piece("text", ("\n",))


class Part(NamedTuple):
    choices: list[tuple[int, ...]] | None
    """The distinct strings that may stand there, or None for any word."""
    is_slot: bool


def parts_in(view: StoredView, pattern: str, similar: int) -> list[Part]:
    """similar: how many neighbors a `~` takes in."""
    text, similar = view.text, whole_number(similar, "--similar", 0, 1000)
    pieces = [each for piece in parse(pattern) for each in _with_neighbors(view, piece, similar)]
    if not any(string.strip() for piece in pieces for string in piece.strings):
        raise OptionError(
            "the pattern has nothing to anchor it, and would match every word; add some text, as in '*寺'"
        )
    if text.is_spaced:
        return [_part(text, word[0]) if len(word) == 1 else _affixed(text, word) for word in _by_words(pieces)]
    return [_part(text, piece) for piece in pieces]


def _with_neighbors(view: StoredView, piece: Piece, similar: int) -> Iterator[Piece]:
    if piece.kind not in ("like", "like_start"):
        yield piece
        return
    phrases, rest = piece.strings, ""
    if piece.kind == "like_start" and not view.text.is_spaced:
        phrase, rest = _leading_phrase(view.text, view.text.alphabet.normalized(phrases[0]))
        phrases = (phrase,)
    neighbors = [each.string for phrase in phrases for each in Asked(view, phrase).neighbors(similar, False, False)]
    yield Piece("choice", (*phrases, *neighbors))
    if rest:
        yield Piece("text", (rest,))


def _leading_phrase(text: StoredText, string: str) -> tuple[str, str]:
    """The longest whole phrase that a function word or nothing follows, as in 徳川家康が, and the rest."""
    for end in range(min(len(string), text.tree.max_length), 0, -1):
        group, rest = text.find(string[:end]).group, string[end:]
        is_whole = group != NO_GROUP and text.phrases.wholeness[group] >= WHOLE and not text.phrases.edges[group]
        heads = (rest[:length] for length in range(1, _LONGEST_FUNCTION_WORD + 1))
        is_followed = not rest or not rest[0].isalnum() or not text.function_words.isdisjoint(heads)
        if is_whole and is_followed and text.phrases.lengths[group] >= end:
            return string[:end], rest
    return string, ""


def _part(text: StoredText, piece: Piece) -> Part:
    if piece.kind == "any":
        return Part(None, True)
    if piece == _LINE_BREAK:
        return Part([(text.line_break,)] * (text.line_break != UNSEEN), False)
    encoded = dict.fromkeys(tuple(text.alphabet.encode(string)) for string in piece.strings)
    return Part([symbols for symbols in encoded if symbols and UNSEEN not in symbols], piece.kind != "text")


def _by_words(pieces: list[Piece]) -> list[list[Piece]]:
    """The pieces with no space between them."""
    words: list[list[Piece]] = [[]]
    for piece in pieces:
        for each in re.split(r"(\s+)", piece.strings[0]) if piece.kind == "text" else [None]:
            if each is None:
                words[-1].append(piece)
            elif each.isspace():
                words += [[_LINE_BREAK], []] if "\n" in each else [[]]
            elif each:
                words[-1].append(Piece("text", (each,)))
    return list(filter(None, words))


def _affixed(text: StoredText, pieces: list[Piece]) -> Part:
    """Under the word unit, `walk*` is a choice among the words that are spelled so."""
    if sum(piece.kind == "any" for piece in pieces) > _MOST_STARS_IN_A_WORD:
        raise OptionError("a word of the pattern has more than two *; this index counts words, so put spaces between")
    choices = ("|".join(re.escape(text.as_stored(string)) for string in piece.strings) or ".+" for piece in pieces)
    spelled = re.compile("".join(f"(?:{choice})" for choice in choices)).fullmatch
    return Part([(symbol,) for symbol, word in enumerate(_words(text)) if spelled(word)], True)


@remembered
def _words(text: StoredText) -> list[str]:
    return list(text.alphabet.spellings)
