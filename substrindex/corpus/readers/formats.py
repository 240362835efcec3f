"""The registry of input formats. A new format is a reader and a line in `FORMATS`."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from substrindex.corpus.documents import Document, whole_documents
from substrindex.corpus.readers.aozora import read_aozora
from substrindex.corpus.readers.fields import Fields
from substrindex.corpus.readers.files import suffix_of
from substrindex.corpus.readers.json_records import ARRAY_OF_OBJECTS, read_json, read_json_lines
from substrindex.corpus.readers.plain import read_text
from substrindex.corpus.readers.source import Source
from substrindex.corpus.readers.table_records import read_parquet, read_table
from substrindex.corpus.readers.tagged import read_conllu, read_mecab
from substrindex.corpus.readers.wikiextractor import read_wikiextractor


class TextFormat(NamedTuple):
    stretches: Callable[[Source], Iterator[Document]]
    """The reader. It may give a long document in stretches, all but the last of them `Unfinished`."""
    suffixes: tuple[str, ...] = ()
    first_line: str | None = None
    """A pattern for the start of a first line that only this format has."""
    spaced: bool = False
    """Whether the reader puts spaces between words."""

    def read(self, source: Source) -> Iterator[Document]:
        return whole_documents(self.stretches(source))


class BinaryFormat(NamedTuple):
    read: Callable[[Path, Fields], Iterator[Document]]
    suffixes: tuple[str, ...]


_PART_OF_SPEECH = (
    "(?:[名動助副]詞|(?:形容|連体|接続|感動|助動|代名|形状|接頭|接尾|指示|判定)[詞辞]|(?:補助)?記号|空白|特殊|フィラー)"
)
# IPADIC puts the part of speech first in a list. UniDic and ChaSen put it after the readings and the lemma.
_MECAB_WORD = rf"[^\t]+\t(?:{_PART_OF_SPEECH}(?:,[^,\t]*){{5}}|(?:[^\t]*\t){{2,3}}{_PART_OF_SPEECH}(?:-[^\t]*)?\t)"
_CONLLU_COMMENT = r"# (?:new(?:doc|par)(?: id =|$)|(?:sent_id|text|global\.columns) =)"
_CONLLU_WORD = r"1(?:-\d+)?(?:\t[^\t]+){5}\t[\d_]+(?:\t[^\t]+){3}$"

# First lines are tried in this order: wikiextractor's JSON before any other.
FORMATS: dict[str, TextFormat | BinaryFormat] = {
    "text": TextFormat(read_text),
    "wikiextractor": TextFormat(read_wikiextractor, (), r'<doc id=".* title="|\{.*"url": "[^"]*\?curid=\d+"'),
    "jsonl": TextFormat(read_json_lines, (".jsonl", ".ndjson"), r'\s*\{\s*"[^"]*"\s*:'),
    "json": TextFormat(read_json, (".json",), ARRAY_OF_OBJECTS + r"|\s*\{\s*$"),
    "csv": TextFormat(partial(read_table, usual_separator=","), (".csv",)),
    "tsv": TextFormat(partial(read_table, usual_separator="\t"), (".tsv", ".tab")),
    "parquet": BinaryFormat(read_parquet, (".parquet", ".pq")),
    "aozora": TextFormat(read_aozora),
    "mecab": TextFormat(read_mecab, (".mecab", ".cabocha"), rf"EOS$|\* 0 -?\d+D |{_MECAB_WORD}", spaced=True),
    "conllu": TextFormat(read_conllu, (".conllu",), f"{_CONLLU_COMMENT}|{_CONLLU_WORD}", spaced=True),
}


def format_by_suffix(path: Path) -> TextFormat | BinaryFormat | None:
    suffix = suffix_of(path)
    return next((format_ for format_ in FORMATS.values() if suffix in format_.suffixes), None)


def format_by_first_line(line: str) -> TextFormat:
    text_formats = [format_ for format_ in FORMATS.values() if isinstance(format_, TextFormat)]
    told = (format_ for format_ in text_formats if format_.first_line and re.match(format_.first_line, line))
    return next(told, text_formats[0])
