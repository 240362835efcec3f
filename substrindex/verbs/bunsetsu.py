"""Reads the output of KNP and CaboCha, which both list a sentence phrase by phrase and end it with EOS."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator

from substrindex.corpus.readers.files import StrPath, error_at
from substrindex.corpus.readers.tables import Line
from substrindex.verbs.phrases import Phrase, Sentence, Word, role_of

KNP_PHRASE = re.compile(r"\* (?:\d+ )?(?P<head>-?\d{1,9})(?P<link>[DPAI])(?:\s+<|\s*$)")
CABOCHA_PHRASE = re.compile(r"\* \d+ (?P<head>-?\d{1,9})(?P<link>[A-Z]+)(?:\s|$)")
_KNP_IGNORED = re.compile(r"#(?! # )|;;|@ (?!@ )|\+ (?:\d+ )?-?\d+[DPAI]")
_CABOCHA_IGNORED = re.compile(r"#[^\t]*$|#! ")
_KNP_SPACE = re.compile(r"(?<!\\) ")
_KNP_FIELDS = 11
_JUMAN_BASE, _IPADIC_BASE, _UNIDIC_BASE = 4, 6, 10
_LEAST_IPADIC_FIELDS, _LEAST_UNIDIC_FIELDS = 9, 13


def read_knp(path: StrPath, lines: Iterable[Line]) -> Iterator[Sentence]:
    return _sentences(path, lines, "KNP", KNP_PHRASE, _KNP_IGNORED, _knp_word)


def read_cabocha(path: StrPath, lines: Iterable[Line]) -> Iterator[Sentence]:
    return _sentences(path, lines, "CaboCha (-f1)", CABOCHA_PHRASE, _CABOCHA_IGNORED, _cabocha_word)


def _sentences(
    path: StrPath,
    lines: Iterable[Line],
    parser: str,
    phrase_start: re.Pattern[str],
    ignored: re.Pattern[str],
    word_of: Callable[[str], Word | None],
) -> Iterator[Sentence]:
    sentence: Sentence = []
    number = 0
    for number, line in lines:
        if line.strip() == "EOS":
            yield sentence
            sentence = []
        elif start := phrase_start.match(line):
            # Coordination and apposition tie like to like, never a noun to its verb.
            sentence.append(Phrase([], -1 if start["link"] in ("P", "A", "I") else int(start["head"])))
        elif line.strip() and not ignored.match(line):
            if not sentence or not (word := word_of(line)):
                raise error_at(
                    path, number, f"not a line of {parser} output; repair it, or name another --input-format"
                )
            sentence[-1].words.append(word)
    if sentence:
        raise error_at(path, number, "the last sentence has no EOS; the file may be cut short, so parse it again")


def _knp_word(line: str) -> Word | None:
    fields = _KNP_SPACE.split(line, _KNP_FIELDS)
    if len(fields) < _KNP_FIELDS:
        # A backslash that is a word itself escapes nothing.
        return Word("\\", "\\", "mark") if line.startswith("\\ \\ ") else None
    surface, _, base, tag, _, subtag = fields[:6]
    return Word(surface.replace("\\ ", " "), base, role_of(f"{tag}-{subtag}"))


def _cabocha_word(line: str) -> Word | None:
    surface, _, rest = line.partition("\t")
    listed = rest.partition("\t")[0]
    features = next(csv.reader([listed])) if '"' in listed else listed.split(",")
    if len(features) < 4:
        return None
    place = _UNIDIC_BASE if len(features) >= _LEAST_UNIDIC_FIELDS else _IPADIC_BASE
    # JUMAN has seven features. So has a word that IPAdic lacks, but all from the fifth on are then "*".
    if len(features) < _LEAST_IPADIC_FIELDS and features[_IPADIC_BASE:] and features[_JUMAN_BASE] != "*":
        place = _JUMAN_BASE
    base = features[place] if place < len(features) else ""
    return Word(surface, surface if base in ("", "*") else base, role_of("-".join(features[:3])))
