"""Aozora Bunko's text files: the work itself, without header, ruby, notes or colophon."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import chain, dropwhile, islice, takewhile

from substrindex.corpus.documents import Document
from substrindex.corpus.readers.plain import split_documents
from substrindex.corpus.readers.source import Source

_MOST_HEADER_LINES = 10
_MOST_LEGEND_LINES = 1000
_RULE = re.compile(r"-{10,}\s*")
_COLOPHON = re.compile(r"底本(?:・初出)?[：:]|［＃本文終わり］")
_NOTE = r"［＃(?:[^［］]|［[^［］]*］)*］"  # A note may quote text that has a note in it.
# One pass, so that a 《 or ｜ that a note spells out is not then taken for ruby.
_MARKUP = re.compile(f"※{_NOTE}|{_NOTE}|《[^《》]*》|｜|／″?＼")
_JIS_POSITION = re.compile(r"(?:水準|、)([12])-(\d\d?)-(\d\d?)[、］]")
_CODE_POINT = re.compile(r"U\+([0-9A-Fa-f]{4,5})")
_REPEAT_MARKS = {"／＼": "〳〵", "／″＼": "〴〵"}
_BRACKETED = re.compile("〔([^〔〕]*)〕")
# Only the letters that take each mark: the apostrophes of l'eau and qu'il stay.
_ACCENTED = re.compile(r"[ao]e&|[as]&|[!?]@|o/|c,|[ano]~|(?<!q)[aeiouy]'|[aeiouy]:|[aeiou][`^_]", re.IGNORECASE)
_ACCENTS = dict(zip("`'^~:&_,", "\u0300\u0301\u0302\u0303\u0308\u030a\u0304\u0327", strict=True))
_LETTERS = {"ae&": "æ", "oe&": "œ", "s&": "ß", "o/": "ø", "!@": "¡", "?@": "¿"}
_UNKNOWN_CHARACTER = "〓"  # The typesetter's sign for a character that is not to be had.


def read_aozora(source: Source) -> Iterator[Document]:
    lines = dropwhile(lambda line: not line[1].strip(), source.lines())
    top = list(islice(lines, _MOST_LEGEND_LINES))
    start = _end_of_header([line for _, line in top])
    title = _plain(source.first_line).strip() if start and not _RULE.fullmatch(source.first_line) else source.title
    work = takewhile(lambda line: not _COLOPHON.match(line[1]), chain(top[start:], lines))
    body = dropwhile(lambda line: not line[1], ((number, line and _plain(line)) for number, line in work))
    return split_documents(body, source.documents, title, keeps_lines=True)


def _end_of_header(lines: list[str]) -> int:
    """Title and author end at a blank line. A legend of the markup, between two rules, may follow them."""
    filled = [i for i, line in enumerate(lines) if line.strip()]
    rules = [i for i in filled if _RULE.fullmatch(lines[i])]
    if len(rules) > 1 and rules[0] in filled[:_MOST_HEADER_LINES]:
        legend = "".join(lines[rules[0] : rules[1]])
        if "記号について" in legend or "（例）" in legend or "：ルビ" in legend:
            return rules[1] + 1
    for i in filled[:_MOST_HEADER_LINES]:
        if lines[i].rstrip().endswith("。") or i == filled[-1]:
            break  # An excerpt, which starts with the work itself.
        if not lines[i + 1].strip():
            return i + 1
    return 0


def _plain(line: str) -> str:
    if "〔" in line:
        line = _BRACKETED.sub(_with_accents, line)
    return _MARKUP.sub(
        lambda found: _character(found[0]) if found[0][0] == "※" else _REPEAT_MARKS.get(found[0], ""), line
    )


def _with_accents(bracketed: re.Match[str]) -> str:
    """〔e'te'〕 is été. Brackets around anything else are the author's."""
    text, changes = _ACCENTED.subn(_accented, bracketed[1])
    return text if changes else bracketed[0]


def _accented(found: re.Match[str]) -> str:
    if letter := _LETTERS.get(found[0].lower()):
        return letter.upper() if found[0][0].isupper() else letter
    return unicodedata.normalize("NFC", found[0][0] + _ACCENTS[found[0][1]])


def _character(note: str) -> str:
    """The character outside Shift_JIS that a note gives by its code point or its place in JIS X 0213."""
    try:
        if code_point := _CODE_POINT.search(note):
            return int(code_point[1], 16).to_bytes(4, "big").decode("utf-32-be")
        if position := _JIS_POSITION.search(note):
            plane, row, cell = map(int, position.groups())
            return (b"\x8f" * (plane - 1) + bytes([0xA0 + row, 0xA0 + cell])).decode("euc_jis_2004")
    except ValueError:
        pass  # The number names no character.
    return _UNKNOWN_CHARACTER
