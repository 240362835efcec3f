"""The syntax of a pattern: `*` is any word, `{a|b}` a choice, and `~a` that phrase or one like it."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from substrindex.errors import OptionError

MOST_PARTS = 24
LONGEST = 10_000

# A Japanese keyboard types the wave dash for ~, and the yen sign for a backslash.
_AS_ASCII = str.maketrans("＊｛｝｜～〜＼¥￥", "*{}|~~\\\\\\")
_SPECIAL = "*{}|~\\"
_PATTERN_LIKE = re.compile(r"\*|\{.*\|.*\}|~[^\s\d]")


class Piece(NamedTuple):
    kind: Literal["text", "any", "choice", "like", "like_start"]
    """A `like_start` is a bare `~`: only the corpus can tell where in its text the phrase ends."""
    strings: tuple[str, ...] = ()


class _Token(NamedTuple):
    at: int
    mark: str
    """A special character in ASCII, or "" for a literal one."""
    character: str


def looks_like_pattern(string: str) -> bool:
    return len(string) < LONGEST and bool(_PATTERN_LIKE.search(string.translate(_AS_ASCII)))


def parse(pattern: str) -> list[Piece]:
    if not isinstance(pattern, str) or not pattern.strip() or len(pattern) > LONGEST:
        raise OptionError(f"the pattern is {pattern!r:.40}; give 1 to {LONGEST:,} characters, such as '*寺を建立'")
    pattern = pattern.strip()
    tokens, pieces = list(_tokens(pattern))[::-1], []
    while tokens:
        if not tokens[-1].mark:
            pieces.append(Piece("text", (_take_text(tokens),)))
            continue
        token = tokens.pop()
        if token.mark == "*":
            pieces.append(Piece("any"))
        elif token.mark == "{":
            pieces.append(Piece("choice", _take_choices(pattern, token, tokens)))
        elif token.mark != "~":
            raise _mistake(pattern, token, "stands outside any { }")
        elif tokens and tokens[-1].mark == "{":
            pieces.append(Piece("like", _take_choices(pattern, tokens.pop(), tokens)))
        elif phrase := _take_text(tokens, up_to_space=True):
            pieces.append(Piece("like_start", (phrase,)))
        else:
            raise _mistake(pattern, token, "has no phrase after it")
        if len(pieces) > MOST_PARTS:
            raise OptionError(f"the pattern has more than {MOST_PARTS} parts; shorten it")
    return pieces


def _tokens(pattern: str) -> Iterator[_Token]:
    """A backslash before an ordinary character is one itself, as the yen sign of a price is."""
    marks, at = pattern.translate(_AS_ASCII), 0
    while at < len(pattern):
        escapes = marks[at] == "\\" and at + 1 < len(marks) and marks[at + 1] in _SPECIAL
        at += escapes
        yield _Token(at, marks[at] if marks[at] in _SPECIAL[:-1] and not escapes else "", pattern[at])
        at += 1


def _take_text(tokens: list[_Token], up_to_space: bool = False) -> str:
    characters = []
    while tokens and not tokens[-1].mark and not (up_to_space and tokens[-1].character.isspace()):
        characters.append(tokens.pop().character)
    return "".join(characters)


def _take_choices(pattern: str, opening: _Token, tokens: list[_Token]) -> tuple[str, ...]:
    choices = []
    while True:
        choices.append(_take_text(tokens).strip())
        if not tokens:
            raise _mistake(pattern, opening, "is never closed")
        token = tokens.pop()
        if token.mark not in "|}":
            raise _mistake(pattern, token, "cannot stand inside { }")
        if not choices[-1]:
            raise _mistake(pattern, token, "ends an empty choice")
        if token.mark == "}":
            return tuple(choices)


def _mistake(pattern: str, token: _Token, problem: str) -> OptionError:
    before, after = pattern[: token.at][-20:], pattern[token.at + 1 :][:20]
    return OptionError(
        f"character {token.at + 1} of the pattern, {before}▶{token.character}◀{after}, {problem};"
        f" mend it, or write \\{token.character} for the character itself"
    )
