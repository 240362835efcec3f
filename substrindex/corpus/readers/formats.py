"""The registry of input formats. A new format is a reader, a line in `FORMATS`, and its name in `choices.py`."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from substrindex.corpus.documents import Document, whole_documents
from substrindex.corpus.readers.aozora import read_aozora
from substrindex.corpus.readers.docx import read_docx
from substrindex.corpus.readers.files import StrPath, name_of, suffix_of
from substrindex.corpus.readers.json_records import ARRAY_OF_OBJECTS, read_json, read_json_lines
from substrindex.corpus.readers.plain import read_text
from substrindex.corpus.readers.source import Reading, Source
from substrindex.corpus.readers.subtitles import read_subtitles
from substrindex.corpus.readers.table_records import read_parquet, read_table
from substrindex.corpus.readers.tagged import read_conllu, read_mecab
from substrindex.corpus.readers.tweets import ASSIGNMENT, read_tweets
from substrindex.corpus.readers.web_pages import read_html
from substrindex.corpus.readers.wikiextractor import read_wikiextractor
from substrindex.corpus.readers.workbooks import read_workbook
from substrindex.errors import InputError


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
    read: Callable[[StrPath, Reading], Iterator[Document]]
    suffixes: tuple[str, ...]


_PART_OF_SPEECH = (
    "(?:[名動助副]詞|(?:形容|連体|接続|感動|助動|代名|形状|接頭|接尾|指示|判定)[詞辞]|(?:補助)?記号|空白|特殊|フィラー)"
)
# IPADIC puts the part of speech first in a list. UniDic and ChaSen put it after the readings and the lemma.
_MECAB_WORD = rf"[^\t]+\t(?:{_PART_OF_SPEECH}(?:,[^,\t]*){{5}}|(?:[^\t]*\t){{2,3}}{_PART_OF_SPEECH}(?:-[^\t]*)?\t)"
_CONLLU_COMMENT = r"# (?:new(?:doc|par)(?: id =|$)|(?:sent_id|text|global\.columns) =)"
_CONLLU_WORD = r"1(?:-\d+)?(?:\t[^\t]+){5}\t[\d_]+(?:\t[^\t]+){3}$"
_KOREAN_WORD = r"[^\t]+\t[A-Z+]{2,},[^,\t]*,[TF*](?:,[^,\t]*){5}$"  # mecab-ko's.
_HTML = r"(?i)\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html[ >]|head>|body[ >]|meta |!-- saved from)"
_SUBRIP = r" *\d+ *\n *\d+:\d\d:\d\d[,.]\d+ *-->"

ARCHIVES = (".zip", ".tar")
_NOT_PROSE = {
    r"\s*<\?xml ": "XML; pass --input-format html for the text between its tags, or text to keep them",
    r"\[Script Info\]": "SubStation subtitles; convert them to .srt, or pass --input-format text",
}

# First lines are tried in this order: wikiextractor's JSON before any other.
FORMATS: dict[str, TextFormat | BinaryFormat] = {
    "text": TextFormat(read_text),
    "wikiextractor": TextFormat(read_wikiextractor, (), r'<doc id=".* title="|\{.*"url": "[^"]*\?curid=\d+"'),
    "jsonl": TextFormat(read_json_lines, (".jsonl", ".ndjson"), r'\s*\{\s*"[^"]*"\s*:'),
    "json": TextFormat(read_json, (".json",), ARRAY_OF_OBJECTS + r"|\s*\{\s*$"),
    "csv": TextFormat(partial(read_table, usual_separator=","), (".csv",)),
    "tsv": TextFormat(partial(read_table, usual_separator="\t"), (".tsv", ".tab")),
    "parquet": BinaryFormat(read_parquet, (".parquet", ".pq")),
    "xlsx": BinaryFormat(read_workbook, (".xlsx", ".xlsm")),
    "docx": BinaryFormat(read_docx, (".docx",)),
    "html": TextFormat(read_html, (".html", ".htm", ".xhtml"), _HTML),
    "srt": TextFormat(partial(read_subtitles, kind="srt"), (".srt",), _SUBRIP),
    "vtt": TextFormat(partial(read_subtitles, kind="vtt"), (".vtt",), r"WEBVTT(?:\s|$)"),
    "twitter": TextFormat(read_tweets, (), ASSIGNMENT),
    "aozora": TextFormat(read_aozora),
    "mecab": TextFormat(
        read_mecab, (".mecab", ".cabocha"), rf"EOS$|\* 0 -?\d+D |{_MECAB_WORD}|{_KOREAN_WORD}", spaced=True
    ),
    "conllu": TextFormat(read_conllu, (".conllu",), f"{_CONLLU_COMMENT}|{_CONLLU_WORD}", spaced=True),
}


def format_by_suffix(path: StrPath) -> TextFormat | BinaryFormat | None:
    suffix = suffix_of(path)
    return next((format_ for format_ in FORMATS.values() if suffix in format_.suffixes), None)


def is_binary(path: StrPath) -> bool:
    """Whether the file has no lines to look at, so that only `read` can open it."""
    return suffix_of(path) in ARCHIVES or isinstance(format_by_suffix(path), BinaryFormat)


def format_by_first_line(source: Source) -> TextFormat:
    start = source.first_line
    # A cue's number and XML's declaration leave it to the next line. A pipe's next line may be long in coming.
    if (start.strip() in ("0", "1") and source.has_more_at_hand) or start.startswith("<?xml"):
        start += "\n" + source.second_line()
    text_formats = [format_ for format_ in FORMATS.values() if isinstance(format_, TextFormat)]
    for format_ in text_formats:
        if format_.first_line and re.match(format_.first_line, start):
            return format_
    for pattern, problem in _NOT_PROSE.items():
        if re.match(pattern, start):
            raise InputError(f"{name_of(source.path)}: it is {problem}")
    return text_formats[0]
