"""MeCab's output and CoNLL-U, as surface words joined by spaces, a sentence a line.

A space inside a word becomes an underscore, so that the word stays one.
"""

import re
from collections.abc import Iterator
from itertools import chain, groupby
from typing import NamedTuple

from substrindex.corpus.documents import Document
from substrindex.corpus.readers.files import Line
from substrindex.corpus.readers.plain import split_documents
from substrindex.corpus.readers.source import Source

_CABOCHA_STRUCTURE = re.compile(r"\* \d+ -?\d+[A-Z]|#! ")
_CONLLU_COLUMNS = 10
_CONLLU_ID = re.compile(r"(?P<first>\d{1,9})(?:-(?P<last>\d{1,9})|(?P<empty_node>\.\d+))?")
_CONLLU_BREAK = re.compile(r"#\s*new(?P<unit>doc|par)\b(?:\s+id\s*=(?P<id>.*))?")


class _Origin(NamedTuple):
    """Which document of a CoNLL-U file a sentence is in. Ids alone may be absent, or repeat."""

    line_number: int
    id: str


def read_mecab(source: Source) -> Iterator[Document]:
    return split_documents(_mecab_sentences(source), source.documents, source.title)


def read_conllu(source: Source) -> Iterator[Document]:
    for origin, sentences in groupby(_conllu_sentences(source), lambda sentence: sentence[0]):
        yield from split_documents((line for _, line in sentences), source.documents, source.title, origin.id)


def _mecab_sentences(source: Source) -> Iterator[Line]:
    words: list[str] = []
    start = 0
    for number, line in source.lines():
        if not words:
            start = number
        surface, tab, features = line.partition("\t")
        if surface.rstrip() == "EOS" and not features.strip():
            yield start, " ".join(words)
            words = []
        elif _CABOCHA_STRUCTURE.match(line) or not surface.strip():
            continue
        elif tab:
            words.append("_".join(surface.split()))
        else:
            raise source.error(number, "expected EOS, or a word and a tab; for spaced text, pass --input-format text")
    if words:
        yield start, " ".join(words)


def _conllu_sentences(source: Source) -> Iterator[tuple[_Origin, Line]]:
    origin, start = _Origin(0, ""), 0
    words: list[str] = []
    covered = 0  # The last id under a token such as "3-4 don't", whose parts are not in the text.
    for number, line in chain(source.lines(), [(0, "")]):
        if not line.strip() or line.startswith("#"):
            if words:
                yield origin, (start, " ".join(words))
            words, covered = [], 0
            if new := _CONLLU_BREAK.match(line):
                if new["unit"] == "doc":
                    origin = _Origin(number, (new["id"] or "").strip())
                elif source.documents == "blank-line":
                    yield origin, (number, "")
            continue
        cells = line.split("\t")
        word_id = _CONLLU_ID.fullmatch(cells[0])
        if not word_id or len(cells) < _CONLLU_COLUMNS:
            raise source.error(number, "expected CoNLL-U's ten columns; repair it, or name another --input-format")
        if not word_id["empty_node"] and int(word_id["first"]) > covered:
            start = start if words else number
            words.append("_".join(cells[1].split()))
            covered = int(word_id["last"] or 0)
